#include "layer/twin/execution.h"

#include "common/options.h"
#include "layer/objects/written.h"
#include "layer/twin/faults.h"
#include "layer/twin/touches.h"
#include "layer/twin/unset.h"
#include "layer/twin/verdicts.h"

_Static_assert(sizeof(struct clsan_results) + CLSAN_MOST_ENTRIES * sizeof(struct clsan_fault_entry) <=
                   CLSAN_RESULTS_STRIDE,
               "one launch's results do not reach the next's");
_Static_assert(sizeof(struct clsan_results) % _Alignof(struct clsan_fault_entry) == 0,
               "the records follow with no padding");

static void release_maps(struct execution *execution) {
    for (cl_uint i = 0; i < execution->launch->kernel->arg_count; i++) {
        if (execution->maps[i].buffer) driver.clReleaseMemObject(execution->maps[i].buffer);
        execution->maps[i].buffer = NULL;
    }
}

void execution_free(struct execution *execution) {
    touches_collect(execution->launch, &execution->survey, execution->has_completed ? execution->results : NULL);
    release_maps(execution);
    for (cl_uint i = 0; i < execution->launch->kernel->arg_count; i++) free(execution->maps[i].copy);
    workspace_leave(execution->workspace, execution->launch, execution->has_completed);
    record_release(execution->strategy);
    free(execution->plan.header);
    if (execution->results) pinned_give_back(execution->pinned, execution->results);
    free(execution);
}

void execution_leave_out(struct execution *execution, kind_set kinds, const char *reason) {
    execution->is_whole = false;
    launch_unchecked(execution->launch, kinds, "%s", reason);
}

static void report_gaps(struct execution *execution) {
    unsigned gaps = execution->results->gaps;
    if (gaps & CLSAN_GAP_TIME)
        execution_leave_out(execution, KINDS_OF_RACE,
                            "a work-item passed more barriers or fences than this launch's race cells can count");
    if (gaps & CLSAN_GAP_TIME) execution->kernel->needs_time = true;
    if (gaps & CLSAN_GAP_ENTRIES)
        execution_leave_out(execution, KINDS_IN_KERNEL, "the launch has faults at more places than can be listed");
    if (gaps & CLSAN_GAP_POINTER)
        execution_leave_out(execution, KINDS_IN_KERNEL,
                            "a pointer that was kept in memory leads to nothing that the launch was given");
    if (gaps & CLSAN_GAP_NEIGHBOUR)
        execution_leave_out(
            execution, KINDS_IN_KERNEL,
            "a pointer that was kept in memory or an integer may come from either of two objects, or have been "
            "used to reach the next");
    if (gaps & CLSAN_GAP_UNSET)
        execution_leave_out(execution, KIND_BIT(KIND_UNINITIALIZED_USE),
                            "an unset value went where clsan does not follow it");
    if (gaps & CLSAN_GAP_COPIES)
        execution_leave_out(execution, KINDS_OF_RACE | KIND_BIT(KIND_UNFINISHED_COPY),
                            "more than 16 asynchronous copies were in flight at once");
}

/* One group's stores may agree where another's do not. */
static void doubt_one_group(struct execution *execution, const struct outcome *outcome) {
    for (size_t i = 0; execution->strategy->one_group && i <= execution->plan.header->entry_mask; i++) {
        const struct clsan_fault_entry *record = &outcome_entries(outcome)[i];
        if (fault_of(record) != CLSAN_FAULT_SAME_VALUE || !(record->detail & CLSAN_LOCAL_CELL)) continue;
        execution->kernel->needs_all_groups = true;
        execution_leave_out(
            execution, KIND_BIT(KIND_DATA_RACE),
            "only the first work-group's stores to local memory were compared; later launches compare all");
        return;
    }
}

/* A read of unwritten bytes has been reported, and the original may make it as safely as the twin, unless what it gets
 * may decide an address. Replay must go on knowing of it. */
static bool may_forgive(const struct execution *execution, const struct outcome *outcome) {
    if (execution->strategy->varies & VARIES_WITH_DATA) return false;
    for (size_t i = 0; i <= outcome->plan->entry_mask; i++) {
        enum clsan_fault fault = fault_of(&outcome_entries(outcome)[i]);
        bool is_of_such_a_read =
            fault == CLSAN_FAULT_USE && !(fault_variant(&outcome_entries(outcome)[i]) << 1 & CLSAN_PRIVATE_MARKS);
        if (fault && fault != CLSAN_FAULT_UNWRITTEN && !is_of_such_a_read) return false;
    }
    return !options()->replay;
}

/* A value that this launch threw away may be used by another group, or by a launch that looks the same. Returns whether
 * the verdict holds for the latter. */
static bool judge_dropped_values(struct execution *execution, const struct outcome *outcome) {
    struct twin_kernel *kernel = execution->kernel;
    uint64_t varies = (uint64_t)kernel->facts.traits.flow_varies;
    if (!execution->follows || !unset_any_dropped(outcome)) return true;
    for (size_t i = 0; execution->strategy->one_group && (varies & (VARIES_WITH_DATA | VARIES_WITH_GROUP)) &&
                       i <= outcome->plan->entry_mask;
         i++) {
        const struct clsan_fault_entry *entry = &outcome_entries(outcome)[i];
        if (!unset_was_dropped(outcome, entry) || outcome_site(outcome, fault_site(entry))->space == AS_GLOBAL)
            continue;
        kernel->needs_all_groups = true;
        execution_leave_out(
            execution, KIND_BIT(KIND_UNINITIALIZED_READ),
            "only the first work-group's unset values from local memory were followed; later launches follow all");
        break;
    }
    return !(varies & VARIES_WITH_DATA);
}

static void collect(struct launch *launch, void *data, bool completed) {
    struct execution *execution = data;
    execution->has_completed = completed;
    struct outcome outcome = {
        launch, execution->kernel, &execution->survey, execution->plan.header, execution->results, execution->follows};
    if (!completed) execution_leave_out(execution, KINDS_IN_KERNEL, "the launch did not complete");
    else report_gaps(execution);
    if (completed && execution->results->any) {
        findings_report(&outcome);
        doubt_one_group(execution, &outcome);
    }
    bool holds_again = completed && judge_dropped_values(execution, &outcome);
    const char *broken = invariant_take();
    if (broken) execution_leave_out(execution, KINDS_IN_KERNEL, broken);
    if (execution->is_whole && holds_again && (!execution->results->any || may_forgive(execution, &outcome)))
        verdict_note_clean(execution->strategy, execution->verdict_key);
    for (cl_uint i = 0; completed && i < launch->kernel->arg_count; i++)
        if (execution->maps[i].copy)
            written_learn(execution->survey.objects[i].memory, execution->maps[i].copy,
                          execution->survey.objects[i].epoch);
    execution_free(execution);
}

static void read_maps(struct execution *execution, struct chain *chain) {
    for (cl_uint i = 0; i < execution->launch->kernel->arg_count; i++) {
        struct map_use *map = &execution->maps[i];
        struct memory *memory = execution->survey.objects[i].memory;
        if (!map->buffer || !written_wants_copy(memory) || !(map->copy = malloc(memory->root->size))) continue;
        if (chain_read(chain, map->buffer, 0, memory->root->size, map->copy)) continue;
        free(map->copy);
        map->copy = NULL;
    }
}

void execution_finish(struct execution *execution, struct chain *chain) {
    size_t size =
        sizeof *execution->results + (execution->plan.header->entry_mask + 1) * sizeof(struct clsan_fault_entry);
    execution->pinned = workspace_pinned(execution->workspace);
    execution->results =
        pinned_take(execution->pinned, execution->launch->queue->context, &execution->kernel->rewritten->target, size);
    if (!execution->results || !chain->last ||
        !chain_read(chain, execution->arguments.results, (size_t)(execution->arguments.tag - 1) * CLSAN_RESULTS_STRIDE,
                    size, execution->results)) {
        launch_unchecked(execution->launch, KINDS_IN_KERNEL, "the results of the checks could not be read");
        execution_free(execution);
        return;
    }
    read_maps(execution, chain);
    release_maps(execution);
    workspace_give_back(execution->workspace, execution->launch, chain->last);
    launch_collect_after(execution->launch, chain->last, collect, execution);
    chain->last = NULL;
}
