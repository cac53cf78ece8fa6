/* Scenarios: the ways to fill a buffer, and memory that is no buffer. */
#include "tests/host/scene.h"

static const char copy_source[] = "kernel void step_up(global int *out, global const int *in) {\n"
                                  "    out[get_global_id(0)] = in[get_global_id(0)] + 1;\n"
                                  "}\n";

enum { ROW = 10 * sizeof(cl_int), ROWS = BYTES / ROW };

static void fill_by_map(const struct scene *scene, cl_mem target, size_t size) {
    void *mapped = clEnqueueMapBuffer(scene->queue, target, CL_TRUE, CL_MAP_WRITE, 0, size, 0, NULL, NULL, NULL);
    CHECK(mapped);
    memset(mapped, 0, size);
    OK(clEnqueueUnmapMemObject(scene->queue, target, mapped, 0, NULL, NULL));
}

static void fill_by_copy(const struct scene *scene, cl_mem target, size_t size) {
    cl_mem middle = clCreateBuffer(scene->context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    OK(clEnqueueCopyBuffer(scene->queue, scene->in, middle, 0, 0, size, 0, NULL, NULL));
    OK(clEnqueueCopyBuffer(scene->queue, middle, target, 0, 0, BYTES, 0, NULL, NULL));
    OK(clReleaseMemObject(middle));
}

static void fill_by_sub_buffer(const struct scene *scene, cl_mem target, size_t size) {
    cl_mem part = clCreateSubBuffer(target, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, size}, NULL);
    OK(clEnqueueCopyBuffer(scene->queue, scene->in, part, 0, 0, size, 0, NULL, NULL));
    OK(clFinish(scene->queue));
    OK(clReleaseMemObject(part));
}

/* The left half of each row, and then the right. */
static void fill_by_rectangles(const struct scene *scene, cl_mem target, size_t size) {
    static const cl_int zeros[ITEMS];
    size_t corner[3] = {0}, middle[3] = {ROW / 2}, left[] = {ROW / 2, ROWS, 1};
    size_t right[] = {ROW / 2 - (BYTES - size), ROWS, 1};
    OK(clEnqueueWriteBufferRect(scene->queue, target, CL_TRUE, corner, corner, left, ROW, 0, 0, 0, zeros, 0, NULL,
                                NULL));
    OK(clEnqueueCopyBufferRect(scene->queue, scene->in, target, corner, middle, right, 0, 0, ROW, 0, 0, NULL, NULL));
}

static void fill_and_read(const char *way, size_t size) {
    static const cl_int zeros[ITEMS];
    struct scene scene = scene_open(0, 0);
    cl_mem target = clCreateBuffer(scene.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    if (!strcmp(way, "write")) OK(clEnqueueWriteBuffer(scene.queue, target, CL_TRUE, 0, size, zeros, 0, NULL, NULL));
    if (!strcmp(way, "fill")) OK(clEnqueueFillBuffer(scene.queue, target, zeros, 1, 0, size, 0, NULL, NULL));
    if (!strcmp(way, "map")) fill_by_map(&scene, target, size);
    if (!strcmp(way, "copy")) fill_by_copy(&scene, target, size);
    if (!strcmp(way, "sub-buffer")) fill_by_sub_buffer(&scene, target, size);
    if (!strcmp(way, "rectangles")) fill_by_rectangles(&scene, target, size);

    cl_program program = make_program(&scene, copy_source);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(&scene, program);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &target));
    launch(&scene, kernel, NULL, NULL);
    OK(clReleaseMemObject(target));
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    scene_close(&scene);
}

SCENARIO(filled) { fill_and_read(argument, BYTES); }
SCENARIO(nearly_filled) { fill_and_read(argument, BYTES - sizeof(cl_int)); }

/* `in` points into the middle of an allocation, and ends where that does. */
SCENARIO(svm_middle) {
    struct scene scene = scene_open(0, 0);
    cl_int *block = clSVMAlloc(scene.context, CL_MEM_READ_WRITE, (size_t)2 * BYTES, 0);
    OK(clEnqueueSVMMap(scene.queue, CL_TRUE, CL_MAP_WRITE, block, (size_t)2 * BYTES, 0, NULL, NULL));
    for (int i = 0; i < ITEMS; i++) block[ITEMS + i] = i;
    OK(clEnqueueSVMUnmap(scene.queue, block, 0, NULL, NULL));
    cl_kernel kernel = make_step(&scene);
    OK(clSetKernelArgSVMPointer(kernel, 1, block + ITEMS));
    run_step(&scene, kernel, 1);
    clSVMFree(scene.context, block);
    scene_close(&scene);
}

SCENARIO(svm_stored_pointer) {
    struct scene scene = scene_open(0, 0);
    cl_int numbers[ITEMS], *block = clSVMAlloc(scene.context, CL_MEM_READ_WRITE, BYTES, 0);
    void *holder = clSVMAlloc(scene.context, CL_MEM_READ_WRITE, sizeof block, 0);
    for (int i = 0; i < ITEMS; i++) numbers[i] = i;
    OK(clEnqueueSVMMemcpy(scene.queue, CL_TRUE, block, numbers, BYTES, 0, NULL, NULL));
    OK(clEnqueueSVMMemcpy(scene.queue, CL_TRUE, holder, &block, sizeof block, 0, NULL, NULL));
    cl_program program = make_program(&scene, "kernel void step_up(global int *out, global const ulong *holder) {\n"
                                              "    global const int *in = (global const int *)*holder;\n"
                                              "    size_t i = get_global_id(0);\n"
                                              "    out[i] = in[i + 1] == in[i] && i == 0 ? -1 : in[i] + 1;\n"
                                              "}\n");
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(&scene, program);
    OK(clSetKernelArgSVMPointer(kernel, 1, holder));
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof block, &block));
    run_step(&scene, kernel, 1);
    clSVMFree(scene.context, holder);
    clSVMFree(scene.context, block);
    OK(clReleaseProgram(program));
    scene_close(&scene);
}

#define EXTENSION(scene, name) ((name##_fn)clGetExtensionFunctionAddressForPlatform((scene).platform, #name))

SCENARIO(usm) {
    struct scene scene = scene_open(0, 0);
    cl_int numbers[ITEMS], status = CL_INVALID_VALUE;
    void *block = EXTENSION(scene, clDeviceMemAllocINTEL)(scene.context, scene.device, NULL, BYTES, 0, &status);
    OK(status);
    for (int i = 0; i < ITEMS; i++) numbers[i] = i;
    OK(EXTENSION(scene, clEnqueueMemcpyINTEL)(scene.queue, CL_TRUE, block, numbers, BYTES, 0, NULL, NULL));
    cl_kernel kernel = make_step(&scene);
    OK(EXTENSION(scene, clSetKernelArgMemPointerINTEL)(kernel, 1, block));
    printf("%d\n", EXTENSION(scene, clSetKernelArgMemPointerINTEL)(kernel, 2, block));
    run_step(&scene, kernel, 1);
    OK(EXTENSION(scene, clMemBlockingFreeINTEL)(scene.context, block));
    scene_close(&scene);
}

/* Of cl_ext_buffer_device_address, which clsan does not follow. The argument that it last saw set is the wrong one.
 * With an argument, the program has a variable, and a checked launch comes first. */
SCENARIO(unknown_setter) {
    enum { HAS_DEVICE_ADDRESS = 0x5000, DEVICE_ADDRESS = 0x5001 };
    typedef cl_int (*clSetKernelArgDevicePointerEXT_fn)(cl_kernel, cl_uint, cl_ulong);
    struct scene scene = scene_open(0, 0);
    cl_mem_properties properties[] = {HAS_DEVICE_ADDRESS, CL_TRUE, 0};
    cl_mem buffer = clCreateBufferWithProperties(scene.context, properties, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    OK(clEnqueueCopyBuffer(scene.queue, scene.in, buffer, 0, 0, BYTES, 0, NULL, NULL));
    cl_ulong address = 0;
    OK(clGetMemObjectInfo(buffer, DEVICE_ADDRESS, sizeof address, &address, NULL));
    if (argument) step_with_variable();
    cl_kernel kernel = make_step(&scene);
    if (argument) launch(&scene, kernel, NULL, NULL);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &scene.out));
    OK(EXTENSION(scene, clSetKernelArgDevicePointerEXT)(kernel, 1, address));
    run_step(&scene, kernel, 1);
    OK(clReleaseMemObject(buffer));
    scene_close(&scene);
}

/* The free waits for the host. The launch comes before it, or with an argument after it. */
SCENARIO(svm_freed_later) {
    struct scene scene = scene_open(0, 0);
    cl_command_queue other = clCreateCommandQueue(scene.context, scene.device, 0, NULL);
    void *block = clSVMAlloc(scene.context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_kernel kernel = make_step(&scene);
    OK(clSetKernelArgSVMPointer(kernel, 0, block));
    cl_event gate = clCreateUserEvent(scene.context, NULL);
    OK(clEnqueueSVMFree(other, 1, &block, NULL, NULL, 1, &gate, NULL));
    size_t size = ITEMS;
    printf("%d\n", clEnqueueNDRangeKernel(argument ? other : scene.queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
    OK(clFinish(scene.queue));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(other));
}

/* `out` is a buffer on the second half of an allocation, and `in` points as many ints into that as the argument says.
 */
SCENARIO(buffer_on_svm) {
    struct scene scene = scene_open(0, 0);
    cl_int *block = clSVMAlloc(scene.context, CL_MEM_READ_WRITE, (size_t)2 * BYTES, 0);
    cl_mem half = clCreateBuffer(scene.context, CL_MEM_USE_HOST_PTR, BYTES, block + ITEMS, NULL);
    cl_program program = make_program(&scene, copy_source);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(&scene, program);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &half));
    OK(clSetKernelArgSVMPointer(kernel, 1, block + strtol(argument, NULL, 10)));
    launch(&scene, kernel, NULL, NULL);
    OK(clEnqueueReadBuffer(scene.queue, half, CL_TRUE, 0, BYTES, block + ITEMS, 0, NULL, NULL));
    OK(clReleaseMemObject(half));
    clSVMFree(scene.context, block);
}

/* A kernel with no twin reaches its buffer by address as well. */
SCENARIO(device_address) {
    enum { HAS_DEVICE_ADDRESS = 0x5000, DEVICE_ADDRESS = 0x5001, USED_ADDRESSES = 0x5002 };
    struct scene scene = scene_open(0, 0);
    cl_mem_properties properties[] = {HAS_DEVICE_ADDRESS, CL_TRUE, 0};
    scene.out = clCreateBufferWithProperties(scene.context, properties, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    cl_ulong address = 0;
    OK(clGetMemObjectInfo(scene.out, DEVICE_ADDRESS, sizeof address, &address, NULL));
    cl_program program =
        make_program(&scene, "kernel void step_up(volatile global int *out, global int *in, ulong same) {\n"
                             "    int i = get_global_id(0);\n"
                             "    out[i] = in[i];\n"
                             "    ((volatile global int *)same)[i]++;\n"
                             "}\n");
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(&scene, program);
    OK(clSetKernelArg(kernel, 2, sizeof address, &address));
    OK(clSetKernelExecInfo(kernel, USED_ADDRESSES, sizeof address, &address));
    run_step(&scene, kernel, 1);
}

/* One kernel stores to a variable of the program, and another hands it out through memory from malloc. */
SCENARIO(variables_and_malloc) {
    struct scene scene = scene_open(0, 0);
    cl_program program = make_program(&scene, "global int kept;\n"
                                              "kernel void step_up(global int *out, global int *in) { kept = in[7]; }\n"
                                              "kernel void fetch(global int *out) { out[-1] = kept; }\n");
    OK(clBuildProgram(program, 0, NULL, "-cl-std=CL2.0", NULL, NULL));
    cl_kernel fetch = clCreateKernel(program, "fetch", NULL);
    cl_int *plain = calloc(2, sizeof *plain);
    OK(clSetKernelArgSVMPointer(fetch, 0, plain + 1));
    OK(clEnqueueTask(scene.queue, make_kernel(&scene, program), 0, NULL, NULL));
    OK(clEnqueueTask(scene.queue, fetch, 0, NULL, NULL));
    OK(clFinish(scene.queue));
    CHECK(plain[0] == 7);
    free(plain);
}

SCENARIO(sub_groups) {
    struct scene scene = scene_open(0, 0);
    cl_program program = make_program(&scene, "kernel void step_up(global int *out, global int *in) {\n"
                                              "    int i = get_global_id(0);\n"
                                              "    out[in[i]] = i + sub_group_reduce_max(1);\n"
                                              "}\n");
    OK(clBuildProgram(program, 0, NULL, "-cl-std=CL2.0", NULL, NULL));
    size_t size = ITEMS;
    OK(clEnqueueNDRangeKernel(scene.queue, make_kernel(&scene, program), 1, NULL, &size, &size, 0, NULL, NULL));
    expect_step(&scene, 1);
}

/* Two writes that nothing orders, to the same pixels of what may be two levels of a mipmap. */
SCENARIO(two_levels) {
    static const cl_int pixels[4 * 2 * 2 * 2];
    struct scene scene = scene_open(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 4, .image_height = 4, .image_depth = 4};
    cl_mem image = clCreateImage(scene.context, CL_MEM_READ_WRITE, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32}, &shape,
                                 NULL, NULL);
    for (size_t level = 0; level < 2; level++)
        OK(clEnqueueWriteImage(scene.queue, image, CL_FALSE, (size_t[]){0, 0, 0, level}, (size_t[]){2, 2, 2}, 0, 0,
                               pixels, 0, NULL, NULL));
    OK(clFinish(scene.queue));
}
