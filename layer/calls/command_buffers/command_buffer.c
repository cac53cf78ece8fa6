/* Wrappers of the calls that make, hold and enqueue command buffers. */
#include "layer/calls/command_buffers/command_buffer.h"

#include "layer/calls/calls.h"
#include "layer/commands/commands.h"
#include "layer/pipeline/pipeline.h"

static void destroy_buffer(void *record) {
    struct command_buffer *buffer = record;
    for (struct recorded_command *command = buffer->commands, *next = NULL; command; command = next) {
        next = command->next;
        recorded_command_free(command);
    }
    record_release(buffer->queue);
}

/* 0 if the device does not say. */
static cl_version extension_version(cl_device_id device, const char *name) {
    size_t size = 0;
    driver.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, NULL, &size);
    cl_name_version *list = size ? calloc(1, size) : NULL;
    cl_version version = 0;
    if (list && !driver.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, size, list, NULL))
        for (size_t i = 0; i < size / sizeof *list; i++)
            if (!strcmp(list[i].name, name)) version = list[i].version;
    free(list);
    return version;
}

/* NULL unless the form of the functions that will record into it is known. */
static struct command_buffer *buffer_new(cl_command_queue queue) {
    struct command_buffer *buffer = record_new(sizeof *buffer, destroy_buffer);
    if (!buffer) return NULL;
    lock_init(&buffer->lock, LOCK_COMMAND_BUFFER);
    buffer->queue = queue_find(queue);
    if (buffer->queue) {
        buffer->version = extension_version(buffer->queue->device, "cl_khr_command_buffer");
        buffer->mutable_version = extension_version(buffer->queue->device, "cl_khr_command_buffer_mutable_dispatch");
    }
    if (buffer->version) return buffer;
    record_release(buffer);
    return NULL;
}

cl_command_buffer_khr wrap_clCreateCommandBufferKHR(const struct extensions *next, cl_uint num_queues,
                                                    const cl_command_queue *queues, const cl_properties *properties,
                                                    cl_int *errcode_ret) {
    void *handle = next->clCreateCommandBufferKHR(num_queues, queues, properties, errcode_ret);
    if (!handle) return NULL;
    struct command_buffer *buffer = buffer_new(queues[0]);
    if (buffer && num_queues > 1) buffer->opaque = "its command buffer spans several queues";
    record_publish(buffer, RECORD_COMMAND_BUFFER, handle);
    return handle;
}

cl_int wrap_clFinalizeCommandBufferKHR(const struct extensions *next, cl_command_buffer_khr command_buffer) {
    cl_int status = next->clFinalizeCommandBufferKHR(command_buffer);
    struct command_buffer *buffer = status == CL_SUCCESS ? command_buffer_find(command_buffer) : NULL;
    if (buffer) buffer->finalized = true;
    record_release(buffer);
    return status;
}

cl_int wrap_clRetainCommandBufferKHR(const struct extensions *next, cl_command_buffer_khr command_buffer) {
    cl_int status = next->clRetainCommandBufferKHR(command_buffer);
    if (status == CL_SUCCESS) record_hold(RECORD_COMMAND_BUFFER, command_buffer);
    return status;
}

cl_int wrap_clReleaseCommandBufferKHR(const struct extensions *next, cl_command_buffer_khr command_buffer) {
    record_let_go(RECORD_COMMAND_BUFFER, command_buffer);
    return next->clReleaseCommandBufferKHR(command_buffer);
}

/* The queue to play the buffer on, or NULL if the driver is to judge the call. */
static cl_command_queue queue_for(const struct command_buffer *buffer, cl_uint count, const cl_command_queue *queues) {
    if (buffer->opaque || !buffer->finalized) return NULL;
    if (!count && !queues) return buffer->queue->handle;
    struct queue *other = count == 1 && queues ? queue_find(queues[0]) : NULL;
    bool fits = other && other->context == buffer->queue->context && other->device == buffer->queue->device;
    record_release(other);
    return fits ? queues[0] : NULL;
}

static void count_unchecked(const struct command_buffer *buffer) {
    if (!buffer) {
        launch_count_unchecked(NULL, "it is in a command buffer that clsan did not see recorded");
        return;
    }
    const char *why = buffer->opaque ? buffer->opaque : "its command buffer was moved to another device";
    memory_assume_all_written();
    for (const struct recorded_command *command = buffer->commands; command; command = command->next)
        if (recorded_command_is_launch(command)) launch_count_unchecked(command->kernel, why);
}

cl_int wrap_clEnqueueCommandBufferKHR(const struct extensions *next, cl_uint num_queues, cl_command_queue *queues,
                                      cl_command_buffer_khr command_buffer, cl_uint wait_count,
                                      const cl_event *wait_list, cl_event *event) {
    struct command_buffer *buffer = command_buffer_find(command_buffer);
    if (buffer) lock_take(&buffer->lock);
    cl_command_queue queue = buffer ? queue_for(buffer, num_queues, queues) : NULL;
    cl_int status =
        queue ? command_buffer_play(buffer, queue, wait_count, wait_list, event)
              : next->clEnqueueCommandBufferKHR(num_queues, queues, command_buffer, wait_count, wait_list, event);
    if (!queue && status == CL_SUCCESS) count_unchecked(buffer);
    if (!queue) commands_forget_all();
    if (!queue && status == CL_SUCCESS && buffer)
        commands_add_request(&(struct request){buffer->queue->handle, .may_stall = true});
    if (buffer) lock_drop(&buffer->lock);
    record_release(buffer);
    return status;
}
