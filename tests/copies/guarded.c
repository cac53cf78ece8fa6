/* Programs that would notice shadow copies which were made or written back carelessly. With no rewriter to
 * hand, each of their launches falls back on guard bands. */
#include "tests/host/scene.h"

#include <unistd.h>

static const char source[] =
    "kernel void add(global uchar *out, global const uchar *in, int from, int stride, int rounds) {\n"
    "    size_t i = from + stride * get_global_id(0);\n"
    "    volatile int spent = 0;\n"
    "    while (spent < rounds) spent++;\n"
    "    out[i] += in[i] + 1;\n"
    "}\n";

enum { SIZE = 1001, SLOW = 200000, HEAD_START_MICROSECONDS = 20000 };

struct addition {
    cl_command_queue queue;
    cl_mem out, in;
    cl_int from, stride, rounds;
    size_t items;
    cl_event after, *done;
};

static cl_kernel make_add(const struct scene *scene) {
    cl_program program = make_program(scene, source);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    OK(clReleaseProgram(program));
    return kernel;
}

static void add(cl_kernel kernel, struct addition call) {
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &call.out));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &call.in));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_int), &call.from));
    OK(clSetKernelArg(kernel, 3, sizeof(cl_int), &call.stride));
    OK(clSetKernelArg(kernel, 4, sizeof(cl_int), &call.rounds));
    OK(clEnqueueNDRangeKernel(call.queue, kernel, 1, NULL, &call.items, NULL, call.after != NULL,
                              call.after ? &call.after : NULL, call.done));
}

static cl_mem zeros(const struct scene *scene) {
    static char none[SIZE];
    return clCreateBuffer(scene->context, CL_MEM_COPY_HOST_PTR, SIZE, none, NULL);
}

/* Checks the first half and the rest. */
static void expect_halves(const struct scene *scene, cl_mem buffer, int first, int rest) {
    unsigned char bytes[SIZE];
    OK(clEnqueueReadBuffer(scene->queue, buffer, CL_TRUE, 0, SIZE, bytes, 0, NULL, NULL));
    for (int i = 0; i < SIZE; i++) CHECK(bytes[i] == (i < SIZE / 2 ? first : rest));
}

/* The second queue is made "before" the slow launch, or during it. */
SCENARIO(other_half_is_written_meanwhile) {
    struct scene scene = scene_open(0, 0);
    cl_command_queue other = argument ? clCreateCommandQueue(scene.context, scene.device, 0, NULL) : NULL;
    cl_mem out = zeros(&scene), in = zeros(&scene);
    cl_kernel kernel = make_add(&scene);
    add(kernel, (struct addition){scene.queue, out, in, 0, 1, 0, SIZE / 2, NULL, NULL});
    OK(clFinish(scene.queue));
    add(kernel, (struct addition){scene.queue, out, in, 0, 1, SLOW, SIZE / 2, NULL, NULL});
    OK(clFlush(scene.queue));
    usleep(HEAD_START_MICROSECONDS);
    if (!other) other = clCreateCommandQueue(scene.context, scene.device, 0, NULL);
    unsigned char sevens[SIZE - SIZE / 2];
    memset(sevens, 7, sizeof sevens);
    OK(clEnqueueWriteBuffer(other, out, CL_TRUE, SIZE / 2, sizeof sevens, sevens, 0, NULL, NULL));
    OK(clFinish(other));
    expect_halves(&scene, out, 2, 7);
}

SCENARIO(alternate_bytes_behind_a_user_event) {
    struct scene scene = scene_open(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = make_add(&scene);
    cl_mem out = zeros(&scene), in = zeros(&scene);
    cl_event gate = clCreateUserEvent(scene.context, NULL), even = NULL, odd = NULL;
    add(kernel, (struct addition){scene.queue, out, in, 0, 2, 0, SIZE / 2 + 1, gate, &even});
    add(kernel, (struct addition){scene.queue, out, in, 1, 2, 0, SIZE / 2, NULL, &odd});
    OK(clWaitForEvents(1, &odd));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &even));
    expect_halves(&scene, out, 1, 1);
    cl_command_type type = 0;
    OK(clGetEventInfo(even, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    CHECK(type == CL_COMMAND_NDRANGE_KERNEL);
}

SCENARIO(host_memory_at_an_odd_address) {
    struct scene scene = scene_open(0, 0);
    static _Alignas(64) unsigned char memory[SIZE + 2];
    cl_mem out = clCreateBuffer(scene.context, CL_MEM_USE_HOST_PTR, SIZE, memory + 1, NULL);
    add(make_add(&scene), (struct addition){scene.queue, out, zeros(&scene), 0, 1, 0, SIZE, NULL, NULL});
    CHECK(clEnqueueMapBuffer(scene.queue, out, CL_TRUE, CL_MAP_READ, 0, SIZE, 0, NULL, NULL, NULL) == memory + 1);
    for (int i = 0; i < SIZE + 2; i++) CHECK(memory[i] == (i > 0 && i <= SIZE));
}

SCENARIO(many_launches_without_a_wait) {
    struct scene scene = scene_open(0, 0);
    cl_kernel kernel = make_add(&scene);
    cl_mem out = zeros(&scene), in = zeros(&scene);
    for (int i = 0; i < 200; i++) add(kernel, (struct addition){scene.queue, out, in, 0, 1, 0, SIZE / 2, NULL, NULL});
    expect_halves(&scene, out, 200, 0);
}

/* Bytes 128..383 are written from bytes 0..255, which overlap them. An "overrun" goes one byte further. */
SCENARIO(overlapping_sub_buffers) {
    struct scene scene = scene_open(0, 0);
    cl_mem all = zeros(&scene), parts[2];
    for (size_t i = 0; i < 2; i++)
        parts[i] = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128 * i, 256}, NULL);
    cl_kernel kernel = make_add(&scene);
    add(kernel, (struct addition){scene.queue, parts[1], parts[0], 0, 1, 0, 1, NULL, NULL});
    add(kernel, (struct addition){scene.queue, parts[1], parts[0], 128, 128, 0, argument ? 2 : 1, NULL, NULL});
    unsigned char bytes[SIZE];
    OK(clEnqueueReadBuffer(scene.queue, all, CL_TRUE, 0, SIZE, bytes, 0, NULL, NULL));
    for (int i = 0; i < SIZE; i++) CHECK(bytes[i] == (i == 128 ? 1 : i == 256 ? 2 : 0));
}

/* The kernel gets the second half of an allocation, SVM or USM, and with "over" in the way runs two bytes past it. */
SCENARIO(allocations) {
    struct scene scene = scene_open(0, 0);
    cl_kernel kernel = make_add(&scene);
    clSharedMemAllocINTEL_fn allocate =
        clGetExtensionFunctionAddressForPlatform(scene.platform, "clSharedMemAllocINTEL");
    clGetMemAllocInfoINTEL_fn ask = clGetExtensionFunctionAddressForPlatform(scene.platform, "clGetMemAllocInfoINTEL");
    bool is_usm = strstr(argument, "usm");
    char *bytes =
        is_usm ? allocate(scene.context, scene.device, NULL, 100, 0, NULL) : clSVMAlloc(scene.context, 0, 100, 0);
    size_t size = 100, items = strstr(argument, "over") ? 52 : 50;
    if (is_usm) OK(ask(scene.context, bytes, CL_MEM_ALLOC_SIZE_INTEL, sizeof size, &size, NULL));
    CHECK(size == 100);
    cl_mem in = zeros(&scene);
    OK(clEnqueueSVMMemFill(scene.queue, bytes, &(char){6}, 1, size, 0, NULL, NULL));
    OK(clSetKernelArgSVMPointer(kernel, 0, bytes + 50));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &in));
    for (cl_uint i = 2; i < 5; i++) OK(clSetKernelArg(kernel, i, sizeof(cl_int), &(cl_int){i == 3}));
    OK(clEnqueueNDRangeKernel(scene.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    char found[2];
    OK(clEnqueueSVMMemcpy(scene.queue, CL_TRUE, found, bytes + 49, sizeof found, 0, NULL, NULL));
    CHECK(found[0] == 6 && found[1] == 7);
    OK(clReleaseMemObject(in));
    OK(clReleaseKernel(kernel));
    scene_close(&scene);
}
