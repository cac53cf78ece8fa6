/* Scenarios: command buffers. The functions are declared here, because their types depend on the driver's version of
 * the extension and not on the headers'. */
#include "tests/host/scene.h"

typedef void *create_buffer(cl_uint, const cl_command_queue *, const cl_properties *, cl_int *);
typedef cl_int act_on_buffer(void *);
typedef cl_int enqueue_buffer(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *, cl_event *);
typedef cl_int record_kernel(void *, cl_command_queue, const cl_properties *, cl_kernel, cl_uint, const size_t *,
                             const size_t *, const size_t *, cl_uint, const cl_uint *, cl_uint *, void **);
typedef cl_int record_old_copy(void *, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint,
                               const cl_uint *, cl_uint *, void **);
typedef cl_int record_copy(void *, cl_command_queue, const cl_properties *, cl_mem, cl_mem, size_t, size_t, size_t,
                           cl_uint, const cl_uint *, cl_uint *, void **);
typedef cl_int update_commands(void *, cl_uint, const cl_uint *, const void **);

#define FUNCTION(type, name) ((type *)clGetExtensionFunctionAddressForPlatform(scene.platform, name))

enum { COMMAND_BUFFER_COMMAND = 0x12A8 };

static void play(struct scene scene, void *buffer) {
    cl_event event = NULL;
    cl_command_type type = 0;
    OK(FUNCTION(enqueue_buffer, "clEnqueueCommandBufferKHR")(0, NULL, buffer, 0, NULL, &event));
    OK(clWaitForEvents(1, &event));
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    /* PoCL 7 shows a marker. */
    CHECK(type == COMMAND_BUFFER_COMMAND || type == CL_COMMAND_MARKER);
    OK(clReleaseEvent(event));
    OK(clFinish(scene.queue));
}

/* Each play steps `in` up into `out` and copies it back. The argument is "old" for the form before 0.9.5. */
SCENARIO(command_buffer) {
    struct scene scene = scene_open(0, 0);
    void *buffer = FUNCTION(create_buffer, "clCreateCommandBufferKHR")(1, &scene.queue, NULL, NULL);
    cl_kernel kernel = make_step(&scene);
    size_t size = ITEMS;
    cl_uint point = 0;
    OK(FUNCTION(record_kernel, "clCommandNDRangeKernelKHR")(buffer, NULL, NULL, kernel, 1, NULL, &size, NULL, 0, NULL,
                                                            &point, NULL));
    if (argument)
        OK(FUNCTION(record_old_copy, "clCommandCopyBufferKHR")(buffer, NULL, scene.out, scene.in, 0, 0, BYTES, 1,
                                                               &point, NULL, NULL));
    else
        OK(FUNCTION(record_copy, "clCommandCopyBufferKHR")(buffer, NULL, NULL, scene.out, scene.in, 0, 0, BYTES, 1,
                                                           &point, NULL, NULL));
    printf("%d\n", FUNCTION(enqueue_buffer, "clEnqueueCommandBufferKHR")(0, NULL, buffer, 0, NULL, NULL));
    OK(FUNCTION(act_on_buffer, "clFinalizeCommandBufferKHR")(buffer));

    /* The command buffer keeps what it needs, on all drivers but Intel's. */
    OK(clReleaseKernel(kernel));
    if (argument) {
        OK(clReleaseMemObject(scene.in));
        scene.in = NULL;
    }
    play(scene, buffer);
    play(scene, buffer);
    expect_step(&scene, 2);
    OK(FUNCTION(act_on_buffer, "clReleaseCommandBufferKHR")(buffer));
    scene_close(&scene);
}

/* The recorded launch stops short of the overrun, until its size is changed. */
SCENARIO(mutable_command) {
    enum { FLAGS = 0x1293, MUTABLE = 2 };
    struct scene scene = scene_open(0, 0);
    cl_properties properties[] = {FLAGS, MUTABLE, 0};
    void *buffer = FUNCTION(create_buffer, "clCreateCommandBufferKHR")(1, &scene.queue, properties, NULL);
    cl_kernel kernel = make_step(&scene);
    size_t half = ITEMS / 2, whole = ITEMS, group = 2;
    struct {
        void *command;
        cl_uint counts[4];
        const void *lists[3];
        const size_t *offset, *global_size, *local_size;
    } change = {.global_size = &whole};
    OK(FUNCTION(record_kernel, "clCommandNDRangeKernelKHR")(buffer, NULL, NULL, kernel, 1, NULL, &half, &group, 0, NULL,
                                                            NULL, &change.command));
    OK(FUNCTION(act_on_buffer, "clFinalizeCommandBufferKHR")(buffer));
    play(scene, buffer);
    OK(FUNCTION(update_commands, "clUpdateMutableCommandsKHR")(buffer, 1, (cl_uint[]){0}, (const void *[]){&change}));
    play(scene, buffer);
    expect_step(&scene, 1);
    OK(FUNCTION(act_on_buffer, "clReleaseCommandBufferKHR")(buffer));
    OK(clReleaseKernel(kernel));
    scene_close(&scene);
}

/* Two launches write `out` on an out-of-order queue, while an earlier command waits for the host. The argument says
 * what orders the two: a "point", a "barrier" or "nothing". */
SCENARIO(loose_command_buffer) {
    typedef cl_int record_old_barrier(void *, cl_command_queue, cl_uint, const cl_uint *, cl_uint *, void **);
    struct scene scene = scene_open(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    void *buffer = FUNCTION(create_buffer, "clCreateCommandBufferKHR")(1, &scene.queue, NULL, NULL);
    record_kernel *record = FUNCTION(record_kernel, "clCommandNDRangeKernelKHR");
    cl_kernel kernel = make_step(&scene);
    size_t size = ITEMS;
    cl_uint point = 0, points = !strcmp(argument, "point");
    OK(record(buffer, NULL, NULL, kernel, 1, NULL, &size, NULL, 0, NULL, &point, NULL));
    if (!strcmp(argument, "barrier"))
        OK(FUNCTION(record_old_barrier, "clCommandBarrierWithWaitListKHR")(buffer, NULL, 0, NULL, NULL, NULL));
    OK(record(buffer, NULL, NULL, kernel, 1, NULL, &size, NULL, points, points ? &point : NULL, NULL, NULL));
    OK(FUNCTION(act_on_buffer, "clFinalizeCommandBufferKHR")(buffer));

    cl_mem other = clCreateBuffer(scene.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    cl_event gate = clCreateUserEvent(scene.context, NULL), done = NULL;
    OK(clEnqueueFillBuffer(scene.queue, other, &point, sizeof point, 0, BYTES, 1, &gate, NULL));
    OK(FUNCTION(enqueue_buffer, "clEnqueueCommandBufferKHR")(0, NULL, buffer, 0, NULL, &done));
    OK(clWaitForEvents(1, &done));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_step(&scene, 1);
    OK(FUNCTION(act_on_buffer, "clReleaseCommandBufferKHR")(buffer));
    scene_close(&scene);
}
