#include "layer/twin/run.h"

#include "common/options.h"
#include "layer/reasons.h"
#include "layer/twin/findings.h"
#include "layer/twin/widths.h"
#include "layer/twin/workspace.h"
#include "layer/written.h"

/* What the votes of the state machine, and the padding of each local array, may take. */
enum { LOCAL_SLACK = 128 };

struct map_use {
    cl_mem buffer;
    unsigned char *copy; /* if it is being read back */
};

/* One launch of a twin, until its results have been collected. */
struct run {
    struct launch *launch;
    struct twin_kernel *kernel;
    struct survey survey;
    struct strategy *strategy;
    uint8_t *needs;       /* the strategy's, less what there is no room for */
    struct map_use *maps; /* for each argument */
    struct switches wanted;
    struct plan plan;
    struct workspace *workspace;
    struct work_arguments arguments;
    struct landing *landing;
    struct clsan_results *results;
    bool is_whole; /* nothing was left out */
};

static void release_maps(struct run *run) {
    for (cl_uint i = 0; i < run->launch->kernel->arg_count; i++) {
        if (run->maps[i].buffer) driver.clReleaseMemObject(run->maps[i].buffer);
        run->maps[i].buffer = NULL;
    }
}

static void free_run(struct run *run) {
    release_maps(run);
    for (cl_uint i = 0; i < run->launch->kernel->arg_count; i++) free(run->maps[i].copy);
    workspace_give_back(run->workspace);
    record_release(run->strategy);
    free(run->plan.header);
    if (run->results) landing_give_back(run->landing, run->results);
    free(run);
}

static struct run *new_run(struct launch *launch, struct twin_kernel *kernel, const struct survey *survey,
                           struct strategy *strategy) {
    size_t arguments = launch->kernel->arg_count;
    struct run *run =
        calloc(1, sizeof *run + arguments * (sizeof *run->maps + 1) + survey->count * (sizeof *survey->objects + 1));
    if (!run) return NULL;
    *run = (struct run){
        .launch = launch, .kernel = kernel, .survey = *survey, .strategy = record_retain(strategy), .is_whole = true};
    run->survey.objects = memcpy(run + 1, survey->objects, survey->count * sizeof *survey->objects);
    run->maps = (struct map_use *)(run->survey.objects + survey->count);
    run->needs = memcpy(run->maps + arguments, strategy->needs, survey->count);
    run->wanted = (struct switches){.checks = strategy->checks, .maps = run->needs + survey->count};
    return run;
}

static void leave_out(struct run *run, kind_set kinds, const char *reason) {
    run->is_whole = false;
    launch_unchecked(run->launch, kinds, "%s", reason);
}

static void give_up_cells(struct run *run, const char *reason) {
    for (size_t i = 0; i < run->survey.count; i++) run->needs[i] &= NEEDS_MAP;
    leave_out(run, KINDS_OF_RACE, reason);
}

static void choose_switches(struct run *run) {
    const struct kernel_traits *traits = &run->kernel->facts.traits;
    unsigned on = plan_is_irregular(run->kernel, &run->survey, run->needs) ? SWITCH_IRREGULAR : 0;
    if (run->launch->dimensions > 1) on |= SWITCH_DIMENSIONS;
    uint64_t local_memory = LOCAL_SLACK;
    for (size_t i = 0; i < run->survey.count; i++) {
        bool is_local = run->survey.objects[i].space == AS_LOCAL;
        if (run->needs[i] & NEEDS_CELLS) on |= SWITCH_RACES | (traits->has_handovers ? SWITCH_HANDOVERS : 0);
        if (is_local && run->needs[i]) on |= SWITCH_SLOTS;
        if (is_local) local_memory += run->survey.objects[i].size + LOCAL_SLACK;
        else if (run->needs[i] & NEEDS_MAP) run->wanted.maps[i] = true;
    }
    if (run->strategy->may_diverge && traits->no_meeting < 0 && !run->kernel->meeting_fails) on |= SWITCH_MEETS;
    if ((on & SWITCH_MEETS) && local_memory > run->kernel->rewritten->target.local_memory)
        on |= SWITCH_VOTES_IN_SLOT | SWITCH_SLOTS;
    run->wanted.traits = on;
}

static const struct built_kernel *choose_variant(struct run *run) {
    const char *why = NULL;
    const struct built_kernel *built = NULL;
    for (int attempt = 0; !built && (!attempt || (attempt == 1 && run->kernel->meeting_fails)); attempt++) {
        choose_switches(run);
        built = variant_for(run->kernel, &run->wanted, &why);
    }
    if (!built) launch_unchecked(run->launch, KINDS_IN_KERNEL, "%s", why);
    return built;
}

static void fetch_maps(struct run *run, struct chain *chain) {
    for (cl_uint i = 0; i < run->launch->kernel->arg_count; i++) {
        struct memory *memory = run->survey.objects[i].memory;
        if (!run->wanted.maps[i] || (run->maps[i].buffer = written_map(memory, chain))) continue;
        run->needs[i] &= (uint8_t)~NEEDS_MAP;
        if (written_in_full(memory)) continue;
        written_add(memory->root, 0, memory->root->size);
        leave_out(run, KIND_BIT(KIND_UNINITIALIZED_READ),
                  "the device has no room for the record of what is initialised");
    }
}

static bool make_plan(struct run *run, const struct built_kernel *built) {
    bool has_cells[2] = {false, false};
    for (size_t i = 0; i < run->survey.count; i++)
        has_cells[run->survey.objects[i].space == AS_LOCAL] |= run->needs[i] & NEEDS_CELLS;
    free(run->plan.header);
    run->plan.header = NULL;
    if (!plan_make(run->launch, run->kernel, &run->survey, run->needs, &built->switches, run->strategy->one_group,
                   &run->plan))
        return false;
    if (widths_choose(run->launch, run->kernel, has_cells, run->plan.header)) return true;
    give_up_cells(run, "the launch has too many work-items for a race cell to tell apart");
    for (size_t i = 0; i < run->survey.count; i++) plan_entries(&run->plan)[i].flags &= ~(ulong)CLSAN_HAS_CELLS;
    run->plan.shadow_size = 0;
    return true;
}

static bool prepare(struct run *run, const struct built_kernel *built, struct chain *chain) {
    const struct target *target = &run->kernel->rewritten->target;
    if (!make_plan(run, built)) return false;
    if (workspace_prepare(run->workspace, &run->plan, target, chain, &run->arguments)) return true;
    if (!run->plan.shadow_size && !run->plan.scratch_size) return false;
    give_up_cells(run, "the device has no room for the shadow that races are found in");
    return make_plan(run, built) && workspace_prepare(run->workspace, &run->plan, target, chain, &run->arguments);
}

static cl_int enqueue(struct run *run, const struct built_kernel *built, struct chain *chain) {
    const struct work_arguments *work = &run->arguments;
    const cl_mem buffers[] = {work->plan, work->results, work->shadow, work->scratch};
    cl_uint count = run->launch->kernel->arg_count, next = count;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; !status && i < count; i++) status = arg_apply(&run->launch->args[i], built->handle, i);
    for (size_t i = 0; !status && i < sizeof buffers / sizeof(cl_mem); i++)
        status = driver.clSetKernelArg(built->handle, next++, sizeof(cl_mem), &buffers[i]);
    if (!status) status = driver.clSetKernelArg(built->handle, next++, sizeof work->tag, &work->tag);
    for (cl_uint i = 0; !status && i < count; i++)
        if (built->switches.maps[i])
            status = driver.clSetKernelArg(built->handle, next++, sizeof(cl_mem), &run->maps[i].buffer);
    cl_event done = NULL;
    if (!status) status = launch_enqueue(run->launch, built->handle, chain->last != NULL, &chain->last, &done);
    if (!status) chain_follow(chain, done);
    return status;
}

/* A twin may need more registers than a large group can have, unless its compiler knows the size. */
static bool may_fit_if_told(const struct run *run, cl_int status) {
    const struct rewritten *rewritten = run->kernel->rewritten;
    return (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE) && run->launch->local_size[0] &&
           !run->wanted.local_size[0] &&
           launch_groups(run->launch) * launch_group_size(run->launch, &rewritten->target) ==
               run->launch->global_size[0] * run->launch->global_size[1] * run->launch->global_size[2] &&
           launch_group_size(run->launch, &rewritten->target) <= rewritten->target.largest_group &&
           !rewritten->has_program_variables;
}

static const struct built_kernel *start(struct run *run, struct chain *chain) {
    const struct built_kernel *built = choose_variant(run);
    if (built) fetch_maps(run, chain);
    while (built) {
        if (!prepare(run, built, chain)) break;
        cl_int status = enqueue(run, built, chain);
        if (status == CL_SUCCESS) return built;
        if (may_fit_if_told(run, status)) {
            memcpy(run->wanted.local_size, run->launch->local_size, sizeof run->wanted.local_size);
            built = choose_variant(run);
        } else if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && run->plan.shadow_size) {
            give_up_cells(run, "the device has no room for the shadow that races are found in");
        } else {
            launch_unchecked(run->launch, KINDS_IN_KERNEL,
                             "the driver would not launch the instrumented kernel (status %d)", status);
            return NULL;
        }
    }
    if (built) launch_unchecked(run->launch, KINDS_IN_KERNEL, "the device has no room for clsan's own buffers");
    return NULL;
}

static void report_gaps(struct run *run) {
    unsigned gaps = run->results->gaps;
    if (gaps & CLSAN_GAP_TIME)
        leave_out(run, KINDS_OF_RACE,
                  "a work-item passed more barriers or fences than this launch's race cells can count");
    if (gaps & CLSAN_GAP_TIME) run->kernel->needs_time = true;
    if (gaps & CLSAN_GAP_RECORDS)
        leave_out(run, KINDS_IN_KERNEL, "the launch has faults at more places than can be listed");
    if (gaps & CLSAN_GAP_POINTER)
        leave_out(run, KINDS_IN_KERNEL, "a pointer that was kept in memory leads to nothing that the launch was given");
    if (gaps & CLSAN_GAP_COPIES)
        leave_out(run, KINDS_OF_RACE, "more than 16 asynchronous copies were in flight at once");
}

/* One group's stores may agree where another's do not. */
static void doubt_one_group(struct run *run, const struct outcome *outcome) {
    for (size_t i = 0; run->strategy->one_group && i <= run->plan.header->record_mask; i++) {
        const struct clsan_record *record = &outcome_records(outcome)[i];
        if (record_fault(record) != CLSAN_FAULT_SAME_VALUE || !(record->detail & CLSAN_LOCAL_CELL)) continue;
        run->kernel->needs_all_groups = true;
        leave_out(run, KIND_BIT(KIND_DATA_RACE),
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
    struct outcome outcome = {launch, run->kernel, &run->survey, run->plan.header, run->results};
    if (!completed) leave_out(run, KINDS_IN_KERNEL, "the launch did not complete");
    else report_gaps(run);
    if (completed && run->results->any) {
        findings_report(&outcome);
        doubt_one_group(run, &outcome);
    }
    if (run->is_whole && run->strategy->is_repeatable && (!run->results->any || may_forgive(&outcome)))
        run->strategy->is_clean = true;
    for (cl_uint i = 0; completed && i < launch->kernel->arg_count; i++)
        if (run->maps[i].copy) written_learn(run->survey.objects[i].memory, run->maps[i].copy);
    free_run(run);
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

/* Takes over the run. */
static void finish(struct run *run, struct chain *chain) {
    size_t size = sizeof *run->results + (run->plan.header->record_mask + 1) * sizeof(struct clsan_record);
    run->landing = workspace_landing(run->workspace);
    run->results = landing_take(run->landing, run->launch->queue->context, &run->kernel->rewritten->target, size);
    if (!run->results || !chain->last ||
        !chain_read(chain, run->arguments.results, (size_t)(run->arguments.tag - 1) * CLSAN_RESULTS_STRIDE, size,
                    run->results)) {
        launch_unchecked(run->launch, KINDS_IN_KERNEL, "the results of the checks could not be read");
        if (chain->queue->out_of_order) run->workspace = NULL;
        free_run(run);
        return;
    }
    read_maps(run, chain);
    release_maps(run);
    if (!chain->queue->out_of_order) {
        workspace_give_back(run->workspace);
        run->workspace = NULL;
    }
    launch_collect_after(run->launch, chain->last, collect, run);
    chain->last = NULL;
}

bool run_twin(struct launch *launch, struct twin_kernel *kernel, const struct survey *survey,
              struct strategy *strategy) {
    struct run *run = new_run(launch, kernel, survey, strategy);
    if (run) run->workspace = workspace_take(launch->queue);
    if (!run || !run->workspace) launch_unchecked(launch, KINDS_IN_KERNEL, REASON_NO_MEMORY);
    struct chain chain = {launch->queue, NULL};
    const struct built_kernel *built = run && run->workspace ? start(run, &chain) : NULL;
    if (built && strategy->may_diverge && !(built->switches.traits & SWITCH_MEETS)) {
        run->is_whole = false;
        word obstacle = kernel->facts.traits.no_meeting;
        launch_unchecked(launch, KIND_BIT(KIND_BARRIER_DIVERGENCE),
                         "the kernel's barriers may diverge, and cannot be made to meet: %s",
                         obstacle >= 0 ? kernel_string(kernel, obstacle) : "the driver could not build that form");
    }
    if (built) finish(run, &chain);
    else if (run) free_run(run);
    chain_follow(&chain, NULL);
    return built != NULL;
}
