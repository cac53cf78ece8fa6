#include "layer/proof/initialised.h"

#include "layer/proof/bounds.h"
#include "layer/proof/pattern.h"
#include "layer/proof/sweeps.h"
#include "layer/proof/witness.h"

#include <string.h>

enum {
    MOST_RUNS = 1 << 14,
    MOST_RECALLED = 64,
    MOST_WITNESSES = 8,
    MOST_LOCAL_BYTES = 1 << 20,
    SEARCH_BUDGET = 400000
};

/* A store to local memory, as a whole group makes it. */
struct fill {
    struct fill *next;
    struct pattern pattern;
    struct validity validity;
    bool is_counted;
};

/* The bytes of one local object that the group has stored, on every path that passes `anchor`. */
struct local_object {
    uint8_t *is_stored; /* one for each byte */
    const struct path *anchor;
    struct fill *fills;
    size_t seen; /* how many accesses have been looked at for fills */
};

static struct range hull_of(struct trace *trace, const struct access *access) {
    struct span span = bounds_of(&trace->work, access->path, access->bytes.offset);
    int64_t size = (int64_t)trace->launch->objects[access->object].size;
    span = (struct span){lesser(greater(span.least, 0), size), greater(lesser(span.most, size), 0)};
    return (struct range){(uint64_t)span.least,
                          (uint64_t)greater(lesser(span.most + access->bytes.size, size), span.least)};
}

/* Bytes outside the object need no value: reading them is another fault. */
static bool all_runs(struct trace *trace, const struct access *access, bool (*holds)(const void *set, struct range run),
                     const void *set) {
    struct range hull = hull_of(trace, access);
    struct pattern pattern;
    if (holds(set, hull)) return true;
    if (!access->is_in_bounds || !pattern_at_most(trace, access, &pattern) || pattern.first < 0) return false;
    int64_t count = pattern_run_count(&pattern);
    for (int64_t i = 0; i < count; i++) {
        struct range run = pattern_run(&pattern, i);
        work_spend(&trace->work, 4);
        if (run.end > hull.end) run.end = hull.end;
        if (count > MOST_RUNS || (run.begin < run.end && !holds(set, run))) return false;
    }
    return true;
}

static bool ranges_hold(const void *ranges, struct range run) { return ranges_cover(ranges, run); }
static bool bytes_hold(const void *bytes, struct range run) {
    return !memchr((const char *)bytes + run.begin, 0, run.end - run.begin);
}

bool access_stays_in(struct trace *trace, const struct access *access, const struct ranges *ranges) {
    return all_runs(trace, access, ranges_hold, ranges);
}

static bool follows_own_store(struct trace *trace, const struct access *load) {
    struct affine offset = affine_current(&trace->work, load->bytes.offset);
    for (const struct access *store = load; store > trace->accesses && load - store < MOST_RECALLED;) {
        store--;
        work_spend(&trace->work, 1);
        if (store->object != load->object || !access_is_sure_store(store)) continue;
        struct affine gap = affine_add(&trace->work, offset, -1, store->bytes.offset);
        if (affine_is_constant(gap) && gap.constant >= 0 && gap.constant <= store->bytes.size - load->bytes.size &&
            path_passes(load->path, store->path))
            return true;
    }
    return false;
}

static bool groups_are_alike(const struct proof_launch *launch) {
    for (int dimension = 0; dimension < 3; dimension++)
        if (!launch->local_size[dimension] || launch->global_size[dimension] % launch->local_size[dimension])
            return false;
    return true;
}

static void collect_fills(struct trace *trace, struct local_object *local, const struct access *load) {
    for (; &trace->accesses[local->seen] < load; local->seen++) {
        const struct access *store = &trace->accesses[local->seen];
        struct fill fill = {.next = local->fills};
        if (store->object != load->object || !access_is_sure_store(store)) continue;
        if (!pattern_of_group(trace, store, &fill.pattern, &fill.validity) ||
            pattern_run_count(&fill.pattern) > MOST_RUNS)
            continue;
        local->fills = memcpy(work_take(&trace->work, sizeof fill), &fill, sizeof fill);
    }
}

static void count_fills(struct trace *trace, struct local_object *local, const struct access *load) {
    uint64_t size = trace->launch->objects[load->object].size;
    for (struct fill *fill = local->fills; fill; fill = fill->next) {
        const struct path *anchor = fill->validity.anchor;
        work_spend(&trace->work, 1);
        if (fill->is_counted || &trace->accesses[fill->validity.from] > load || !path_passes(load->path, anchor))
            continue;
        fill->is_counted = true;
        if (!local->anchor || anchor->depth > local->anchor->depth) local->anchor = anchor;
        for (int64_t i = 0, count = pattern_run_count(&fill->pattern); i < count; i++) {
            struct range run = pattern_run(&fill->pattern, i);
            work_spend(&trace->work, 4 + (long)(run.end - run.begin) / 64);
            if (run.begin < run.end && run.end <= size) memset(local->is_stored + run.begin, 1, run.end - run.begin);
        }
    }
}

static bool follows_fills(struct trace *trace, struct local_object *local, const struct access *load) {
    uint64_t size = trace->launch->objects[load->object].size;
    if (size > MOST_LOCAL_BYTES || !groups_are_alike(trace->launch)) return false;
    if (!local->is_stored) local->is_stored = work_take_zeroed(&trace->work, size);
    if (local->anchor && !path_passes(load->path, local->anchor)) {
        work_spend(&trace->work, (long)size / 64);
        memset(local->is_stored, 0, size);
        local->anchor = NULL;
        for (struct fill *fill = local->fills; fill; fill = fill->next) fill->is_counted = false;
    }
    if (bytes_hold(local->is_stored, hull_of(trace, load))) return true;
    collect_fills(trace, local, load);
    count_fills(trace, local, load);
    return all_runs(trace, load, bytes_hold, local->is_stored);
}

/* A load that cannot race comes after whatever its group stored earlier in the program: were there no barrier between,
 * the two would race. */
static bool follows_group_stores(struct trace *trace, struct local_object *local, const struct access *load) {
    if (!trace->barriers_order) return false;
    if (follows_fills(trace, local, load)) return true;
    int tries = 0;
    for (const struct access *store = trace->accesses; store < load && tries < MOST_WITNESSES; store++) {
        work_spend(&trace->work, 1);
        if (store->object != load->object || !access_is_sure_store(store)) continue;
        if (store_is_witness(trace, store, load)) return true;
        tries++;
    }
    return false;
}

static bool is_initialised(struct trace *trace, struct local_object *locals, struct sweeps *sweeps,
                           const struct access *load, bool may_race) {
    bool is_local = trace->kernel->objects[load->object].space == AS_LOCAL;
    if (!is_local && access_stays_in(trace, load, trace->launch->objects[load->object].initialised)) return true;
    if (sweeps_cover(trace, sweeps, load) || follows_own_store(trace, load)) return true;
    return is_local && !may_race && follows_group_stores(trace, &locals[load->object], load);
}

void initialised_doubt(struct trace *trace, const uint8_t *proved, bool *is_doubted) {
    const struct kernel_facts *kernel = trace->kernel;
    struct local_object *locals = work_take_zeroed(&trace->work, kernel->object_count * sizeof *locals);
    struct sweeps sweeps = {0};
    long spare = trace->work.budget - SEARCH_BUDGET;
    for (const struct access *load = trace->accesses; load < trace->accesses + trace->access_count; load++) {
        size_t site = (size_t)(load->site - kernel->sites);
        if (!load->site->reads || load->object == NO_OBJECT || is_doubted[site]) continue;
        if (kernel->objects[load->object].space != AS_LOCAL && !trace->launch->objects[load->object].initialised)
            continue;
        is_doubted[site] = trace->work.budget < spare ||
                           !is_initialised(trace, locals, &sweeps, load, !(proved[site] & PROVED_RACE_FREE));
    }
}
