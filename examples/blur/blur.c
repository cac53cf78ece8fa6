/* An ordinary OpenCL program, which knows nothing of clsan. It runs the kernel in the file that it is given. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1024, GROUP_SIZE = 64, SOURCE_LIMIT = 4096 };

static void check(cl_int error, const char *call) {
    if (error == CL_SUCCESS) return;
    fprintf(stderr, "blur: %s failed with error %d\n", call, error);
    exit(EXIT_FAILURE);
}

static cl_kernel load_kernel(cl_context context, const char *path) {
    static char text[SOURCE_LIMIT];
    FILE *file = fopen(path, "r");
    if (!file || !fread(text, 1, sizeof text - 1, file)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    cl_int error;
    const char *source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(error, "clCreateProgramWithSource");
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "blur", &error);
    check(error, "clCreateKernel");
    clReleaseProgram(program);
    return kernel;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: blur KERNEL.cl\n", stderr);
        return EXIT_FAILURE;
    }
    cl_int error;
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    check(error, "clCreateCommandQueue");
    cl_kernel kernel = load_kernel(context, argv[1]);

    float values[COUNT];
    for (int i = 0; i < COUNT; i++) values[i] = (float)i;
    cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof values, values, &error);
    check(error, "clCreateBuffer");
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof values, NULL, &error);
    check(error, "clCreateBuffer");
    check(clSetKernelArg(kernel, 0, sizeof in, &in), "clSetKernelArg");
    check(clSetKernelArg(kernel, 1, sizeof out, &out), "clSetKernelArg");
    size_t global = COUNT, local = GROUP_SIZE;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL), "clEnqueueReadBuffer");
    printf("blurred %d values\n", COUNT);

    clReleaseMemObject(in);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
