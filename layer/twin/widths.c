#include "layer/twin/widths.h"

#include "device/cell.h"
#include "layer/twin/survey.h"

#include <limits.h>
#include <sys/param.h>

enum {
    CELL_BITS = 64,
    BITS_OF_A_PART = 4,
    WIDEST_FIELD = 32,
    WIDEST_SHARE = 24, /* of time, for one count */
    LEAST_VALUE_BITS = 10,
    GOOD_VALUE_BITS = 16,
    PRESSED_VALUE_BITS = 6, /* once the kernel has run out of time */
    LEAST_TIME_BITS = 14,
    OPEN_BARRIER_BITS = 20, /* for a count that has no known bound */
    OPEN_FENCE_BITS = 10,
    SUB_GROUP_SLACK_BITS = 6 /* a driver may leave sub-groups partly empty */
};

static int bits_for(uint64_t most) { return most ? 64 - __builtin_clzll(most) : 0; }

/* A cell as it is being shared out. */
struct cell_bits {
    int left;
    int widths[CLSAN_PARTS];
};

/* Leaves `left` below 0 if the field does not fit. */
static void require(struct cell_bits *cell, int field, int width) {
    cell->widths[field] = width;
    cell->left -= width;
}

static void grant_whole(struct cell_bits *cell, int field, int width) {
    if (width <= cell->left) require(cell, field, width);
}

/* Widens the field towards `width`, as far as the bits go. */
static void widen(struct cell_bits *cell, int field, int width) {
    int more = MAX(MIN(cell->left, width - cell->widths[field]), 0);
    cell->widths[field] += more;
    cell->left -= more;
}

/* A byte for each width, and then one for the parts, as clsan_width reads them. */
static ulong pack(const struct cell_bits *cell, unsigned parts) {
    _Static_assert(CLSAN_PARTS < sizeof(ulong), "a layout has a byte for each field");
    ulong layout = (ulong)parts << CHAR_BIT * CLSAN_PARTS;
    for (int field = 0; field < CLSAN_PARTS; field++) layout |= (ulong)cell->widths[field] << CHAR_BIT * field;
    return layout;
}

/* How many numbers the work-items that come to a cell can have. */
static uint64_t count_items(const struct launch *launch, const struct twin_kernel *kernel, bool is_local) {
    uint64_t copies = kernel->facts.traits.has_async_copies ? CLSAN_MOST_COPIES : 0,
             stride = launch_group_size(launch, &kernel->rewritten->target) + copies;
    /* Where the driver chooses, the groups are many or large, but not both. It may round each of three sizes up. */
    return is_local ? stride
                    : launch_groups(launch) * (launch->local_size[0] ? stride : (1 + copies) << launch->dimensions);
}

static bool has_atomic_loads(const struct kernel_facts *facts) {
    for (size_t i = 0; i < facts->site_count; i++)
        if (site_counts_as_atomic(&facts->sites[i]) && (!facts->sites[i].writes || facts->sites[i].is_swap))
            return true;
    return false;
}

unsigned widths_parts(const struct kernel_facts *facts, bool is_local) {
    const struct kernel_traits *traits = &facts->traits;
    unsigned parts = (traits->weak_barriers & (is_local ? FENCES_LOCAL : FENCES_GLOBAL) ? CLSAN_KEEPS_LOOSE : 0) |
                     (traits->has_sub_group_barriers ? CLSAN_KEEPS_NEAR : 0) |
                     (has_atomic_loads(facts) ? CLSAN_KEEPS_WATCHERS : 0);
    /* What came before a barrier matters to other groups, and to whatever else orders accesses. */
    bool past_matters = !is_local || parts || traits->has_release_acquire;
    bool keeps_past =
        (traits->barrier_bound && past_matters) || traits->has_async_copies || traits->has_sub_group_barriers;
    /* Fences move the time on too, so a cell must not take that for a barrier. */
    return parts | (keeps_past || (is_local && traits->has_release_acquire) ? CLSAN_KEEPS_PAST : 0);
}

static bool has_stores(const struct kernel_facts *facts, bool is_local) {
    for (size_t i = 0; i < facts->site_count; i++)
        if ((facts->sites[i].kind == SITE_STORE || facts->sites[i].kind == SITE_IMAGE) && facts->sites[i].race_code &&
            (facts->sites[i].space == AS_GENERIC || (facts->sites[i].space == AS_LOCAL) == is_local))
            return true;
    return false;
}

/* Time has up to three counts: of fences, of sub-group barriers and of the group's. Only the last can have a bound. */
static int bounded_time_bits(const struct kernel_traits *traits) {
    return traits->barrier_bound < 0 ? 0 : bits_for((uint64_t)traits->barrier_bound);
}

static int wanted_time_bits(const struct kernel_traits *traits) {
    return bounded_time_bits(traits) + (traits->barrier_bound < 0 ? OPEN_BARRIER_BITS : 0) +
           ((traits->has_release_acquire != 0) + (traits->has_sub_group_barriers != 0)) * OPEN_FENCE_BITS;
}

/* 0 if there are too many items. */
static ulong choose_layout(const struct twin_kernel *kernel, bool is_local, uint64_t items, bool is_pressed) {
    const struct kernel_traits *traits = &kernel->facts.traits;
    int time_wanted = wanted_time_bits(traits);
    unsigned parts = widths_parts(&kernel->facts, is_local);
    int site_bits = bits_for((uint64_t)(is_local ? traits->local_codes : traits->global_codes));
    bool has_values = has_stores(&kernel->facts, is_local) || traits->has_async_copies;
    bool has_open_time = traits->barrier_bound < 0 || traits->has_release_acquire || traits->has_sub_group_barriers;
    struct cell_bits cell = {.left = CELL_BITS - CLSAN_FIXED_BITS - BITS_OF_A_PART * __builtin_popcount(parts)};

    /* First what decides a verdict, */
    require(&cell, CLSAN_SITE_BITS, site_bits);
    require(&cell, CLSAN_ITEM_BITS,
            bits_for(MAX(items - 1, 1)) + (traits->has_sub_group_barriers ? SUB_GROUP_SLACK_BITS : 0));
    if (has_values) require(&cell, CLSAN_VALUE_BITS, is_pressed ? PRESSED_VALUE_BITS : LEAST_VALUE_BITS);
    if (cell.left < 0) return 0;
    widen(&cell, CLSAN_TIME_BITS, MIN(time_wanted, is_pressed ? WIDEST_FIELD : LEAST_TIME_BITS));

    /* then what only names the other side, */
    grant_whole(&cell, CLSAN_PEER_BITS, site_bits);
    if (parts & CLSAN_KEEPS_PAST) grant_whole(&cell, CLSAN_PAST_SITE_BITS, site_bits);

    /* and then more of the former. */
    widen(&cell, CLSAN_TIME_BITS, MIN(time_wanted, WIDEST_FIELD));
    if (has_values) widen(&cell, CLSAN_VALUE_BITS, GOOD_VALUE_BITS);
    if (has_open_time) widen(&cell, CLSAN_TIME_BITS, WIDEST_FIELD);
    if (has_values) widen(&cell, CLSAN_VALUE_BITS, WIDEST_FIELD);
    return HOLDS(cell.left >= 0) ? pack(&cell, parts) : 0;
}

ulong widths_built_in(const struct twin_kernel *kernel, const struct switches *switches) {
    if (!has_local_slot(kernel, switches) || widths_parts(&kernel->facts, true)) return 0;
    return choose_layout(kernel, true, kernel->rewritten->target.largest_group, switches->traits & SWITCH_MORE_TIME);
}

bool widths_choose(const struct launch *launch, const struct twin_kernel *kernel, const struct switches *switches,
                   const bool has_cells[2], struct clsan_plan *plan) {
    const struct kernel_traits *traits = &kernel->facts.traits;
    int open_fences = traits->has_release_acquire != 0, open_sub_groups = traits->has_sub_group_barriers != 0,
        open_barriers = traits->barrier_bound < 0;
    int fixed = bounded_time_bits(traits), time_bits = WIDEST_FIELD;
    for (int space = 0; space < 2; space++) {
        if (!has_cells[space]) continue;
        ulong layout = space ? widths_built_in(kernel, switches) : 0;
        if (!layout) layout = choose_layout(kernel, space, count_items(launch, kernel, space), kernel->needs_time);
        if (!layout) return false;
        plan->cell_layout[space] = layout;
        plan->cell_masks[space] = clsan_masks_of(layout);
        time_bits = MIN(time_bits, (int)clsan_width(layout, CLSAN_TIME_BITS));
    }
    /* The counts without a bound share what is left, and the group's barriers get twice as much as the others. */
    int shares = open_fences + open_sub_groups + 2 * open_barriers;
    int share = shares ? MIN(MAX(time_bits - fixed, 0) / shares, WIDEST_SHARE) : 0;
    plan->fence_bits = (uint)(open_fences * share);
    plan->sub_group_bits = (uint)(open_sub_groups * share);
    return true;
}
