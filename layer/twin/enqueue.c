#include "layer/twin/enqueue.h"

#include "layer/objects/hidden.h"
#include "layer/objects/written.h"
#include "layer/process/reasons.h"
#include "layer/twin/execution.h"
#include "layer/twin/stand_ins.h"
#include "layer/twin/touches.h"
#include "layer/twin/verdicts.h"
#include "layer/twin/widths.h"

/* What the votes of the state machine, and the padding of each local array, may take. */
enum { LOCAL_SLACK = 128 };

static struct execution *execution_new(struct launch *launch, struct twin_kernel *kernel, const struct survey *survey,
                                       struct strategy *strategy) {
    size_t arguments = launch->kernel->arg_count, sites = launch->touches ? kernel->facts.site_count : 0;
    struct execution *execution = calloc(1, sizeof *execution + arguments * (sizeof *execution->maps + 1) +
                                                survey->count * (sizeof *survey->objects + 1) + sites);
    if (!execution) return NULL;
    *execution = (struct execution){
        .launch = launch, .kernel = kernel, .survey = *survey, .strategy = record_retain(strategy), .is_whole = true};
    execution->verdict_key = verdict_key(launch, survey, strategy);
    execution->survey.objects = memcpy(execution + 1, survey->objects, survey->count * sizeof *survey->objects);
    execution->maps = (struct map_use *)(execution->survey.objects + survey->count);
    execution->needs = memcpy(execution->maps + arguments, strategy->needs, survey->count);
    execution->wanted = (struct switches){.checks = strategy->checks, .maps = execution->needs + survey->count};
    if (sites) execution->wanted.checks = memcpy(execution->wanted.maps + arguments, strategy->checks, sites);
    touches_switch_on(launch, kernel, execution->wanted.checks);
    for (size_t i = 0; i < survey->count; i++) {
        if (!survey->objects[i].is_unknown) continue;
        execution->needs[i] = 0;
        execution_leave_out(execution, KINDS_IN_KERNEL,
                            REASON_UNKNOWN_MEMORY "; the kernel's other accesses were checked");
    }
    return execution;
}

static void give_up_cells(struct execution *execution, const char *reason) {
    for (size_t i = 0; i < execution->survey.count; i++) execution->needs[i] &= NEEDS_MAP;
    execution_leave_out(execution, KINDS_OF_RACE, reason);
}

static void choose_switches(struct execution *execution) {
    const struct kernel_traits *traits = &execution->kernel->facts.traits;
    unsigned on = plan_is_irregular(execution->kernel, &execution->survey, execution->needs) ? SWITCH_IRREGULAR : 0;
    if (execution->launch->dimensions > 1) on |= SWITCH_DIMENSIONS;
    if (execution->strategy->follows && can_follow(execution->kernel)) on |= SWITCH_FOLLOWS;
    uint64_t local_memory = LOCAL_SLACK;
    for (size_t i = 0; i < execution->survey.count; i++) {
        bool is_local = execution->survey.objects[i].space == AS_LOCAL;
        if (execution->needs[i] & NEEDS_CELLS)
            on |= SWITCH_RACES | (traits->has_release_acquire ? SWITCH_RELEASE_ACQUIRE : 0);
        if (is_local && execution->needs[i]) on |= SWITCH_SLOTS;
        if (is_local) local_memory += execution->survey.objects[i].size + LOCAL_SLACK;
        else if (execution->needs[i] & NEEDS_MAP) execution->wanted.maps[i] = true;
    }
    if ((execution->strategy->may_diverge || must_be_state_machine(execution->kernel)) &&
        can_be_state_machine(execution->kernel))
        on |= SWITCH_STATE_MACHINE;
    if ((on & SWITCH_STATE_MACHINE) && local_memory > execution->kernel->rewritten->target.local_memory)
        on |= SWITCH_VOTES_IN_SLOT | SWITCH_SLOTS;
    /* A build that has a slot serves launches that need none, and those must have room for an empty one. */
    local_memory += plan_slot_size(execution->kernel, &execution->survey, execution->needs) + LOCAL_SLACK;
    if (local_memory > execution->kernel->rewritten->target.local_memory) on |= SWITCH_NO_ROOM;
    if ((on & SWITCH_SLOTS) && execution->kernel->needs_time) on |= SWITCH_MORE_TIME;
    execution->wanted.traits = on | (execution->wanted.traits & SWITCH_NO_ROOM);
}

static const char *obstacle_of(const struct twin_kernel *kernel) {
    word obstacle = kernel->facts.traits.machine_obstacle;
    if (obstacle >= 0) return kernel_string(kernel, obstacle);
    return kernel->machine_fails ? "the driver could not build that form" : "it also uses a work-group function";
}

static const struct built_kernel *choose_variant(struct execution *execution) {
    const char *why = NULL;
    const struct built_kernel *built = NULL;
    /* A form that fails to build is given up, and the next attempt does without it. */
    for (int attempt = 0; !built && attempt <= execution->kernel->machine_fails + execution->kernel->following_fails;
         attempt++) {
        if (must_be_state_machine(execution->kernel) && !can_be_state_machine(execution->kernel) &&
            !execution->kernel->rewritten->has_program_variables) {
            launch_unchecked(execution->launch, KINDS_IN_KERNEL,
                             "PoCL may compile the instrumented kernel wrongly, as only some work-items jump past its "
                             "barriers, and those cannot be made to meet: %s",
                             obstacle_of(execution->kernel));
            return NULL;
        }
        choose_switches(execution);
        built = variant_for(execution->kernel, &execution->wanted, &why);
    }
    if (!built) launch_unchecked(execution->launch, KINDS_IN_KERNEL, "%s", why);
    return built;
}

static void fetch_maps(struct execution *execution, struct chain *chain) {
    for (cl_uint i = 0; i < execution->launch->kernel->arg_count; i++) {
        struct memory *memory = execution->survey.objects[i].memory;
        if (!execution->wanted.maps[i] || (execution->maps[i].buffer = written_map(memory, chain))) continue;
        execution->needs[i] &= (uint8_t)~NEEDS_MAP;
        if (written_in_full(memory)) continue;
        written_add(memory->root, 0, memory->root->size);
        execution_leave_out(execution, KIND_BIT(KIND_UNINITIALIZED_READ),
                            "the device has no room for the record of what is initialised");
    }
}

static bool make_plan(struct execution *execution, const struct built_kernel *built) {
    bool has_cells[2] = {false, false};
    for (size_t i = 0; i < execution->survey.count; i++)
        has_cells[execution->survey.objects[i].space == AS_LOCAL] |= execution->needs[i] & NEEDS_CELLS;
    free(execution->plan.header);
    execution->plan.header = NULL;
    if (!plan_make(execution->launch, execution->kernel, &execution->survey, execution->needs, &built->switches,
                   execution->strategy->one_group, &execution->plan))
        return false;
    touches_add_to_plan(execution->launch, &execution->plan);
    if (widths_choose(execution->launch, execution->kernel, &built->switches, has_cells, execution->plan.header))
        return true;
    give_up_cells(execution, "the launch has too many work-items for a race cell to tell apart");
    for (size_t i = 0; i < execution->survey.count; i++)
        plan_entries(&execution->plan)[i].flags &= ~(ulong)CLSAN_HAS_CELLS;
    execution->plan.shadow_size = 0;
    return true;
}

static bool prepare(struct execution *execution, const struct built_kernel *built, struct chain *chain) {
    const struct target *target = &execution->kernel->rewritten->target;
    if (!make_plan(execution, built)) return false;
    if (!workspace_affords(execution->workspace, &execution->plan)) {
        give_up_cells(execution,
                      "too many launches on its out-of-order queue wait for different things to give each a shadow");
        if (!make_plan(execution, built)) return false;
    }
    if (workspace_prepare(execution->workspace, &execution->plan, target, chain, &execution->arguments)) return true;
    if (!execution->plan.shadow_size && !execution->plan.scratch_size) return false;
    give_up_cells(execution, "the device has no room for the shadow that races are found in");
    return make_plan(execution, built) &&
           workspace_prepare(execution->workspace, &execution->plan, target, chain, &execution->arguments);
}

static cl_int enqueue(struct execution *execution, const struct built_kernel *built, struct chain *chain) {
    const struct work_arguments *work = &execution->arguments;
#define BUFFER_OF_WORK(type, name) work->name,
    const cl_mem buffers[] = {CLSAN_HIDDEN_BUFFERS(BUFFER_OF_WORK)};
    cl_uint count = execution->launch->kernel->arg_count, next = count;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; !status && i < count; i++) status = arg_apply(&execution->launch->args[i], built->handle, i);
    for (size_t i = 0; !status && i < sizeof buffers / sizeof(cl_mem); i++)
        status = driver.clSetKernelArg(built->handle, next++, sizeof(cl_mem), &buffers[i]);
    if (!status) status = driver.clSetKernelArg(built->handle, next++, sizeof work->tag, &work->tag);
    for (cl_uint i = 0; !status && i < count; i++)
        if (built->switches.maps[i])
            status = driver.clSetKernelArg(built->handle, next++, sizeof(cl_mem), &execution->maps[i].buffer);
    if (!status && has_local_slot(execution->kernel, &built->switches))
        status = driver.clSetKernelArg(built->handle, next, execution->plan.header->slot_words * sizeof(uint), NULL);
    struct stand_ins *stand_ins = status ? NULL : stand_ins_take(execution, built->handle, chain);
    cl_event done = NULL;
    if (!status) status = launch_enqueue(execution->launch, built->handle, chain->last != NULL, &chain->last, &done);
    if (!status) chain_follow(chain, done);
    stand_ins_finish(stand_ins, !status, chain);
    return status;
}

/* A twin may need more registers than a large group can have, unless its compiler knows the size. */
static bool may_fit_if_told(const struct execution *execution, cl_int status) {
    const struct rewritten *rewritten = execution->kernel->rewritten;
    return (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE) &&
           execution->launch->local_size[0] && !execution->wanted.local_size[0] &&
           launch_groups(execution->launch) * launch_group_size(execution->launch, &rewritten->target) ==
               execution->launch->global_size[0] * execution->launch->global_size[1] *
                   execution->launch->global_size[2] &&
           launch_group_size(execution->launch, &rewritten->target) <= rewritten->target.largest_group &&
           !rewritten->has_program_variables;
}

static size_t sub_group_size(const struct launch *launch, cl_kernel kernel) {
    size_t size = 0;
    driver.clGetKernelSubGroupInfo(kernel, launch->queue->device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                   launch->dimensions * sizeof(size_t), launch->local_size, sizeof size, &size, NULL);
    return size;
}

/* The application may have sized its buffers by the original's answer, and a compiler may choose by register use. */
static bool keeps_sub_groups(const struct execution *execution, const struct built_kernel *built) {
    struct launch *launch = execution->launch;
    if (!execution->kernel->facts.traits.uses_sub_groups || !launch->local_size[0] ||
        execution->kernel->rewritten->has_program_variables || !device_has_version_2_1(launch->queue->device) ||
        sub_group_size(launch, built->handle) == sub_group_size(launch, launch->kernel->handle))
        return true;
    launch_unchecked(launch, KINDS_IN_KERNEL, "the driver gave the instrumented kernel another size of sub-group");
    return false;
}

static const struct built_kernel *start(struct execution *execution, struct chain *chain) {
    const struct built_kernel *built = choose_variant(execution);
    if (built) fetch_maps(execution, chain);
    while (built) {
        if (!keeps_sub_groups(execution, built)) return NULL;
        if (!prepare(execution, built, chain)) break;
        cl_int status = enqueue(execution, built, chain);
        if (status == CL_SUCCESS) return built;
        if (may_fit_if_told(execution, status)) {
            memcpy(execution->wanted.local_size, execution->launch->local_size, sizeof execution->wanted.local_size);
            built = choose_variant(execution);
        } else if (status == CL_OUT_OF_RESOURCES && has_local_slot(execution->kernel, &built->switches)) {
            execution->wanted.traits |= SWITCH_NO_ROOM;
            built = choose_variant(execution);
        } else if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && execution->plan.shadow_size) {
            give_up_cells(execution, "the device has no room for the shadow that races are found in");
        } else {
            launch_unchecked(execution->launch, KINDS_IN_KERNEL,
                             "the driver would not launch the instrumented kernel (status %d)", status);
            return NULL;
        }
    }
    if (built) launch_unchecked(execution->launch, KINDS_IN_KERNEL, "the device has no room for clsan's own buffers");
    return NULL;
}

bool enqueue_twin(struct launch *launch, struct twin_kernel *kernel, const struct survey *survey,
                  struct strategy *strategy) {
    struct execution *execution = execution_new(launch, kernel, survey, strategy);
    struct chain chain = {launch->queue, NULL};
    if (execution) execution->workspace = workspace_take(launch, &chain);
    if (!execution || !execution->workspace) launch_unchecked(launch, KINDS_IN_KERNEL, REASON_NO_MEMORY);
    const struct built_kernel *built = execution && execution->workspace ? start(execution, &chain) : NULL;
    if (built && strategy->may_diverge && !(built->switches.traits & SWITCH_STATE_MACHINE)) {
        execution->is_whole = false;
        launch_unchecked(launch, KIND_BIT(KIND_BARRIER_DIVERGENCE),
                         "the kernel's barriers may diverge, and cannot be made to meet: %s", obstacle_of(kernel));
    }
    if (built) execution->follows = built->switches.traits & SWITCH_FOLLOWS;
    if (built && strategy->has_unset_variables && !execution->follows)
        execution_leave_out(
            execution, KIND_BIT(KIND_UNINITIALIZED_USE),
            "a private variable may be unset, and the driver could not build the form of the kernel that follows it");
    if (built) execution_finish(execution, &chain);
    else if (execution) execution_free(execution);
    chain_follow(&chain, NULL);
    return built != NULL;
}
