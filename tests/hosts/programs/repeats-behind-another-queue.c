/* One launch is repeated while another queue fills its buffer. Then a write is repeated after so many commands of the
 * other queue that the first is about to be forgotten, and its source is changed. */
//! clsan --require-checked
#include "host.h"

int main(void) {
    static int source[4];
    int seen = 0;
    start();
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = kernel_from("kernel void put(global int *out) { out[get_global_id(0)] = 7; }", "put");
    cl_mem buffer = buffer_of(source, sizeof source);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueFillBuffer(other, buffer, &seen, sizeof seen, 0, sizeof source, 0, NULL, NULL);
    if (FIXED) clFinish(other);
    for (int i = 0; i < 10; i++)
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){4}, NULL, 0, NULL, NULL); // expect: command-race
    clFinish(other);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof seen, &seen, 0, NULL, NULL);

    for (int round = 0; round < 2; round++) {
        clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof source, source, 0, NULL, NULL); // expect: host-race "clEnqueueWriteBuffer"
        for (int i = 0; i < (round ? 20 : 2040); i++) clEnqueueMarkerWithWaitList(other, 0, NULL, NULL);
        clFinish(other);
    }
    if (!FIXED) source[0] = 5;
    clFinish(queue);
    clReleaseCommandQueue(other);
    return finish(seen == 7, kernel, buffer);
}
