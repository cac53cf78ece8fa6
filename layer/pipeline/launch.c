/* The path of a launch: decide whether it is to be checked, let the twin take its place, and fall back on the original.
 * Whatever goes wrong on the way, the application's own call is made in the end, and its result is the driver's. */
#include "layer/launch/pending.h"
#include "layer/pipeline/pipeline.h"
#include "layer/pipeline/precedents.h"
#include "layer/pipeline/room.h"

#include "common/options.h"
#include "layer/commands/backings.h"
#include "layer/commands/commands.h"
#include "layer/commands/loans.h"
#include "layer/guard/guard.h"
#include "layer/launch/exit.h"
#include "layer/launch/fatal.h"
#include "layer/lift/lift.h"
#include "layer/lift/modules.h"
#include "layer/objects/allocations.h"
#include "layer/objects/settings.h"
#include "layer/objects/written.h"
#include "layer/process/reasons.h"
#include "layer/replay/replay.h"
#include "layer/twin/twin.h"
#include "layer/validate/arguments.h"

static void assume_arguments_written(const struct launch *launch) {
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        struct memory *memory = launch->args[i].memory;
        if (memory) written_add(memory, 0, memory->size);
    }
    for (size_t i = 0; i < launch->indirect_count; i++) written_add(launch->indirect[i], 0, launch->indirect[i]->size);
}

/* What fills the buffers of a launch that waits for a user event may well be enqueued after it. */
static bool waits_for_user(const struct launch *launch) {
    bool waits = false;
    for (cl_uint i = 0; !waits && i < launch->wait_count && event_any_open(); i++) {
        struct event *event = event_find(launch->wait_list[i]);
        waits = event && event->open;
        record_release(event);
    }
    return waits;
}

/* Returns whether written.h has been kept up to date. */
static bool check(struct pending_launch *pending) {
    struct launch *launch = &pending->launch;
    pending->filtered = !report_selects(report_filtered_name(launch->kernel->name, launch->kernel->symbol));
    if (pending->filtered && !twin_is_required(launch)) return false;
    if (waits_for_user(launch)) assume_arguments_written(launch);
    if (!pending->filtered) replay_begin(launch);
    enum twin_outcome outcome = twin_launch(launch);
    pending->runs_twin = outcome == TWIN_ENQUEUED;
    if (outcome != TWIN_FAILED) return true;
    if (!pending->filtered) guard_launch(launch);
    return false;
}

static struct request request_of(const struct launch_call *call) {
    return (struct request){call->queue, call->wait_count, call->wait_list, .event = call->event};
}

static cl_int check_and_enqueue(struct pending_launch *pending) {
    struct launch *launch = &pending->launch;
    const struct launch_call *call = pending->call;
    bool followed = check(pending);
    cl_int status = CL_SUCCESS;
    while (!pending->enqueued) {
        status = pending_enqueue(pending, *pending->call, launch->capture != NULL);
        if (!context_make_room(launch->queue->context, status)) break;
    }
    if (pending->enqueued && !followed) assume_arguments_written(launch);
    replay_follow(launch, pending->enqueued, pending->runs_twin);
    if (pending->enqueued && call->event) *call->event = pending_hand_over_event(pending);
    struct request request = request_of(call);
    request.may_stall = pending->enqueued && twin_may_stall(launch);
    if (pending->enqueued && !pending->runs_twin) twin_note_original(launch->kernel);
    if (pending->enqueued && pending->filtered) launch->ticket = commands_add_request(&request);
    else if (pending->enqueued) precedents_note(pending, commands_add_launch(launch, &request));

    pending_report_gaps(pending);
    pending->call = NULL;
    launch->wait_count = 0;
    launch->wait_list = NULL;
    if (pending->collector_count) {
        exit_watch();
        fatal_watch();
        collect_later(launch->queue, pending->deferred, pending->collector_count);
    }
    return status;
}

static bool has_no_work(const struct launch_call *call) {
    bool empty = !call->global_size;
    for (cl_uint i = 0; !empty && i < call->dimensions; i++) empty = call->global_size[i] == 0;
    return empty;
}

/* With no reason, the launch had no work-items, and so nothing to check. */
static void count_unseen(cl_kernel kernel, const char *why) {
    char name[NAME_LIMIT] = "?";
    if (kernel) driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    kind_set kinds = options()->checks & (KINDS_IN_KERNEL | KIND_BIT(KIND_COMMAND_RACE));
    enum coverage coverage = why && kinds ? COVERAGE_UNCHECKED : COVERAGE_PROVED;
    if (!report_selects(name)) coverage = COVERAGE_FILTERED;
    if (coverage == COVERAGE_UNCHECKED) report_unchecked(name, kinds, why);
    report_launch(name, coverage);
}

void launch_count_unchecked(cl_kernel kernel, const char *why) {
    memory_assume_all_written();
    backings_distrust();
    loans_forget();
    count_unseen(kernel, why);
    struct kernel *record = kernel ? kernel_find(kernel) : NULL;
    if (record) twin_note_original(record);
    record_release(record);
}

/* The application's call, unchanged. If the driver accepts it, `why` is the reason that it went unchecked. */
static cl_int pass_on(const struct launch_call *call, const char *why) {
    cl_int status = enqueue_as_called(call, call->event);
    if (status != CL_SUCCESS) return status;
    struct request request = request_of(call);
    request.may_stall = true;
    commands_add_request(&request);
    if (has_no_work(call)) count_unseen(call->kernel, NULL);
    else launch_count_unchecked(call->kernel, why);
    return CL_SUCCESS;
}

static bool take_sizes(struct launch *launch, const struct launch_call *call) {
    if (call->dimensions < 1 || call->dimensions > 3 || has_no_work(call)) return false;
    cl_uint local_given = 0;
    launch->dimensions = call->dimensions;
    for (cl_uint i = 0; i < 3; i++) {
        bool used = i < call->dimensions;
        launch->offset[i] = used && call->offset ? call->offset[i] : 0;
        launch->global_size[i] = used ? call->global_size[i] : 1;
        local_given += used && call->local_size && call->local_size[i];
    }
    for (cl_uint i = 0; local_given && i < 3; i++)
        launch->local_size[i] = i < call->dimensions ? call->local_size[i] : 1;
    return local_given == 0 || local_given == call->dimensions;
}

/* Returns why the launch cannot be followed, or NULL. */
static const char *prepare(struct pending_launch *pending, const struct launch_call *call) {
    static const char invalid[] = "the driver accepted a launch that the specification calls invalid";
    struct launch *launch = &pending->launch;
    const char *lost = NULL;
    pending->call = call;
    pending->arguments = settings_take(launch->kernel->settings, &lost);
    launch->args = pending->arguments->at;
    launch->coverage = COVERAGE_CHECKED;
    launch->wait_count = call->wait_count;
    launch->wait_list = call->wait_list;
    if (lost) return lost;
    if (!take_sizes(launch, call) || !call->wait_count != !call->wait_list) return invalid;
    if (launch->queue->context != launch->kernel->build->context) return invalid;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++)
        if (launch->args[i].kind == ARG_UNSET) return invalid;

    if (!allocations_of(launch->queue->context, &pending->allocations)) return REASON_NO_MEMORY;
    launch->indirect_count = pending->allocations ? pending->allocations->count : 0;
    launch->indirect = pending->allocations ? pending->allocations->at : NULL;
    return NULL;
}

static struct kernel *built_for(struct kernel *kernel, cl_device_id device) {
    for (struct kernel *each = kernel; each; each = each->sibling)
        if (!each->device || each->device == device) return each;
    return kernel;
}

static struct pending_launch *pending_new(struct queue *queue, struct kernel *kernel, const struct callers *callers) {
    struct pending_launch *pending = record_new(sizeof *pending, pending_destroy);
    if (!pending) return NULL;
    pending->launch.queue = record_retain(queue);
    pending->launch.kernel = record_retain(built_for(kernel, queue->device));
    pending->launch.callers = *callers;
    return pending;
}

static cl_int admit(struct launch *launch, struct launch *as_called) {
    cl_int status = commands_admit_launch(launch);
    return status == CL_SUCCESS ? arguments_admit_launch(as_called) : status;
}

/* The arguments are judged by the kernel that the application knows. */
static cl_int lift_and_admit(struct pending_launch *pending, const char **why) {
    struct launch as_called = pending->launch;
    record_retain(as_called.kernel);
    *why = lift_launch(&pending->launch, &pending->arguments);
    as_called.args = pending->launch.args;
    cl_int status = admit(&pending->launch, &as_called);
    record_release(as_called.kernel);
    return status;
}

/* For --sync. A launch that may be waiting for the host would never end if the host waited for it. */
static void await_findings(const struct pending_launch *pending) {
    static atomic_flag was_said = ATOMIC_FLAG_INIT;
    if (!pending->collector_count) return;
    if (collect_may_block() && order_progress(pending->launch.ticket) != PROGRESS_GATED && !order_any_stall())
        collect_queue(pending->launch.queue);
    else if (!atomic_flag_test_and_set(&was_said))
        report_notice(
            "a launch of '%s' is not waited for, since it may be waiting for the host; its findings come later",
            pending->launch.kernel->name);
}

static cl_int run_in_full(const struct launch_call *call, struct pending_launch *pending) {
    if (!pending)
        return pass_on(call, "clsan has no record of the kernel or its queue, for want of memory or because "
                             "an extension that it does not know made them");
    const char *why = prepare(pending, call);
    cl_int status = !why && modules_of(pending->launch.kernel->build) ? lift_and_admit(pending, &why)
                                                                      : admit(&pending->launch, &pending->launch);
    if (status == CL_SUCCESS) status = why ? pass_on(call, why) : check_and_enqueue(pending);
    if (status == CL_SUCCESS && (options()->sync || options()->break_on_error)) await_findings(pending);
    record_release(pending);
    return status;
}

/* Returns why the command's use of memory is not known, or NULL. */
static const char *add_command(const struct launch_call *call, struct pending_launch *pending) {
    struct request request = request_of(call);
    const char *why = pending ? prepare(pending, call) : REASON_NO_MEMORY;
    if (why) commands_add_request(&request);
    else precedents_update(call, &pending->launch, commands_add_launch(&pending->launch, &request));
    record_release(pending);
    return why;
}

/* Returns false, having done nothing, if the launch has no precedent. */
static bool run_as_before(const struct launch_call *call, struct queue *queue, struct kernel *kernel,
                          const struct callers *callers, cl_int *status) {
    struct command_key command = {0};
    if (!precedents_follow(call, kernel, queue, callers, &command)) return false;
    do *status = enqueue_as_called(call, call->event);
    while (*status != CL_SUCCESS && context_make_room(queue->context, *status));
    if (*status != CL_SUCCESS) return true;
    struct request request = request_of(call);
    const char *why =
        commands_repeat_launch(command, &request) ? NULL : add_command(call, pending_new(queue, kernel, callers));
    kind_set lost = why ? options()->checks & KIND_BIT(KIND_COMMAND_RACE) : 0;
    if (lost) report_unchecked(kernel->name, lost, why);
    report_launch(kernel->name, lost ? COVERAGE_UNCHECKED : COVERAGE_PROVED);
    return true;
}

cl_int launch_run(const struct launch_call *call) {
    struct queue *queue = queue_given(call->queue);
    struct kernel *kernel = kernel_given(call->kernel);
    struct callers callers;
    callers_capture(&callers);
    cl_int status = CL_SUCCESS;
    if (queue) collect_ended(queue);
    if (!queue || !kernel) status = run_in_full(call, NULL);
    else if (!run_as_before(call, queue, kernel, &callers, &status))
        status = run_in_full(call, pending_new(queue, kernel, &callers));
    record_release(kernel);
    record_release(queue);
    return status;
}
