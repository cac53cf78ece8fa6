/* Wrappers of the commands that matter only for the order which they give. */
#include "layer/calls/calls.h"
#include "layer/commands/commands.h"

static cl_int add(cl_int status, struct request request) {
    if (status == CL_SUCCESS) commands_add_request(&request);
    return status;
}

cl_int wrap_clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    return add(driver.clEnqueueMarker(queue, event), (struct request){queue, .event = event, .follows_queue = true});
}

cl_int wrap_clEnqueueBarrier(cl_command_queue queue) {
    return add(driver.clEnqueueBarrier(queue), (struct request){queue, .follows_queue = true, .is_barrier = true});
}

cl_int wrap_clEnqueueWaitForEvents(cl_command_queue queue, cl_uint num_events, const cl_event *event_list) {
    return add(driver.clEnqueueWaitForEvents(queue, num_events, event_list),
               (struct request){queue, num_events, event_list, .is_barrier = true});
}

cl_int wrap_clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list,
                                        cl_event *event) {
    return add(driver.clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event),
               (struct request){queue, wait_count, wait_list, event, .follows_queue = !wait_count});
}

cl_int wrap_clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list,
                                         cl_event *event) {
    return add(driver.clEnqueueBarrierWithWaitList(queue, wait_count, wait_list, event),
               (struct request){queue, wait_count, wait_list, event, .follows_queue = !wait_count, .is_barrier = true});
}

/* The application can wait for these through the graphics interface, unseen. */
#define SHARING(name)                                                                                                  \
    cl_int wrap_##name(cl_command_queue queue, cl_uint num_objects, const cl_mem *mem_objects, cl_uint wait_count,     \
                       const cl_event *wait_list, cl_event *event) {                                                   \
        commands_forget_all();                                                                                         \
        return add(driver.name(queue, num_objects, mem_objects, wait_count, wait_list, event),                         \
                   (struct request){queue, wait_count, wait_list, event, .may_stall = true});                          \
    }

SHARING(clEnqueueAcquireGLObjects)
SHARING(clEnqueueReleaseGLObjects)
SHARING(clEnqueueAcquireEGLObjectsKHR)
SHARING(clEnqueueReleaseEGLObjectsKHR)
