/* The records of events, and wrappers of the calls that make, hold and describe them. */
#include "layer/calls/calls.h"
#include "layer/commands/commands.h"
#include "layer/launch/collect.h"

static atomic_uint open_events;

bool event_any_open(void) { return open_events != 0; }

static void destroy_event(void *record) {
    struct event *event = record;
    for (size_t i = 0; i < 2; i++)
        if (event->timed[i]) driver.clReleaseEvent(event->timed[i]);
}

struct event *event_add(cl_event handle) {
    struct event *event = event_find(handle);
    if (event) {
        record_release(event);
        return event;
    }
    event = record_new(sizeof *event, destroy_event);
    if (event) event->handle = handle;
    return record_publish(event, RECORD_EVENT, handle) ? event : NULL;
}

cl_event wrap_clCreateUserEvent(cl_context context, cl_int *errcode_ret) {
    cl_event handle = driver.clCreateUserEvent(context, errcode_ret);
    if (!handle) return NULL;
    /* One that has no record, or is released while open, stays counted: that only makes waits more careful. */
    open_events++;
    struct event *event = event_add(handle);
    if (event) event->open = true;
    if (event) order_add_gate(handle);
    return handle;
}

void event_close(cl_event handle) {
    struct event *event = event_find(handle);
    if (event && atomic_exchange(&event->open, false)) open_events--;
    record_release(event);
}

cl_int wrap_clRetainEvent(cl_event event) {
    cl_int status = driver.clRetainEvent(event);
    if (status == CL_SUCCESS) record_hold(RECORD_EVENT, event);
    return status;
}

cl_int wrap_clReleaseEvent(cl_event event) {
    struct event *record = event_find(event);
    if (record_drop(record)) record_unlist(RECORD_EVENT, event);
    record_release(record);
    return driver.clReleaseEvent(event);
}

void event_disguise(cl_event handle, cl_event_info name, void *value) {
    if (name != CL_EVENT_REFERENCE_COUNT && name != CL_EVENT_COMMAND_TYPE) return;
    struct event *event = event_find(handle);
    if (!event) return;
    cl_uint *answer = value, hidden = event->hidden_references;
    if (name == CL_EVENT_REFERENCE_COUNT && *answer > hidden) *answer -= hidden;
    if (name == CL_EVENT_COMMAND_TYPE && event->shown_type) *answer = event->shown_type;
    record_release(event);
}

cl_int wrap_clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                                    size_t *size_ret) {
    cl_int status = driver.clGetEventProfilingInfo(event, name, size, value, size_ret);
    /* There are times only for a command that has ended. */
    if (status == CL_SUCCESS) commands_see_status(order_ticket(event), CL_COMPLETE);
    struct event *record = status == CL_SUCCESS ? event_find(event) : NULL;
    cl_event timed = record ? record->timed[name >= CL_PROFILING_COMMAND_END] : NULL;
    if (timed) status = driver.clGetEventProfilingInfo(timed, name, size, value, size_ret);
    record_release(record);
    return status;
}
