/* The path of a launch: decide whether it is to be checked, let the twin take its place, and fall back on the original.
 * Whatever goes wrong on the way, the application's own call is made in the end, and its result is the driver's. */
#include "layer/launch.h"

#include "common/options.h"
#include "layer/allocations.h"
#include "layer/collect.h"
#include "layer/commands/commands.h"
#include "layer/copies/guard.h"
#include "layer/copies/replay/replay.h"
#include "layer/exit.h"
#include "layer/reasons.h"
#include "layer/settings.h"
#include "layer/twin/twin.h"
#include "layer/written.h"

#include <stdarg.h>
#include <stdio.h>
#include <utlist.h>

enum { COLLECTOR_LIMIT = 4, REASON_LIMIT = 1024, NAME_LIMIT = 256 };

struct gap {
    struct gap *next;
    kind_set kinds;
    char reason[];
};

struct collector {
    void (*collect)(struct launch *launch, void *data, bool completed);
    void *data;
};

/* A launch, with what only this file sees of it. */
struct flight {
    struct record record;
    struct launch launch;
    const struct launch_call *call; /* NULL once the application's call has returned */
    struct launch_call delayed;     /* what `call` points to after launch_start_after */
    cl_event first;
    struct capture *capture;
    struct arguments *arguments;
    struct allocations *allocations;

    bool enqueued, filtered, counted;
    kind_set unchecked;
    struct gap *gaps; /* not yet reported */

    cl_event kernel_event, end_event; /* a reference to each, or NULL */
    struct event *shown;              /* the record of whichever of the two the application has too */

    size_t collector_count;
    struct collector collectors[COLLECTOR_LIMIT];
    struct pending pending[COLLECTOR_LIMIT];
};

static struct flight *flight_of(struct launch *launch) {
    return (struct flight *)((char *)launch - offsetof(struct flight, launch));
}

struct launch *launch_retain(struct launch *launch) {
    record_retain(flight_of(launch));
    return launch;
}

void launch_release(struct launch *launch) {
    if (launch) record_release(flight_of(launch));
}

static void report_gaps(struct flight *flight) {
    for (struct gap *gap = flight->gaps; gap; gap = flight->gaps) {
        if (flight->enqueued && !flight->filtered)
            report_unchecked(flight->launch.kernel->name, gap->kinds, gap->reason);
        flight->gaps = gap->next;
        free(gap);
    }
}

void launch_unchecked(struct launch *launch, kind_set kinds, const char *format, ...) {
    struct flight *flight = flight_of(launch);
    kinds &= options()->checks;
    if (!kinds) return;
    flight->unchecked |= kinds;
    launch->coverage = COVERAGE_UNCHECKED;

    char reason[REASON_LIMIT];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    size_t size = strlen(reason) + 1;
    struct gap *gap = flight->call ? calloc(1, sizeof *gap + size) : NULL;
    if (gap) {
        gap->kinds = kinds;
        memcpy(gap->reason, reason, size);
        LL_APPEND(flight->gaps, gap);
    } else if (!flight->filtered) {
        report_unchecked(launch->kernel->name, kinds, reason);
    }
}

void launch_add_to_reason(struct launch *launch, const char *clause) {
    struct gap **last = &flight_of(launch)->gaps;
    while (*last && (*last)->next) last = &(*last)->next;
    struct gap *gap = *last;
    if (!gap) return;
    *last = NULL;
    launch_unchecked(launch, gap->kinds, "%s; %s", gap->reason, clause);
    free(gap);
}

void launch_describe(const struct launch *launch, struct finding *finding) {
    const struct build *build = launch->kernel->build;
    finding->kernel = launch->kernel->name;
    if (!finding->source && build->unit_count) finding->source = build->units[0]->text;
    finding->dimensions = launch->dimensions;
    for (size_t i = 0; i < 3; i++) {
        finding->global_size[i] = launch->global_size[i];
        if (launch->local_size[i]) finding->local_size[i] = launch->local_size[i];
    }
}

void launch_report(struct launch *launch, struct finding *finding) {
    if (flight_of(launch)->filtered || !(options()->checks & KIND_BIT(finding->kind))) return;
    launch_describe(launch, finding);
    finding->called_from = callers_place(&launch->callers);
    int arg = finding->has_subject ? finding->subject.arg : -1;
    if (arg >= 0 && (cl_uint)arg < launch->kernel->arg_count && launch->args[arg].memory)
        finding->created_in = callers_place(&launch->args[arg].memory->created);
    launch->faults |= KIND_BIT(finding->kind);
    if (report_finding(finding)) launch->findings++;
}

static cl_int enqueue_as_called(const struct launch_call *call, cl_event *event) {
    if (call->is_task) return driver.clEnqueueTask(call->queue, call->kernel, call->wait_count, call->wait_list, event);
    return driver.clEnqueueNDRangeKernel(call->queue, call->kernel, call->dimensions, call->offset, call->global_size,
                                         call->local_size, call->wait_count, call->wait_list, event);
}

static cl_int enqueue(struct flight *flight, struct launch_call call, bool wants_event) {
    cl_event event = NULL;
    cl_int status = enqueue_as_called(&call, wants_event || call.event ? &event : NULL);
    if (status != CL_SUCCESS) return status;
    if (flight->kernel_event) driver.clReleaseEvent(flight->kernel_event);
    flight->kernel_event = event;
    flight->enqueued = true;
    return CL_SUCCESS;
}

cl_int launch_enqueue(struct launch *launch, cl_kernel kernel, cl_uint extra_count, const cl_event *extra,
                      cl_event *done) {
    struct flight *flight = flight_of(launch);
    struct launch_call call = *flight->call;
    cl_int status = kernel == call.kernel ? CL_SUCCESS : arguments_apply_exec_info(flight->arguments, kernel);
    if (status != CL_SUCCESS) return status;
    call.kernel = kernel;
    if (launch->local_size[0]) call.local_size = launch->local_size;

    cl_event *joined = NULL;
    if (extra_count && call.wait_count) {
        joined = calloc((size_t)call.wait_count + extra_count, sizeof(cl_event));
        if (!joined) return CL_OUT_OF_HOST_MEMORY;
        memcpy(mempcpy(joined, call.wait_list, call.wait_count * sizeof(cl_event)), extra,
               extra_count * sizeof(cl_event));
    }
    if (extra_count) call.wait_list = joined ? joined : extra;
    call.wait_count += extra_count;
    status = enqueue(flight, call, done != NULL);
    free(joined);
    if (done && status == CL_SUCCESS) *done = flight->kernel_event;
    return status;
}

void launch_start_after(struct launch *launch, cl_event first) {
    struct flight *flight = flight_of(launch);
    flight->first = first;
    flight->delayed = *flight->call;
    flight->delayed.wait_count = 1;
    flight->delayed.wait_list = &flight->first;
    flight->call = &flight->delayed;
}

void launch_end_with(struct launch *launch, cl_event last) {
    struct flight *flight = flight_of(launch);
    if (!flight->call->event || driver.clRetainEvent(last) != CL_SUCCESS) return;
    if (flight->end_event) driver.clReleaseEvent(flight->end_event);
    flight->end_event = last;
}

static void count_flight(struct flight *flight) {
    struct launch *launch = &flight->launch;
    if (flight->unchecked) launch->coverage = COVERAGE_UNCHECKED;
    if (flight->filtered) launch->coverage = COVERAGE_FILTERED;
    if (flight->enqueued && !flight->counted) report_launch(launch->kernel->name, launch->coverage);
    flight->counted = true;
}

/* The driver may yet write to what the collector would free, so the launch is counted now and kept to the end. */
static void abandon(struct flight *flight, struct pending *pending) {
    __attribute__((used)) static struct pending *abandoned;
    LL_PREPEND(abandoned, pending);
    launch_unchecked(&flight->launch, KINDS_IN_KERNEL, "the process ended before the launch did");
    count_flight(flight);
}

static void run_collector(struct pending *pending, cl_int status) {
    struct flight *flight = pending->owner;
    const struct collector *collector = &flight->collectors[pending - flight->pending];
    if (status > CL_COMPLETE) {
        abandon(flight, pending);
        return;
    }
    collector->collect(&flight->launch, collector->data, status == CL_COMPLETE);
    driver.clReleaseEvent(pending->last);
    record_release(flight);
}

void launch_collect_after(struct launch *launch, cl_event last,
                          void (*collect)(struct launch *launch, void *data, bool completed), void *data) {
    struct flight *flight = record_retain(flight_of(launch));
    size_t index = flight->collector_count++;
    flight->collectors[index] = (struct collector){collect, data};
    flight->pending[index] = (struct pending){.owner = flight, .last = last, .finish = run_collector};
    if (!flight->call) collect_later(launch->queue, &flight->pending[index], 1);
}

static void destroy_flight(void *record) {
    struct flight *flight = record;
    struct launch *launch = &flight->launch;
    count_flight(flight);
    if (flight->shown) flight->shown->hidden_references--;
    if (flight->kernel_event) driver.clReleaseEvent(flight->kernel_event);
    if (flight->end_event) driver.clReleaseEvent(flight->end_event);
    record_release(flight->shown);
    record_release(flight->allocations);
    record_release(flight->arguments);
    record_release(launch->kernel);
    record_release(launch->queue);
}

static void disguise_end_event(struct flight *flight) {
    struct event *shown = flight->shown;
    driver.clGetEventInfo(flight->kernel_event, CL_EVENT_COMMAND_TYPE, sizeof shown->shown_type, &shown->shown_type,
                          NULL);
    if (driver.clRetainEvent(flight->kernel_event) == CL_SUCCESS) shown->timed[0] = flight->kernel_event;
    if (driver.clRetainEvent(flight->kernel_event) == CL_SUCCESS) shown->timed[1] = flight->kernel_event;
}

/* Gives the application its event. The launch keeps a reference only if something may still use it. */
static cl_event hand_over_event(struct flight *flight) {
    cl_event *own = flight->end_event ? &flight->end_event : &flight->kernel_event, event = *own;
    if (flight->record.references == 1 && !flight->end_event) {
        *own = NULL;
        return event;
    }
    if (driver.clRetainEvent(event) != CL_SUCCESS) {
        *own = NULL;
        return event;
    }
    flight->shown = record_retain(event_add(event));
    if (flight->shown) flight->shown->hidden_references++;
    if (flight->shown && flight->end_event) disguise_end_event(flight);
    for (size_t i = 0; i < flight->collector_count; i++) flight->pending[i].visible = event;
    return event;
}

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
static bool check(struct flight *flight) {
    struct launch *launch = &flight->launch;
    flight->filtered = !report_selects(launch->kernel->name);
    if (flight->filtered && !twin_is_required(launch)) return false;
    if (waits_for_user(launch)) assume_arguments_written(launch);
    if (!flight->filtered) flight->capture = replay_begin(launch);
    if (twin_launch(launch) != TWIN_FAILED) return true;
    if (!flight->filtered) guard_launch(launch);
    return false;
}

static struct request request_of(const struct launch_call *call) {
    return (struct request){call->queue, call->wait_count, call->wait_list, .event = call->event};
}

static cl_int fly(struct flight *flight) {
    struct launch *launch = &flight->launch;
    const struct launch_call *call = flight->call;
    bool followed = check(flight);
    cl_int status = CL_SUCCESS;
    while (!flight->enqueued) {
        status = enqueue(flight, *flight->call, false);
        if (!context_make_room(launch->queue->context, status)) break;
    }
    if (flight->enqueued && !followed) assume_arguments_written(launch);
    replay_follow(launch, flight->capture, flight->enqueued);
    if (flight->enqueued && call->event) *call->event = hand_over_event(flight);
    struct request request = request_of(call);
    if (flight->enqueued && flight->filtered) commands_add_request(&request);
    else if (flight->enqueued) commands_add_launch(launch, &request);

    report_gaps(flight);
    flight->call = NULL;
    launch->wait_count = 0;
    launch->wait_list = NULL;
    if (flight->collector_count) {
        exit_watch();
        collect_later(launch->queue, flight->pending, flight->collector_count);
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
    count_unseen(kernel, why);
}

/* The application's call, unchanged. If the driver accepts it, `why` is the reason that it went unchecked. */
static cl_int pass_on(const struct launch_call *call, const char *why) {
    cl_int status = enqueue_as_called(call, call->event);
    if (status != CL_SUCCESS) return status;
    struct request request = request_of(call);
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
static const char *prepare(struct flight *flight, const struct launch_call *call) {
    static const char invalid[] = "the driver accepted a launch that the specification calls invalid";
    struct launch *launch = &flight->launch;
    const char *lost = NULL;
    flight->call = call;
    flight->arguments = settings_take(launch->kernel->settings, &lost);
    launch->args = flight->arguments->at;
    launch->coverage = COVERAGE_CHECKED;
    launch->wait_count = call->wait_count;
    launch->wait_list = call->wait_list;
    if (lost) return lost;
    if (!take_sizes(launch, call) || !call->wait_count != !call->wait_list) return invalid;
    if (launch->queue->context != launch->kernel->build->context) return invalid;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++)
        if (launch->args[i].kind == ARG_UNSET) return invalid;

    if (!allocations_of(launch->queue->context, &flight->allocations)) return REASON_NO_MEMORY;
    launch->indirect_count = flight->allocations ? flight->allocations->count : 0;
    launch->indirect = flight->allocations ? flight->allocations->at : NULL;
    return NULL;
}

static struct kernel *variant_for(struct kernel *kernel, cl_device_id device) {
    for (struct kernel *variant = kernel; variant; variant = variant->variant)
        if (!variant->device || variant->device == device) return variant;
    return kernel;
}

static struct flight *flight_new(const struct launch_call *call) {
    struct queue *queue = queue_find(call->queue);
    struct kernel *kernel = kernel_find(call->kernel);
    struct flight *flight = NULL;
    if (queue && kernel) {
        collect_ended(queue);
        flight = record_new(sizeof *flight, destroy_flight);
    }
    if (flight) {
        flight->launch.queue = record_retain(queue);
        flight->launch.kernel = record_retain(variant_for(kernel, queue->device));
    }
    record_release(kernel);
    record_release(queue);
    return flight;
}

cl_int launch_run(const struct launch_call *call) {
    struct flight *flight = flight_new(call);
    if (!flight)
        return pass_on(call, "clsan has no record of the kernel or its queue, for want of memory or because "
                             "an extension that it does not know made them");
    callers_capture(&flight->launch.callers);
    const char *why = prepare(flight, call);
    cl_int status = commands_admit_launch(&flight->launch);
    if (status == CL_SUCCESS) status = why ? pass_on(call, why) : fly(flight);
    record_release(flight);
    return status;
}
