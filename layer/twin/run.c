#include "layer/twin/run.h"

#include "layer/objects/hidden.h"
#include "layer/objects/written.h"
#include "layer/process/reasons.h"
#include "layer/twin/finish.h"
#include "layer/twin/widths.h"

/* What the votes of the state machine, and the padding of each local array, may take. */
enum { LOCAL_SLACK = 128 };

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
    for (size_t i = 0; i < survey->count; i++) {
        if (!survey->objects[i].is_unknown) continue;
        run->needs[i] = 0;
        run_leave_out(run, KINDS_IN_KERNEL, REASON_UNKNOWN_MEMORY "; the kernel's other accesses were checked");
    }
    return run;
}

static void give_up_cells(struct run *run, const char *reason) {
    for (size_t i = 0; i < run->survey.count; i++) run->needs[i] &= NEEDS_MAP;
    run_leave_out(run, KINDS_OF_RACE, reason);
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
    if ((run->strategy->may_diverge || must_meet(run->kernel)) && can_meet(run->kernel)) on |= SWITCH_MEETS;
    if ((on & SWITCH_MEETS) && local_memory > run->kernel->rewritten->target.local_memory)
        on |= SWITCH_VOTES_IN_SLOT | SWITCH_SLOTS;
    run->wanted.traits = on;
}

static const char *obstacle_of(const struct twin_kernel *kernel) {
    word obstacle = kernel->facts.traits.no_meeting;
    return obstacle >= 0 ? kernel_string(kernel, obstacle) : "the driver could not build that form";
}

static const struct built_kernel *choose_variant(struct run *run) {
    const char *why = NULL;
    const struct built_kernel *built = NULL;
    for (int attempt = 0; !built && (!attempt || (attempt == 1 && run->kernel->meeting_fails)); attempt++) {
        if (must_meet(run->kernel) && !can_meet(run->kernel) && !run->kernel->rewritten->has_program_variables) {
            launch_unchecked(run->launch, KINDS_IN_KERNEL,
                             "PoCL may compile the instrumented kernel wrongly, as only some work-items jump past its "
                             "barriers, and those cannot be made to meet: %s",
                             obstacle_of(run->kernel));
            return NULL;
        }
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
        run_leave_out(run, KIND_BIT(KIND_UNINITIALIZED_READ),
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
    if (!workspace_affords(run->workspace, &run->plan)) {
        give_up_cells(run,
                      "too many launches on its out-of-order queue wait for different things to give each a shadow");
        if (!make_plan(run, built)) return false;
    }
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

static size_t sub_group_size(const struct launch *launch, cl_kernel kernel) {
    size_t size = 0;
    driver.clGetKernelSubGroupInfo(kernel, launch->queue->device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                   launch->dimensions * sizeof(size_t), launch->local_size, sizeof size, &size, NULL);
    return size;
}

/* The application may have sized its buffers by the original's answer, and a compiler may choose by register use. */
static bool keeps_sub_groups(const struct run *run, const struct built_kernel *built) {
    struct launch *launch = run->launch;
    if (!run->kernel->facts.traits.uses_sub_groups || !launch->local_size[0] ||
        run->kernel->rewritten->has_program_variables || !device_has_version_2_1(launch->queue->device) ||
        sub_group_size(launch, built->handle) == sub_group_size(launch, launch->kernel->handle))
        return true;
    launch_unchecked(launch, KINDS_IN_KERNEL, "the driver gave the instrumented kernel another size of sub-group");
    return false;
}

static const struct built_kernel *start(struct run *run, struct chain *chain) {
    const struct built_kernel *built = choose_variant(run);
    if (built) fetch_maps(run, chain);
    while (built) {
        if (!keeps_sub_groups(run, built)) return NULL;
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

bool run_twin(struct launch *launch, struct twin_kernel *kernel, const struct survey *survey,
              struct strategy *strategy) {
    struct run *run = new_run(launch, kernel, survey, strategy);
    struct chain chain = {launch->queue, NULL};
    if (run) run->workspace = workspace_take(launch, &chain);
    if (!run || !run->workspace) launch_unchecked(launch, KINDS_IN_KERNEL, REASON_NO_MEMORY);
    const struct built_kernel *built = run && run->workspace ? start(run, &chain) : NULL;
    if (built && strategy->may_diverge && !(built->switches.traits & SWITCH_MEETS)) {
        run->is_whole = false;
        launch_unchecked(launch, KIND_BIT(KIND_BARRIER_DIVERGENCE),
                         "the kernel's barriers may diverge, and cannot be made to meet: %s", obstacle_of(kernel));
    }
    if (built) run_finish(run, &chain);
    else if (run) run_free(run);
    chain_follow(&chain, NULL);
    return built != NULL;
}
