#include "layer/twin/widths.h"

#include "device/cell.h"
#include "layer/twin/survey.h"

#include <sys/param.h>

enum {
    LEAST_VALUE_BITS = 10,
    GOOD_VALUE_BITS = 16,
    PRESSED_VALUE_BITS = 6, /* once the kernel has run out of time */
    LEAST_TIME_BITS = 14,
    OPEN_BARRIER_BITS = 20, /* for a count that has no known bound */
    OPEN_FENCE_BITS = 10,
    SUB_GROUP_SLACK_BITS = 6, /* a driver may leave sub-groups partly empty */
    MOST_COPIES = 32
};

static int bits_for(uint64_t most) { return most ? 64 - __builtin_clzll(most) : 0; }

/* Moves up to `wanted` bits from `*left` to `*field`. */
static void grant(int *left, int *field, int wanted) {
    int more = MAX(MIN(*left, wanted - *field), 0);
    *field += more;
    *left -= more;
}

static int item_bits(const struct launch *launch, const struct twin_kernel *kernel, bool is_local) {
    const struct kernel_traits *traits = &kernel->facts.traits;
    uint64_t copies = traits->has_async_copies ? MOST_COPIES : 0,
             stride = launch_group_size(launch, &kernel->rewritten->target) + copies;
    /* Where the driver chooses, the groups are many or large, but not both. It may round each of three sizes up. */
    uint64_t items = launch_groups(launch) * (launch->local_size[0] ? stride : (1 + copies) << launch->dimensions);
    return bits_for((is_local ? stride : items) - 1) + (traits->has_sub_group_barriers ? SUB_GROUP_SLACK_BITS : 0);
}

static unsigned parts_of(const struct kernel_traits *traits, bool is_local) {
    bool has_barriers = traits->barrier_bound != 0;
    return (has_barriers || traits->has_async_copies || traits->has_sub_group_barriers ? CLSAN_KEEPS_PAST : 0) |
           (traits->weak_barriers & (is_local ? FENCES_LOCAL : FENCES_GLOBAL) ? CLSAN_KEEPS_LOOSE : 0) |
           (traits->has_sub_group_barriers ? CLSAN_KEEPS_NEAR : 0);
}

static bool has_atomic_loads(const struct kernel_facts *facts) {
    for (size_t i = 0; i < facts->site_count; i++)
        if (facts->sites[i].seeds_swap || (facts->sites[i].kind == SITE_ATOMIC && !facts->sites[i].writes)) return true;
    return false;
}

unsigned widths_parts(const struct kernel_facts *facts, bool is_local) {
    return parts_of(&facts->traits, is_local) | (has_atomic_loads(facts) ? CLSAN_KEEPS_WATCHERS : 0);
}

static bool has_stores(const struct kernel_facts *facts, bool is_local) {
    for (size_t i = 0; i < facts->site_count; i++)
        if (facts->sites[i].kind == SITE_STORE && facts->sites[i].race_code &&
            (facts->sites[i].space == AS_GENERIC || (facts->sites[i].space == AS_LOCAL) == is_local))
            return true;
    return false;
}

/* What decides a verdict comes first, then what only names the other side, then more of the former. */
static bool choose_layout(const struct launch *launch, const struct twin_kernel *kernel, bool is_local, int time_wanted,
                          ulong *layout) {
    const struct kernel_traits *traits = &kernel->facts.traits;
    int widths[CLSAN_PARTS + 1] = {0},
                             site_bits = bits_for((uint64_t)(is_local ? traits->local_codes : traits->global_codes));
    unsigned parts = widths_parts(&kernel->facts, is_local);
    bool needs_values = has_stores(&kernel->facts, is_local) || traits->has_async_copies,
         needs_time = kernel->needs_time;
    widths[CLSAN_PARTS] = (int)parts;
    widths[CLSAN_SITE_BITS] = site_bits;
    widths[CLSAN_ITEM_BITS] = item_bits(launch, kernel, is_local);
    widths[CLSAN_VALUE_BITS] = !needs_values ? 0 : needs_time ? PRESSED_VALUE_BITS : LEAST_VALUE_BITS;
    int left = 64 - CLSAN_FIXED_BITS - 4 * __builtin_popcount(parts) - site_bits - widths[CLSAN_ITEM_BITS] -
               widths[CLSAN_VALUE_BITS];
    if (left < 0) return false;
    grant(&left, &widths[CLSAN_TIME_BITS], MIN(time_wanted, needs_time ? 32 : LEAST_TIME_BITS));
    if (left >= site_bits) grant(&left, &widths[CLSAN_PEER_BITS], site_bits);
    if (left >= site_bits && (parts & CLSAN_KEEPS_PAST)) grant(&left, &widths[CLSAN_PAST_SITE_BITS], site_bits);
    grant(&left, &widths[CLSAN_TIME_BITS], MIN(time_wanted, 32));
    if (needs_values) grant(&left, &widths[CLSAN_VALUE_BITS], GOOD_VALUE_BITS);
    if (traits->barrier_bound < 0 || traits->has_handovers || traits->has_sub_group_barriers)
        grant(&left, &widths[CLSAN_TIME_BITS], 32);
    if (needs_values) grant(&left, &widths[CLSAN_VALUE_BITS], 32);
    for (int field = 0; field <= CLSAN_PARTS; field++) *layout |= (ulong)widths[field] << 8 * field;
    return true;
}

bool widths_choose(const struct launch *launch, const struct twin_kernel *kernel, const bool has_cells[2],
                   struct clsan_plan *plan) {
    const struct kernel_traits *traits = &kernel->facts.traits;
    bool is_open[3] = {traits->has_handovers, traits->has_sub_group_barriers, traits->barrier_bound < 0};
    int fixed = is_open[2] ? 0 : bits_for((uint64_t)traits->barrier_bound), time_bits = 32;
    int wanted = fixed + (is_open[0] + is_open[1]) * OPEN_FENCE_BITS + is_open[2] * OPEN_BARRIER_BITS;
    for (int space = 0; space < 2; space++) {
        if (!has_cells[space]) continue;
        if (!choose_layout(launch, kernel, space, wanted, &plan->cell_layout[space])) return false;
        time_bits = MIN(time_bits, (int)clsan_width(plan->cell_layout[space], CLSAN_TIME_BITS));
    }
    /* The counts without a bound share what is left, and the group's barriers get twice as much as the others. */
    int shares = is_open[0] + is_open[1] + 2 * is_open[2],
        share = shares ? MIN(MAX(time_bits - fixed, 0) / shares, 24) : 0;
    plan->fence_bits = (uint)(is_open[0] * share);
    plan->sub_group_bits = (uint)(is_open[1] * share);
    return true;
}
