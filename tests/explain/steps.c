/* A correct program of six launches, whose runs can be made to differ.
 *
 *     steps OPTIONS [FACTOR [svm|list]]
 *
 * Each of three rounds launches `scale` and then `count`. With `svm` the data is in shared virtual memory. With `list`
 * there is one launch, which follows pointers from one allocation to another, and stores to element FACTOR there. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 16 };

static const char *source = "kernel void scale(global float *values, float factor, int round) {\n"
                            "    int i = get_global_id(0);\n"
                            "    values[i] = values[i] * factor + (round == 1 && i >= 5 && i < 8 ? DRIFT : 0);\n"
                            "}\n"
                            "kernel void count(global const float *values, global int *counts) {\n"
                            "    int i = get_global_id(0);\n"
                            "    if (i < 8) counts[i] = values[i] > 100;\n"
                            "}\n"
                            "struct node { global struct node *next; global int *items; };\n"
                            "kernel void follow(global struct node *list, int at) {\n"
                            "    list->next->items[at] = list->next->items[0] + DRIFT;\n"
                            "    list->items = list->next->items + 1;\n"
                            "}\n";

static cl_context context;
static cl_command_queue queue;

static void *share(const void *data, size_t size) {
    void *allocation = clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
    if (data) clEnqueueSVMMemcpy(queue, CL_TRUE, allocation, data, size, 0, NULL, NULL);
    return allocation;
}

static void follow(cl_kernel kernel, int at) {
    void *items = share((int[]){40, 41, 42, 43}, 4 * sizeof(int)), **list = share(NULL, 4 * sizeof(void *));
    void *nodes[] = {list + 2, NULL, NULL, items};
    int results[4];
    clEnqueueSVMMemcpy(queue, CL_TRUE, list, nodes, sizeof nodes, 0, NULL, NULL);
    clSetKernelArgSVMPointer(kernel, 0, list);
    clSetKernelArg(kernel, 1, sizeof at, &at);
    clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof items, &items);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL);
    clEnqueueSVMMemcpy(queue, CL_TRUE, results, items, sizeof results, 0, NULL, NULL);
    printf("%d %d %d %d\n", results[0], results[1], results[2], results[3]);
}

static void iterate(cl_program program, float factor, int is_shared) {
    float start[COUNT];
    for (int i = 0; i < COUNT; i++) start[i] = (float)i;
    cl_kernel scale = clCreateKernel(program, "scale", NULL), count = clCreateKernel(program, "count", NULL);
    void *shared = is_shared ? share(start, sizeof start) : NULL;
    cl_mem values = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof start, start, NULL);
    /* Half of it is never written by a kernel, and differs from run to run. */
    int litter[COUNT] = {[COUNT - 1] = (int)(size_t)&litter};
    cl_mem counts = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof litter, litter, NULL);
    clSetKernelArg(scale, 1, sizeof factor, &factor);
    clSetKernelArg(count, 1, sizeof(cl_mem), &counts);
    for (int launch = 0; launch < 6; launch++) {
        cl_kernel kernel = launch % 2 ? count : scale;
        if (shared) clSetKernelArgSVMPointer(kernel, 0, shared);
        else clSetKernelArg(kernel, 0, sizeof(cl_mem), &values);
        clSetKernelArg(scale, 2, sizeof(int), &(int){launch / 2});
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){COUNT}, (size_t[]){4}, 0, NULL, NULL);
    }
}

int main(int count, char **args) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (count < 2 || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 2;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, args[1], NULL, NULL)) return 2;
    float factor = count > 2 ? strtof(args[2], NULL) : 2;
    if (count > 3 && !strcmp(args[3], "list")) follow(clCreateKernel(program, "follow", NULL), (int)factor);
    else iterate(program, factor, count > 3);
    return clFinish(queue);
}
