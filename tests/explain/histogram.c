/* An application as people write them: a kernel in a string, helpers in a header, and wrappers around OpenCL's calls.
 * Each of its ten launches overruns `bins` 30 times.
 *
 *     histogram [abort|crash]    ends in that way after the first launch, without a wait
 *     histogram reuse            writes each launch's data into one buffer
 *     histogram gate             makes each launch wait for a user event that is set afterwards */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 960, BINS = 31, LAUNCHES = 10 };

static const char *source = "#include \"histogram.cl\"\n"
                            "\n"
                            "kernel void histogram(global const int *data, global int *bins, int count) {\n"
                            "    int i = get_global_id(0);\n"
                            "    if (i >= count) return;\n"
                            "    int value = data[i];\n"
                            "    bump(bins, 0);\n"
                            "    bump(bins, value & 15);\n"
                            "    bump(bins,   value / WIDTH); // the faulty call\n"
                            "    bump(bins, value % 7);\n"
                            "    bump(bins, 30);\n"
                            "}\n";

static cl_context context;
static cl_command_queue queue;
static cl_mem reused;

static cl_mem make_buffer(void *data, size_t size) {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, NULL);
}

static inline __attribute__((always_inline)) void launch(cl_kernel kernel, cl_event gate) {
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1024}, (size_t[]){64}, !!gate, gate ? &gate : NULL, NULL);
}

static void step(cl_kernel kernel, cl_mem bins, int number, cl_event gate) {
    int values[COUNT];
    for (int i = 0; i < COUNT; i++) values[i] = i % 32 * 16 + number;
    cl_mem data = reused ? reused : make_buffer(values, sizeof values);
    static int kept[LAUNCHES][COUNT];
    memcpy(kept[number], values, sizeof values);
    if (reused) clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, sizeof values, kept[number], 0, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &data);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &bins);
    clSetKernelArg(kernel, 2, sizeof(int), &(int){COUNT});
    launch(kernel, gate); // step launches
    if (!reused) clReleaseMemObject(data);
    printf("launch %d returned\n", number);
    fflush(stdout);
}

int main(int count, char **args) {
    const char *mode = count > 1 ? args[1] : "";
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 2;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "-I " HEADERS, NULL, NULL)) return 2;
    cl_kernel kernel = clCreateKernel(program, "histogram", NULL);
    cl_mem bins = make_buffer((int[BINS]){0}, BINS * sizeof(int)); // main makes the bins
    if (!strcmp(mode, "reuse")) reused = clCreateBuffer(context, CL_MEM_READ_ONLY, COUNT * sizeof(int), NULL, NULL);
    cl_event gate = strcmp(mode, "gate") ? NULL : clCreateUserEvent(context, NULL);
    for (int i = 0; i < (gate ? 2 : LAUNCHES); i++) {
        step(kernel, bins, i, gate); // main steps
        if (!strcmp(mode, "abort")) abort();
        if (!strcmp(mode, "crash")) raise(SIGSEGV);
    }
    if (gate) clSetUserEventStatus(gate, CL_COMPLETE);
    return clFinish(queue);
}
