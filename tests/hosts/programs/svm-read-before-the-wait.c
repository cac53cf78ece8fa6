/* The host reads shared memory that a launch is still writing. It may read the part that the launch leaves alone,
 * and fill any part while a user event holds the launch back. */
#include "host.h"

void *clSVMAlloc(cl_context, cl_bitfield, size_t, cl_uint);
void clSVMFree(cl_context, void *);
cl_int clSetKernelArgSVMPointer(cl_kernel, cl_uint, const void *);

int main(void) {
    const cl_bitfield fine_grained = 1 << 10;
    size_t count = 16;
    start();
    cl_kernel kernel = kernel_from("kernel void fill(global int *out) { out[get_global_id(0)] = 7; }", "fill");
    int *shared = clSVMAlloc(context, CL_MEM_READ_WRITE | fine_grained, 2 * count * sizeof(int), 0);
    shared[31] = 1;
    clSetKernelArgSVMPointer(kernel, 0, shared);
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 1, &gate, NULL);
    shared[0] = 0;
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    int sum = shared[FIXED ? 31 : 0]; // expect: host-race "kernel 'fill' may still be writing"
    clFinish(queue);
    sum += shared[1];
    clSVMFree(context, shared);
    return finish(sum == 8, kernel, NULL);
}
