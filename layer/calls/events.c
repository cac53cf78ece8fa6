/* Wrappers of the calls that make, hold and describe events. */
#include "layer/calls/calls.h"
#include "layer/commands/commands.h"
#include "layer/launch/collect.h"

cl_event wrap_clCreateUserEvent(cl_context context, cl_int *errcode_ret) {
    cl_event handle = driver.clCreateUserEvent(context, errcode_ret);
    if (!handle) return NULL;
    event_open(handle);
    return handle;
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
