#include "layer/proof/footprint.h"

#include "layer/proof/bounds.h"
#include "layer/proof/initialised.h"
#include "layer/proof/overlap.h"
#include "layer/proof/pattern.h"

enum { MOST_PATTERNS = 32, MOST_RUNS = 1 << 14 };

/* Accesses that interleave, such as a[2 * i] and a[2 * i + 1], are joined as patterns, while they are still few. */
struct gathering {
    struct trace *trace;
    struct pattern *patterns;
    int count;
    bool is_whole; /* no sure access was left out */
};

static void gather(struct gathering *gathering, struct pattern pattern) {
    for (int i = gathering->count - 1; i >= 0; i--) {
        work_spend(&gathering->trace->work, 8);
        if (!pattern_absorb(&pattern, &gathering->patterns[i])) continue;
        gathering->patterns[i] = gathering->patterns[--gathering->count];
        i = gathering->count;
    }
    if (gathering->count == MOST_PATTERNS) gathering->is_whole = false;
    else gathering->patterns[gathering->count++] = pattern;
}

static void list_runs(struct gathering *gathering, struct ranges *ranges) {
    struct work *work = &gathering->trace->work;
    for (const struct pattern *pattern = gathering->patterns; pattern < gathering->patterns + gathering->count;
         pattern++) {
        int64_t count = pattern_run_count(pattern);
        gathering->is_whole &= count <= MOST_RUNS;
        for (int64_t i = 0; i < count && count <= MOST_RUNS; i++) {
            struct range run = pattern_run(pattern, i);
            bool is_last = !ranges->count || ranges->at[ranges->count - 1].begin <= run.begin;
            work_spend(work, 8 + (is_last ? 0 : (long)ranges->count / 16));
            if (!ranges_add(ranges, run)) work_abandon(work);
        }
    }
}

static bool is_sure(const struct access *access, bool writes) {
    /* An atomic that compares may not store. */
    return access->is_in_bounds && !access->site->has_holes && !(writes && access->site->kind == SITE_ATOMIC);
}

/* How many work-items surely make the access; 0 if that is not known. */
static int64_t count_makers(struct trace *trace, const struct access *access) {
    struct access numbered = {.path = access->path, .bytes = {affine_constant(0), 1}};
    for (int dimension = 2; dimension >= 0; dimension--) {
        struct affine id = affine_add(&trace->work, trace->local_ids[dimension],
                                      (int64_t)trace->launch->local_size[dimension], trace->group_ids[dimension]);
        numbered.bytes.offset =
            affine_add(&trace->work, id, (int64_t)trace->launch->global_size[dimension], numbered.bytes.offset);
    }
    struct pattern pattern;
    return pattern_of_launch(trace, &numbered, &pattern) && pattern.axis_count == 1 ? pattern.axes[0].count : 0;
}

/* Work-items that never meet, and are as many as the places that they can reach, reach all of them. So it goes with
 * periodic neighbours, whose addresses have no pattern. */
static bool fills_its_span(struct trace *trace, const struct access *access, struct pattern *pattern) {
    struct span span = bounds_of(&trace->work, access->path, access->bytes.offset);
    int64_t size = access->bytes.size, length = span.most - span.least + size;
    struct pair pair = {access, access, .pairing = PAIR_ANY};
    if (access->claim.size != size || length % size || length / size != count_makers(trace, access) ||
        may_overlap(trace, &pair))
        return false;
    *pattern = (struct pattern){span.least, {{1, length}}, 1};
    return true;
}

static bool find_pattern(struct trace *trace, const struct access *access, bool writes, struct pattern *pattern) {
    return is_sure(access, writes) &&
           (pattern_of_launch(trace, access, pattern) || fills_its_span(trace, access, pattern));
}

/* Returns whether the ranges hold all that is accessed in this way. */
static bool find_ranges(struct gathering *gathering, int object, bool writes, struct ranges *ranges) {
    struct trace *trace = gathering->trace;
    const struct access **unsure = work_take(&trace->work, trace->access_count * sizeof(const struct access *));
    size_t unsure_count = 0;
    gathering->count = 0;
    gathering->is_whole = true;
    for (const struct access *access = trace->accesses; access < trace->accesses + trace->access_count; access++) {
        if (access->object != object || !(writes ? access->site->writes : access->site->reads)) continue;
        struct pattern pattern;
        if (!find_pattern(trace, access, writes, &pattern)) unsure[unsure_count++] = access;
        else if (pattern.axis_count) gather(gathering, pattern);
    }
    list_runs(gathering, ranges);
    for (size_t i = 0; i < unsure_count && gathering->is_whole; i++)
        gathering->is_whole = writes && access_stays_in(trace, unsure[i], ranges);
    return gathering->is_whole;
}

void footprint_find(struct trace *trace, int object, struct proof_ranges *ranges) {
    struct gathering gathering = {trace, work_take(&trace->work, MOST_PATTERNS * sizeof(struct pattern)), 0, true};
    ranges->writes_nothing_else =
        find_ranges(&gathering, object, true, &ranges->written) && trace->kernel->traits.unseen < 0;
    ranges->reads_nothing_else =
        find_ranges(&gathering, object, false, &ranges->read) && trace->kernel->traits.unseen < 0;
}
