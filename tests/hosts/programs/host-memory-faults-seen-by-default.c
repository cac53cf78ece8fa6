/* What needs no trap: a frame that has gone, a changed block under a buffer, and a read past the end of a frame. */
//! clsan
#include "host.h"

static cl_mem buffer;

static void upload(void) {
    int values[64] = {1};
    clEnqueueWriteBuffer(queue, buffer, FIXED, 0, sizeof values, values, 0, NULL, NULL); // expect: host-race "a function that returned"
}

static void download(void) {
    int values[16];
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, FIXED ? sizeof values : 4096, values, 0, NULL, NULL); // expect: host-race "writes 4096 bytes of host memory, but the local variable has at most"
}

static cl_mem wrap(void) {
    static int lasting[64];
    int local[64] = {0};
    return clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof local, FIXED ? lasting : local, NULL);
}

int main(void) {
    static int under[256];
    size_t half = 128;
    start();
    buffer = buffer_of(NULL, 4096);
    upload();
    clFinish(queue);
    download();

    cl_kernel kernel = kernel_from("kernel void copy(global const int *in, global int *out) { out[get_global_id(0)] = in[get_global_id(0)]; }", "copy");
    cl_mem wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof under, under, NULL), gone = wrap();
    clSetKernelArg(kernel, 0, sizeof wrapped, &wrapped);
    clSetKernelArg(kernel, 1, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &half, NULL, 0, NULL, NULL); // expect: host-race "the memory under a buffer"
    under[FIXED ? 200 : 100] = 1;
    clFinish(queue);
    clEnqueueCopyBuffer(queue, gone, buffer, 0, 0, 4, 0, NULL, NULL); // expect: host-race "was in a function that has returned"
    clReleaseMemObject(wrapped), clReleaseMemObject(gone);
    return finish(1, kernel, buffer);
}
