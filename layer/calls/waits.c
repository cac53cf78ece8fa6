/* Wrappers of the calls by which the application learns that a command has ended, or lets one start. */
#include "layer/calls/calls.h"
#include "layer/commands/commands.h"
#include "layer/commands/endless.h"
#include "layer/launch/collect.h"
#include "layer/objects/handles.h"
#include "layer/objects/hidden.h"
#include "layer/validate/failures.h"
#include "report/report.h"

cl_int wrap_clFinish(cl_command_queue queue) {
    cl_int status = endless_admit_wait("clFinish", &(struct request){queue, .follows_queue = true});
    if (status != CL_SUCCESS) return status;
    struct tickets enqueued = order_of_queue(queue);
    bool is_timed = report_wait_begin();
    status = driver.clFinish(queue);
    if (is_timed) report_progress_end();
    collect_after_wait();
    if (status != CL_INVALID_COMMAND_QUEUE) commands_see_ended(&enqueued);
    return status;
}

cl_int wrap_clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
    cl_int status = endless_admit_wait("clWaitForEvents", &(struct request){NULL, num_events, .wait_list = event_list});
    if (status != CL_SUCCESS) return status;
    bool is_timed = report_wait_begin();
    status = driver.clWaitForEvents(num_events, event_list);
    if (is_timed) report_progress_end();
    collect_after_wait();
    bool has_waited = status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    for (cl_uint i = 0; has_waited && i < num_events; i++)
        commands_see_status(order_ticket(event_list[i]), CL_COMPLETE);
    return status;
}

static void drop_hidden_references(cl_event event) {
    cl_command_queue queue = NULL;
    collect_after_wait();
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL);
    hidden_let_go_of(queue);
}

cl_int wrap_clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_ret) {
    if (name == CL_EVENT_REFERENCE_COUNT) drop_hidden_references(event);
    cl_int status = driver.clGetEventInfo(event, name, size, value, size_ret);
    if (status != CL_SUCCESS || !value) return status;
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)value <= CL_COMPLETE) collect_after_wait();
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS) commands_see_status(order_ticket(event), *(cl_int *)value);
    event_disguise(event, name, value);
    return CL_SUCCESS;
}

cl_int wrap_clSetUserEventStatus(cl_event event, cl_int execution_status) {
    if (execution_status < CL_COMPLETE) failures_expect_cancellation();
    commands_open_gate(event, execution_status);
    cl_int status = driver.clSetUserEventStatus(event, execution_status);
    if (status == CL_SUCCESS) event_close(event);
    return status;
}

struct event_callback {
    void (*notify)(cl_event, cl_int, void *);
    void *data;
    ticket command;
    cl_event event;
};

/* The driver orders a callback after its setting, but with locks that ThreadSanitizer cannot see. */
static atomic_uint callbacks_set;

static void call_back(cl_event event, cl_int status, void *data) {
    (void)atomic_load(&callbacks_set);
    struct event_callback callback = *(struct event_callback *)data;
    free(data);
    collect_enter_callback();
    commands_see_status(callback.command, status);
    callback.notify(event, status, callback.data);
    handles_unpin(callback.event);
    endless_count_callback(-1);
    collect_leave_callback();
}

cl_int wrap_clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                               void (*pfn_notify)(cl_event, cl_int, void *), void *user_data) {
    struct event_callback *callback = pfn_notify ? malloc(sizeof *callback) : NULL;
    if (!callback) return driver.clSetEventCallback(event, command_exec_callback_type, pfn_notify, user_data);
    *callback = (struct event_callback){pfn_notify, user_data, order_ticket(event), event};
    handles_pin(event);
    endless_count_callback(1);
    atomic_fetch_add(&callbacks_set, 1);
    cl_int status = driver.clSetEventCallback(event, command_exec_callback_type, call_back, callback);
    if (status == CL_SUCCESS) return status;
    handles_unpin(event);
    endless_count_callback(-1);
    free(callback);
    return status;
}
