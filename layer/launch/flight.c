/* What the checks do with a launch that is under way: enqueue in its place, report on it, and have it collected. */
#include "layer/launch/flight.h"

#include "common/options.h"
#include "layer/objects/allocations.h"
#include "layer/objects/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <utlist.h>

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

static void admit_broken_invariant(struct flight *flight) {
    const char *reason = invariant_take();
    if (reason) launch_unchecked(&flight->launch, options()->checks, "%s", reason);
}

void flight_report_gaps(struct flight *flight) {
    admit_broken_invariant(flight);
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

cl_int enqueue_as_called(const struct launch_call *call, cl_event *event) {
    if (call->is_task) return driver.clEnqueueTask(call->queue, call->kernel, call->wait_count, call->wait_list, event);
    return driver.clEnqueueNDRangeKernel(call->queue, call->kernel, call->dimensions, call->offset, call->global_size,
                                         call->local_size, call->wait_count, call->wait_list, event);
}

cl_int flight_enqueue(struct flight *flight, struct launch_call call, bool wants_event) {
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
    status = flight_enqueue(flight, call, done != NULL);
    free(joined);
    if (done && status == CL_SUCCESS) *done = flight->kernel_event;
    return status;
}

cl_event launch_event(struct launch *launch) { return flight_of(launch)->kernel_event; }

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
    admit_broken_invariant(flight);
    driver.clReleaseEvent(pending->last);
    record_release(flight);
}

void launch_collect_after(struct launch *launch, cl_event last,
                          void (*collect)(struct launch *launch, void *data, bool completed), void *data) {
    struct flight *flight = flight_of(launch);
    if (!HOLDS(flight->collector_count < COLLECTOR_LIMIT)) return;
    record_retain(flight);
    size_t index = flight->collector_count++;
    flight->collectors[index] = (struct collector){collect, data};
    flight->pending[index] = (struct pending){.owner = flight, .last = last, .finish = run_collector};
    if (!flight->call) collect_later(launch->queue, &flight->pending[index], 1);
}

void flight_destroy(void *record) {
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

cl_event flight_hand_over_event(struct flight *flight) {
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
