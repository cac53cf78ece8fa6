#include "layer/twin/finish.h"

#include "common/options.h"
#include "layer/objects/written.h"
#include "layer/twin/findings.h"

static void release_maps(struct run *run) {
    for (cl_uint i = 0; i < run->launch->kernel->arg_count; i++) {
        if (run->maps[i].buffer) driver.clReleaseMemObject(run->maps[i].buffer);
        run->maps[i].buffer = NULL;
    }
}

void run_free(struct run *run) {
    release_maps(run);
    for (cl_uint i = 0; i < run->launch->kernel->arg_count; i++) free(run->maps[i].copy);
    workspace_leave(run->workspace, run->launch, run->has_completed);
    record_release(run->strategy);
    free(run->plan.header);
    if (run->results) landing_give_back(run->landing, run->results);
    free(run);
}

void run_leave_out(struct run *run, kind_set kinds, const char *reason) {
    run->is_whole = false;
    launch_unchecked(run->launch, kinds, "%s", reason);
}

static void report_gaps(struct run *run) {
    unsigned gaps = run->results->gaps;
    if (gaps & CLSAN_GAP_TIME)
        run_leave_out(run, KINDS_OF_RACE,
                      "a work-item passed more barriers or fences than this launch's race cells can count");
    if (gaps & CLSAN_GAP_TIME) run->kernel->needs_time = true;
    if (gaps & CLSAN_GAP_RECORDS)
        run_leave_out(run, KINDS_IN_KERNEL, "the launch has faults at more places than can be listed");
    if (gaps & CLSAN_GAP_POINTER)
        run_leave_out(run, KINDS_IN_KERNEL,
                      "a pointer that was kept in memory leads to nothing that the launch was given");
    if (gaps & CLSAN_GAP_COPIES)
        run_leave_out(run, KINDS_OF_RACE, "more than 16 asynchronous copies were in flight at once");
}

/* One group's stores may agree where another's do not. */
static void doubt_one_group(struct run *run, const struct outcome *outcome) {
    for (size_t i = 0; run->strategy->one_group && i <= run->plan.header->record_mask; i++) {
        const struct clsan_record *record = &outcome_records(outcome)[i];
        if (record_fault(record) != CLSAN_FAULT_SAME_VALUE || !(record->detail & CLSAN_LOCAL_CELL)) continue;
        run->kernel->needs_all_groups = true;
        run_leave_out(run, KIND_BIT(KIND_DATA_RACE),
                      "only the first work-group's stores to local memory were compared; later launches compare all");
        return;
    }
}

/* A read of unwritten bytes has been reported, and the original may make it as safely as the twin. Replay must go on
 * knowing of it. */
static bool may_forgive(const struct outcome *outcome) {
    for (size_t i = 0; i <= outcome->plan->record_mask; i++) {
        enum clsan_fault fault = record_fault(&outcome_records(outcome)[i]);
        if (fault && fault != CLSAN_FAULT_UNWRITTEN) return false;
    }
    return !options()->replay;
}

static void collect(struct launch *launch, void *data, bool completed) {
    struct run *run = data;
    run->has_completed = completed;
    struct outcome outcome = {launch, run->kernel, &run->survey, run->plan.header, run->results};
    if (!completed) run_leave_out(run, KINDS_IN_KERNEL, "the launch did not complete");
    else report_gaps(run);
    if (completed && run->results->any) {
        findings_report(&outcome);
        doubt_one_group(run, &outcome);
    }
    const char *broken = invariant_take();
    if (broken) run_leave_out(run, KINDS_IN_KERNEL, broken);
    if (run->is_whole && run->strategy->is_repeatable && (!run->results->any || may_forgive(&outcome)))
        run->strategy->is_clean = true;
    for (cl_uint i = 0; completed && i < launch->kernel->arg_count; i++)
        if (run->maps[i].copy) written_learn(run->survey.objects[i].memory, run->maps[i].copy);
    run_free(run);
}

static void read_maps(struct run *run, struct chain *chain) {
    for (cl_uint i = 0; i < run->launch->kernel->arg_count; i++) {
        struct map_use *map = &run->maps[i];
        struct memory *memory = run->survey.objects[i].memory;
        if (!map->buffer || !written_wants_copy(memory) || !(map->copy = malloc(memory->root->size))) continue;
        if (chain_read(chain, map->buffer, 0, memory->root->size, map->copy)) continue;
        free(map->copy);
        map->copy = NULL;
    }
}

void run_finish(struct run *run, struct chain *chain) {
    size_t size = sizeof *run->results + (run->plan.header->record_mask + 1) * sizeof(struct clsan_record);
    run->landing = workspace_landing(run->workspace);
    run->results = landing_take(run->landing, run->launch->queue->context, &run->kernel->rewritten->target, size);
    if (!run->results || !chain->last ||
        !chain_read(chain, run->arguments.results, (size_t)(run->arguments.tag - 1) * CLSAN_RESULTS_STRIDE, size,
                    run->results)) {
        launch_unchecked(run->launch, KINDS_IN_KERNEL, "the results of the checks could not be read");
        run_free(run);
        return;
    }
    read_maps(run, chain);
    release_maps(run);
    workspace_give_back(run->workspace, run->launch, chain->last);
    launch_collect_after(run->launch, chain->last, collect, run);
    chain->last = NULL;
}
