/* Makes and counts clsan's own objects. Some drivers count each buffer, program and queue in their context's reference
 * count and others do not, so a query of that count first finds out which kind this is. */
#include "layer/objects/hidden.h"

#include "layer/process/quiet.h"

#include <utlist.h>

enum { VERSION_SIZE = 256 };

struct own_queue {
    struct own_queue *next;
    cl_device_id device;
    cl_command_queue handle;
};

struct own_buffer {
    cl_mem handle;
    UT_hash_handle hh;
};

struct hidden {
    struct lock lock;
    struct own_buffer *buffers;
    struct own_queue *queues;
    atomic_uint objects;
};

static void release_queues(void *data, void *context) {
    (void)context;
    for (struct own_queue *queue = ((struct hidden *)data)->queues, *next = NULL; queue; queue = next) {
        next = queue->next;
        driver.clReleaseCommandQueue(queue->handle);
        free(queue);
    }
}

static const struct attachment_key key = {sizeof(struct hidden), &(const struct hidden){.lock = LOCK(LOCK_HIDDEN)},
                                          release_queues};

bool hidden_start(struct context *context) { return record_attach(context, &key); }
static struct hidden *hidden_of(const struct context *context) { return record_attached(context, &key); }

static void *counted(struct context *context, void *object) {
    if (object) hidden_of(context)->objects++;
    return object;
}

static cl_mem listed_buffer(struct context *context, cl_mem handle) {
    struct own_buffer *buffer = counted(context, handle) ? calloc(1, sizeof *buffer) : NULL;
    if (!buffer) return handle;
    buffer->handle = handle;
    struct hidden *hidden = hidden_of(context);
    lock_take(&hidden->lock);
    HASH_ADD_PTR(hidden->buffers, handle, buffer);
    if (!buffer->hh.tbl) free(buffer);
    lock_drop(&hidden->lock);
    return handle;
}

cl_mem hidden_buffer(struct context *context, cl_mem_flags flags, size_t size, void *host) {
    return listed_buffer(context, driver.clCreateBuffer(context->handle, flags, size, host, NULL));
}

cl_mem hidden_sub_buffer(struct context *context, cl_mem parent, cl_buffer_region region) {
    return listed_buffer(context, driver.clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

void hidden_release_buffer(struct context *context, cl_mem buffer) {
    if (!buffer) return;
    struct own_buffer *listed = NULL;
    struct hidden *hidden = hidden_of(context);
    lock_take(&hidden->lock);
    HASH_FIND_PTR(hidden->buffers, &buffer, listed);
    if (listed) HASH_DEL(hidden->buffers, listed);
    lock_drop(&hidden->lock);
    free(listed);
    driver.clReleaseMemObject(buffer);
    hidden->objects--;
}

cl_program hidden_program(struct context *context, cl_uint count, const char **texts) {
    return counted(context, driver.clCreateProgramWithSource(context->handle, count, texts, NULL, NULL));
}

cl_program hidden_binary(struct context *context, cl_device_id device, const unsigned char *binary, size_t size) {
    return counted(context, driver.clCreateProgramWithBinary(context->handle, 1, &device, &size, &binary, NULL, NULL));
}

cl_int hidden_build(cl_program program, cl_device_id device, const char *options) {
    quiet_begin();
    cl_int status = driver.clBuildProgram(program, 1, &device, options, NULL, NULL);
    quiet_end();
    return status;
}

cl_int hidden_compile(cl_program program, cl_device_id device, const char *options) {
    quiet_begin();
    cl_int status = driver.clCompileProgram(program, 1, &device, options, 0, NULL, NULL, NULL, NULL);
    quiet_end();
    return status;
}

cl_program hidden_link(struct context *context, cl_device_id device, const char *options, cl_uint count,
                       const cl_program *parts) {
    cl_int status = CL_SUCCESS;
    quiet_begin();
    cl_program program =
        counted(context, driver.clLinkProgram(context->handle, 1, &device, options, count, parts, NULL, NULL, &status));
    quiet_end();
    if (status == CL_SUCCESS) return program;
    /* A link that fails may still give a program, for its log. */
    hidden_release_program(context, program);
    return NULL;
}

void hidden_release_program(struct context *context, cl_program program) {
    if (!program) return;
    driver.clReleaseProgram(program);
    hidden_of(context)->objects--;
}

bool device_has_version_2_1(cl_device_id device) {
    char version[VERSION_SIZE];
    return driver.clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL) == CL_SUCCESS &&
           strverscmp(version, "OpenCL 2.1") >= 0;
}

void *device_extension(cl_device_id device, const char *name) {
    cl_platform_id platform = NULL;
    driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    return driver.clGetExtensionFunctionAddressForPlatform(platform, name);
}

/* Intel's runtime makes no kernel from a program that the application has released. */
cl_kernel hidden_kernel_like(const struct kernel *kernel, cl_device_id device) {
    cl_program program = NULL;
    driver.clGetKernelInfo(kernel->handle, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    cl_kernel made = program ? driver.clCreateKernel(program, kernel->symbol, NULL) : NULL;
    return made || !device_has_version_2_1(device) ? made : driver.clCloneKernel(kernel->handle, NULL);
}

static struct own_queue *add_queue(struct context *context, cl_device_id device) {
    struct own_queue *queue = calloc(1, sizeof *queue);
    if (queue) queue->handle = counted(context, driver.clCreateCommandQueue(context->handle, device, 0, NULL));
    if (!queue || !queue->handle) {
        free(queue);
        return NULL;
    }
    queue->device = device;
    LL_PREPEND(hidden_of(context)->queues, queue);
    return queue;
}

cl_command_queue hidden_queue(struct context *context, cl_device_id device) {
    struct own_queue *queue = NULL;
    struct hidden *hidden = hidden_of(context);
    lock_take(&hidden->lock);
    LL_SEARCH_SCALAR(hidden->queues, queue, device, device);
    if (!queue) queue = add_queue(context, device);
    lock_drop(&hidden->lock);
    return queue ? queue->handle : NULL;
}

/* PoCL's buffers each hold the event of the last command that used them, and an event holds its queue. So each is given
 * a later command, on clsan's own queue. */
void hidden_let_go_of(cl_command_queue handle) {
    static char sink;
    struct queue *queue = event_any_open() ? NULL : queue_find(handle);
    if (!queue) return;
    struct hidden *hidden = hidden_of(queue->context);
    cl_command_queue own = hidden->objects ? hidden_queue(queue->context, queue->device) : NULL;
    lock_take(&hidden->lock);
    for (const struct own_buffer *buffer = hidden->buffers; own && buffer; buffer = buffer->hh.next)
        driver.clEnqueueReadBuffer(own, buffer->handle, CL_FALSE, 0, 1, &sink, 0, NULL, NULL);
    lock_drop(&hidden->lock);
    if (own) driver.clFlush(own);
    record_release(queue);
}

static cl_uint reference_count(const struct context *context) {
    cl_uint count = 0;
    driver.clGetContextInfo(context->handle, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

cl_uint hidden_references(struct context *context) {
    cl_uint objects = hidden_of(context)->objects;
    if (!objects) return 0;
    cl_uint before = reference_count(context);
    cl_mem probe = hidden_buffer(context, CL_MEM_READ_WRITE, 1, NULL);
    bool objects_count = reference_count(context) > before;
    hidden_release_buffer(context, probe);
    return objects_count ? objects : 0;
}
