/* Only the data says which bytes the kernel writes. The repair reads, on the other queue, only those that it leaves alone. */
//! clsan
#include "host.h"

int main(void) {
    int places[4] = {9, 3, 12, 5}, values[32] = {0};
    size_t count = 4;
    start();
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = kernel_from("kernel void step_up(global int *out, global int *in) { out[in[get_global_id(0)]] = 1; }", "step_up");
    cl_mem out = buffer_of(values, sizeof values), in = buffer_of(places, sizeof places);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clSetKernelArg(kernel, 1, sizeof in, &in);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(other, out, CL_TRUE, (12 + FIXED) * sizeof(int), 16, values, 0, NULL, NULL); // expect: command-race "an earlier launch of kernel 'step_up' writes"
    clFinish(queue);
    void *mapped = clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_READ, 0, (4 - FIXED) * sizeof(int), 0, NULL, NULL, NULL);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL); // expect: command-race "the host has mapped"
    clEnqueueUnmapMemObject(queue, out, mapped, 0, NULL, NULL);
    clFinish(queue);
    clReleaseMemObject(in), clReleaseCommandQueue(other);
    return finish(values[0] == 0, kernel, out);
}
