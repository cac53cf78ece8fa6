/* Wrappers of the calls on command queues. */
#include "layer/calls/calls.h"
#include "layer/commands/commands.h"
#include "layer/commands/endless.h"
#include "layer/guard/state.h"
#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"

static void destroy_queue(void *record) { record_release(((struct queue *)record)->context); }

/* Without an answer, hidden commands must suit any queue, and the application's must not be taken for unordered. */
static void learn_order(struct queue *queue) {
    cl_command_queue_properties properties = 0;
    cl_int status =
        driver.clGetCommandQueueInfo(queue->handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    queue->is_loose = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue->out_of_order = queue->is_loose || status != CL_SUCCESS;
}

static cl_command_queue add_queue(cl_command_queue handle, cl_context context_handle, cl_device_id device) {
    if (!handle) return NULL;
    struct context *context = context_find(context_handle);
    if (context) guard_admit_queue(context, handle);
    struct queue *queue = context ? record_new(sizeof *queue, destroy_queue) : NULL;
    if (queue) {
        queue->handle = handle;
        queue->context = record_retain(context);
        queue->device = device;
        context->queue_count++;
        endless_note_queue(device);
        learn_order(queue);
    }
    if (queue && !(order_start(queue) && collect_start(queue))) {
        record_release(queue);
        queue = NULL;
    }
    record_publish(queue, RECORD_QUEUE, handle);
    record_release(context);
    return handle;
}

cl_command_queue wrap_clCreateCommandQueue(cl_context context, cl_device_id device,
                                           cl_command_queue_properties properties, cl_int *errcode_ret) {
    return add_queue(driver.clCreateCommandQueue(context, device, properties, errcode_ret), context, device);
}

cl_command_queue wrap_clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                         const cl_queue_properties *properties, cl_int *errcode_ret) {
    return add_queue(driver.clCreateCommandQueueWithProperties(context, device, properties, errcode_ret), context,
                     device);
}

cl_command_queue wrap_clCreateCommandQueueWithPropertiesKHR(const struct extensions *next, cl_context context,
                                                            cl_device_id device,
                                                            const cl_queue_properties_khr *properties,
                                                            cl_int *errcode_ret) {
    return add_queue(next->clCreateCommandQueueWithPropertiesKHR(context, device, properties, errcode_ret), context,
                     device);
}

cl_int wrap_clRetainCommandQueue(cl_command_queue queue) {
    cl_int status = driver.clRetainCommandQueue(queue);
    if (status == CL_SUCCESS) record_hold(RECORD_QUEUE, queue);
    return status;
}

cl_int wrap_clReleaseCommandQueue(cl_command_queue queue) {
    collect_after_wait();
    struct queue *record = queue_find(queue);
    if (record_drop(record)) {
        record->context->queue_count--;
        commands_forget_queue(record);
    }
    record_release(record);
    return driver.clReleaseCommandQueue(queue);
}

cl_int wrap_clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                                  size_t *size_ret) {
    if (name == CL_QUEUE_REFERENCE_COUNT) {
        collect_after_wait();
        hidden_let_go_of(queue);
    }
    return driver.clGetCommandQueueInfo(queue, name, size, value, size_ret);
}

cl_int wrap_clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties, cl_bool enable,
                                      cl_command_queue_properties *old_properties) {
    cl_int status = driver.clSetCommandQueueProperty(queue, properties, enable, old_properties);
    struct queue *record = status == CL_SUCCESS ? queue_find(queue) : NULL;
    if (record) learn_order(record);
    record_release(record);
    return status;
}
