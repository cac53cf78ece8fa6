/* Two arguments of one size change places, in a kernel whose source clsan does not read. */
//! clsan --skip-kernel=*
#include "host.h"

int main(void) {
    cl_long value = 5, seen = 0;
    start();
    const char *source = "kernel void put(global long *out, long value) { *out = value; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "put", NULL);
    cl_mem buffer = buffer_of(&seen, sizeof seen);
    clSetKernelArg(kernel, !FIXED, sizeof buffer, &buffer); // expect: argument-mismatch "takes a value, but is given a buffer"
    clSetKernelArg(kernel, FIXED, sizeof value, &value); // expect: argument-mismatch "takes a buffer, but is given a value"
    clEnqueueTask(queue, kernel, 0, NULL, NULL); // allow: failed-call
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof seen, &seen, 0, NULL, NULL);
    clReleaseProgram(program);
    return finish(seen == 5, kernel, buffer);
}
