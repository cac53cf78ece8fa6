/* What the checks do with a launch that is under way: enqueue in its place, report on it, and have it collected. */
#include "layer/launch/pending.h"

#include "common/options.h"
#include "layer/objects/allocations.h"
#include "layer/objects/settings.h"
#include "report/stop.h"

#include <stdarg.h>
#include <stdio.h>
#include <utlist.h>

static struct pending_launch *pending_of(struct launch *launch) {
    return (struct pending_launch *)((char *)launch - offsetof(struct pending_launch, launch));
}

struct launch *launch_retain(struct launch *launch) {
    record_retain(pending_of(launch));
    return launch;
}

void launch_release(struct launch *launch) {
    if (launch) record_release(pending_of(launch));
}

static void admit_broken_invariant(struct pending_launch *pending) {
    const char *reason = invariant_take();
    if (reason) launch_unchecked(&pending->launch, options()->checks, "%s", reason);
}

void pending_report_gaps(struct pending_launch *pending) {
    admit_broken_invariant(pending);
    for (struct gap *gap = pending->gaps; gap; gap = pending->gaps) {
        if (pending->enqueued && !pending->filtered)
            report_unchecked(pending->launch.kernel->name, gap->kinds, gap->reason);
        pending->gaps = gap->next;
        free(gap);
    }
}

void launch_unchecked(struct launch *launch, kind_set kinds, const char *format, ...) {
    struct pending_launch *pending = pending_of(launch);
    kinds &= options()->checks;
    if (!kinds) return;
    pending->unchecked |= kinds;
    launch->coverage = COVERAGE_UNCHECKED;

    char reason[REASON_LIMIT];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    size_t size = strlen(reason) + 1;
    struct gap *gap = pending->call ? calloc(1, sizeof *gap + size) : NULL;
    if (gap) {
        gap->kinds = kinds;
        memcpy(gap->reason, reason, size);
        LL_APPEND(pending->gaps, gap);
    } else if (!pending->filtered) {
        report_unchecked(launch->kernel->name, kinds, reason);
    }
}

void launch_add_to_reason(struct launch *launch, const char *clause) {
    struct gap **last = &pending_of(launch)->gaps;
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
    finding->symbol = launch->kernel->symbol;
    finding->is_of_spirv = build_is_lifted(build);
    if (!finding->source && build->unit_count && !finding->is_of_spirv) finding->source = build->units[0]->text;
    finding->dimensions = launch->dimensions;
    for (size_t i = 0; i < 3; i++) {
        finding->global_size[i] = launch->global_size[i];
        if (launch->local_size[i]) finding->local_size[i] = launch->local_size[i];
    }
}

/* Returns false if the finding is not wanted. */
static bool complete(struct launch *launch, struct finding *finding) {
    if (pending_of(launch)->filtered || !(options()->checks & KIND_BIT(finding->kind))) return false;
    launch_describe(launch, finding);
    finding->called_from = callers_place(&launch->callers);
    int arg = finding->has_subject ? finding->subject.arg : -1;
    if (arg >= 0 && (cl_uint)arg < launch->kernel->arg_count && launch->args[arg].memory) {
        finding->created_in = callers_place(&launch->args[arg].memory->created);
        memory_describe(launch->args[arg].memory, &finding->subject);
    }
    if (arg >= 0) finding->subject.arg = kernel_own_argument(launch->kernel, arg);
    return true;
}

bool launch_would_report(struct launch *launch, struct finding *finding) {
    launch_describe(launch, finding);
    struct finding whole = *finding;
    return complete(launch, &whole) && report_is_new(&whole);
}

void launch_report(struct launch *launch, struct finding *finding) {
    if (!complete(launch, finding)) return;
    launch->faults |= KIND_BIT(finding->kind);
    if (launch->save && report_is_new(finding)) finding->saved_in = launch->save(launch, finding);
    if (report_finding(finding)) launch->findings++;
}

cl_int enqueue_as_called(const struct launch_call *call, cl_event *event) {
    if (call->is_task) return driver.clEnqueueTask(call->queue, call->kernel, call->wait_count, call->wait_list, event);
    return driver.clEnqueueNDRangeKernel(call->queue, call->kernel, call->dimensions, call->offset, call->global_size,
                                         call->local_size, call->wait_count, call->wait_list, event);
}

cl_int pending_enqueue(struct pending_launch *pending, struct launch_call call, bool wants_event) {
    cl_event event = NULL;
    cl_int status = enqueue_as_called(&call, wants_event || call.event ? &event : NULL);
    if (status != CL_SUCCESS) return status;
    if (pending->kernel_event) driver.clReleaseEvent(pending->kernel_event);
    pending->kernel_event = event;
    pending->enqueued = true;
    return CL_SUCCESS;
}

cl_int launch_enqueue(struct launch *launch, cl_kernel kernel, cl_uint extra_count, const cl_event *extra,
                      cl_event *done) {
    struct pending_launch *pending = pending_of(launch);
    if (!HOLDS(pending->call && !pending->enqueued)) return CL_INVALID_OPERATION;
    struct launch_call call = *pending->call;
    cl_int status = kernel == call.kernel ? CL_SUCCESS : arguments_apply_exec_info(pending->arguments, kernel);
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
    status = pending_enqueue(pending, call, done != NULL);
    free(joined);
    if (done && status == CL_SUCCESS) *done = pending->kernel_event;
    return status;
}

cl_event launch_last_event(struct launch *launch) {
    struct pending_launch *pending = pending_of(launch);
    return pending->collector_count ? pending->deferred[pending->collector_count - 1].last : pending->kernel_event;
}

void launch_start_after(struct launch *launch, cl_event first) {
    struct pending_launch *pending = pending_of(launch);
    pending->first = first;
    pending->delayed = *pending->call;
    pending->delayed.wait_count = 1;
    pending->delayed.wait_list = &pending->first;
    pending->call = &pending->delayed;
}

void launch_end_with(struct launch *launch, cl_event last) {
    struct pending_launch *pending = pending_of(launch);
    if (!pending->call->event || driver.clRetainEvent(last) != CL_SUCCESS) return;
    if (pending->end_event) driver.clReleaseEvent(pending->end_event);
    pending->end_event = last;
}

static void count_launch(struct pending_launch *pending) {
    struct launch *launch = &pending->launch;
    if (pending->unchecked) launch->coverage = COVERAGE_UNCHECKED;
    if (pending->filtered) launch->coverage = COVERAGE_FILTERED;
    if (pending->enqueued && !pending->counted) report_launch(launch->kernel->name, launch->coverage);
    pending->counted = true;
}

/* The driver may yet write to what the collector would free, so the launch is counted now and kept to the end. */
static void abandon(struct pending_launch *pending, struct deferred *deferred) {
    __attribute__((used)) static struct deferred *abandoned;
    LL_PREPEND(abandoned, deferred);
    launch_unchecked(&pending->launch, KINDS_IN_KERNEL, "the process ended before the launch did");
    count_launch(pending);
}

static void run_collector(struct deferred *deferred, cl_int status) {
    struct pending_launch *pending = deferred->owner;
    const struct collector *collector = &pending->collectors[deferred - pending->deferred];
    if (status > CL_COMPLETE) {
        abandon(pending, deferred);
        return;
    }
    stop_hold();
    collector->collect(&pending->launch, collector->data, status == CL_COMPLETE);
    admit_broken_invariant(pending);
    if (stop_ends_process()) count_launch(pending);
    stop_resume();
    driver.clReleaseEvent(deferred->last);
    record_release(pending);
}

void launch_collect_after(struct launch *launch, cl_event last,
                          void (*collect)(struct launch *launch, void *data, bool completed), void *data) {
    struct pending_launch *pending = pending_of(launch);
    if (!HOLDS(pending->collector_count < COLLECTOR_LIMIT)) return;
    record_retain(pending);
    size_t index = pending->collector_count++;
    pending->collectors[index] = (struct collector){collect, data};
    pending->deferred[index] = (struct deferred){.owner = pending, .last = last, .finish = run_collector};
    if (!pending->call) collect_later(launch->queue, &pending->deferred[index], 1);
}

void pending_destroy(void *record) {
    struct pending_launch *pending = record;
    struct launch *launch = &pending->launch;
    count_launch(pending);
    if (pending->shown) pending->shown->hidden_references--;
    if (pending->kernel_event) driver.clReleaseEvent(pending->kernel_event);
    if (pending->end_event) driver.clReleaseEvent(pending->end_event);
    record_release(pending->shown);
    record_release(pending->allocations);
    record_release(pending->arguments);
    record_release(launch->touches);
    record_release(launch->kernel);
    record_release(launch->queue);
}

static void disguise_end_event(struct pending_launch *pending) {
    struct event *shown = pending->shown;
    driver.clGetEventInfo(pending->kernel_event, CL_EVENT_COMMAND_TYPE, sizeof shown->shown_type, &shown->shown_type,
                          NULL);
    if (driver.clRetainEvent(pending->kernel_event) == CL_SUCCESS) shown->timed[0] = pending->kernel_event;
    if (driver.clRetainEvent(pending->kernel_event) == CL_SUCCESS) shown->timed[1] = pending->kernel_event;
}

cl_event pending_hand_over_event(struct pending_launch *pending) {
    cl_event *own = pending->end_event ? &pending->end_event : &pending->kernel_event, event = *own;
    if (pending->record.references == 1 && !pending->end_event) {
        *own = NULL;
        return event;
    }
    if (driver.clRetainEvent(event) != CL_SUCCESS) {
        *own = NULL;
        return event;
    }
    pending->shown = record_retain(event_add(event));
    if (pending->shown) pending->shown->hidden_references++;
    if (pending->shown && pending->end_event) disguise_end_event(pending);
    for (size_t i = 0; i < pending->collector_count; i++) pending->deferred[i].visible = event;
    return event;
}
