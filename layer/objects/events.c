/* The records of events. */
#include "layer/objects/order.h"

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

void event_open(cl_event handle) {
    /* One that has no record, or is released while open, stays counted: that only makes waits more careful. */
    open_events++;
    struct event *event = event_add(handle);
    if (event) event->open = true;
    if (event) order_add_gate(handle);
}

void event_close(cl_event handle) {
    struct event *event = event_find(handle);
    if (event && atomic_exchange(&event->open, false)) open_events--;
    record_release(event);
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
