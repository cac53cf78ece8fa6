/* Each fault comes after the same launch has been proved several times, and so has become cheap. */
//! clsan --check=leak
#include "host.h"

static cl_kernel kernel;

static void launch(int times, cl_event *first) {
    for (int i = 0; i < times; i++) {
        clSetKernelArg(kernel, 2, sizeof i, &i);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){4}, NULL, 0, NULL, i ? NULL : first); // expect: use-after-release
    }
}

int main(void) {
    int values[8] = {0}, seen = 0;
    cl_event first;
    start();
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    kernel = kernel_from("kernel void put(global int *out, int at, int value) { out[at + get_global_id(0)] = value; }", "put");
    cl_mem buffer = buffer_of(values, sizeof values);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof(int), &(int){0});

    for (int round = 0; round < 2; round++) {
        launch(5, &first);
        clWaitForEvents(1, &first);
        clReleaseEvent(first);
        if (FIXED || !round) clFinish(queue);
        clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, sizeof seen, &seen, 0, NULL, NULL); // expect: command-race
    }

    clSetKernelArg(kernel, 1, sizeof(int), &(int){FIXED ? 4 : 5}); // expect: out-of-bounds
    launch(1, NULL);
    clFinish(queue);

    clSetKernelArg(kernel, 1, sizeof(int), &(int){0});
    launch(3, NULL);
    if (FIXED) launch(1, NULL);
    clReleaseMemObject(buffer);
    if (!FIXED) launch(1, NULL);
    clReleaseCommandQueue(other);
    return finish(seen == 4, kernel, NULL);
}
