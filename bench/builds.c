/* Builds the source file that it is given, launches each of its kernels once, and prints a sum of their results. Each
 * kernel takes a table of indices into that table, and a buffer for its results. bench/builds runs it. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 256, GROUP = 64, MOST_KERNELS = 4096 };

static void must(cl_int status) {
    if (status != CL_SUCCESS) exit(2);
}

static cl_uint run(cl_command_queue queue, cl_kernel kernel, cl_mem in, cl_mem out) {
    cl_uint results[ITEMS], sum = 0;
    must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
    must(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP}, 0, NULL, NULL));
    must(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL));
    for (size_t i = 0; i < ITEMS; i++) sum = sum * 31 + results[i];
    return sum;
}

int main(int count, char **words) {
    char *source = NULL;
    FILE *file = count == 2 ? fopen(words[1], "re") : NULL;
    if (!file) return 1;
    ssize_t length = getdelim(&source, &(size_t){0}, '\0', file);
    must(fclose(file) || length < 0);

    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    must(clGetPlatformIDs(1, &platform, NULL));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, NULL);
    free(source);
    must(clBuildProgram(program, 0, NULL, "", NULL, NULL));

    static cl_kernel kernels[MOST_KERNELS];
    cl_uint table[ITEMS], kernel_count = 0, sum = 0;
    for (cl_uint i = 0; i < ITEMS; i++) table[i] = (i * 77 + 5) % ITEMS;
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof table, table, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof table, table, NULL);
    must(clCreateKernelsInProgram(program, MOST_KERNELS, kernels, &kernel_count));
    for (cl_uint i = 0; i < kernel_count; i++) sum += run(queue, kernels[i], in, out);
    printf("%u\n", sum);
    return 0;
}
