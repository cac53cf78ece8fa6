/* An ordinary OpenCL application that runs the jobs of its standard input, each from NAME.cl in the current folder.
 * For each it prints "result NAME" and every buffer's bytes, or "unbuilt NAME". Jobs in a row that have one name share
 * a kernel. CASE_PLATFORM picks the platform by part of its name. With --only-build it launches nothing.
 */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "job.h"

enum { SECONDS_A_JOB = 30, MAX_SOURCE = 1 << 20 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void check(cl_int error, const char *call) {
    if (error == CL_SUCCESS) return;
    fprintf(stderr, "error %d from ", error);
    die(call);
}

static void pick_device(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    const char *wanted = getenv("CASE_PLATFORM");
    check(clGetPlatformIDs(16, platforms, &count), "clGetPlatformIDs");
    for (cl_uint i = 0; i < count; i++) {
        char name[256];
        check(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL), "clGetPlatformInfo");
        if ((!wanted || strstr(name, wanted)) && !clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL))
            return;
    }
    die("no device");
}

static cl_kernel build(const Job *job) {
    static char text[MAX_SOURCE];
    bool is_module = getenv("CASE_SPIRV");
    snprintf(text, sizeof text, "%s.%s", job->name, is_module ? "spv" : "cl");
    FILE *file = fopen(text, "rb");
    if (!file && is_module) return NULL;
    if (!file) die("a job has no source");
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    cl_int error;
    const char *source = text;
    cl_program program = is_module ? clCreateProgramWithIL(context, text, length, &error)
                                   : clCreateProgramWithSource(context, 1, &source, &length, &error);
    check(error, "making a program");
    cl_kernel kernel = NULL;
    if (clBuildProgram(program, 1, &device, job->options, NULL, NULL) == CL_SUCCESS)
        kernel = clCreateKernel(program, job->kernel, NULL);
    clReleaseProgram(program);
    return kernel;
}

static cl_mem make_buffer(const Argument *argument, const cl_mem *earlier) {
    cl_int error = CL_SUCCESS;
    cl_mem buffer = NULL;
    if (argument->sort == ARGUMENT_BUFFER) {
        cl_mem_flags flags = argument->flags | (argument->bytes ? CL_MEM_COPY_HOST_PTR : 0);
        buffer = clCreateBuffer(context, flags, argument->size, argument->bytes, &error);
    } else if (argument->sort == ARGUMENT_IMAGE) {
        cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                               .image_width = IMAGE_WIDTH,
                               .image_height = argument->size / PIXEL_SIZE / IMAGE_WIDTH};
        buffer = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32}, &shape,
                               argument->bytes, &error);
    } else if (argument->sort == ARGUMENT_SUB) {
        cl_buffer_region region = {argument->origin, argument->size};
        buffer = clCreateSubBuffer(earlier[argument->parent], 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    } else if (argument->sort == ARGUMENT_SAME) {
        buffer = earlier[argument->parent];
        error = clRetainMemObject(buffer);
    }
    check(error, "making a buffer");
    return buffer;
}

static void print_buffer(cl_mem buffer, const Argument *argument) {
    size_t size = argument->size, extent[] = {IMAGE_WIDTH, size / PIXEL_SIZE / IMAGE_WIDTH, 1};
    unsigned char *bytes = allocate(size);
    check(argument->sort == ARGUMENT_IMAGE
              ? clEnqueueReadImage(queue, buffer, CL_TRUE, (size_t[3]){0}, extent, 0, 0, bytes, 0, NULL, NULL)
              : clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL),
          "reading a result");
    putchar(' ');
    print_hex(bytes, size);
    free(bytes);
}

static void launch(cl_kernel kernel, const Job *job) {
    cl_mem buffers[MAX_ARGUMENTS] = {0};
    for (cl_uint i = 0; i < job->count; i++) {
        const Argument *argument = &job->arguments[i];
        buffers[i] = make_buffer(argument, buffers);
        check(buffers[i] ? clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i])
                         : clSetKernelArg(kernel, i, argument->size, argument->bytes),
              "clSetKernelArg");
    }
    check(clEnqueueNDRangeKernel(queue, kernel, (cl_uint)job->dimensions, job->offset, job->global,
                                 job->local[0] ? job->local : NULL, 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    check(clFinish(queue), "clFinish");
    printf("result %s", job->name);
    for (size_t i = 0; i < job->count; i++)
        if (job->arguments[i].sort == ARGUMENT_BUFFER || job->arguments[i].sort == ARGUMENT_IMAGE)
            print_buffer(buffers[i], &job->arguments[i]);
    for (size_t i = job->count; i--;)
        if (buffers[i]) clReleaseMemObject(buffers[i]);
    puts(" end");
}

int main(int argc, char **argv) {
    bool only_builds = argc > 1 && !strcmp(argv[1], "--only-build");
    cl_int error;
    pick_device();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &error);
    check(error, "clCreateCommandQueue");
    static Job job;
    char built[sizeof job.name] = "";
    cl_kernel kernel = NULL;
    const char *limit = getenv("CASE_SECONDS");
    while (job_read(&job)) {
        alarm(limit ? (unsigned)strtoul(limit, NULL, 10) : SECONDS_A_JOB);
        if (strcmp(built, job.name) != 0) {
            if (kernel) clReleaseKernel(kernel);
            kernel = build(&job);
            memcpy(built, job.name, sizeof built);
        }
        if (!kernel) printf("unbuilt %s end\n", job.name);
        else if (!only_builds) launch(kernel, &job);
        fflush(stdout);
    }
    if (kernel) clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
