/* Thousands of other commands lie between a fill and the read on another queue that should have waited for it. */
#include "host.h"

int main(void) {
    int value = 3, seen = 0;
    cl_event filled;
    start();
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = buffer_of(NULL, sizeof value), busy = buffer_of(NULL, 64), second = buffer_of(NULL, sizeof value);
    clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, sizeof value, 0, NULL, &filled);
    clEnqueueFillBuffer(queue, second, &value, sizeof value, 0, sizeof value, 0, NULL, NULL);
    for (int i = 0; i < 7000; i++) clEnqueueFillBuffer(queue, busy, &i, sizeof i, i % 16 * 4, 4, 0, NULL, NULL);
    clFlush(queue);
    clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, sizeof seen, &seen, FIXED, FIXED ? &filled : NULL, NULL); // expect: command-race "an earlier clEnqueueFillBuffer"
    clFinish(queue);
    clEnqueueReadBuffer(other, second, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    clReleaseEvent(filled), clReleaseMemObject(busy), clReleaseMemObject(second), clReleaseCommandQueue(other);
    return finish(seen == 3, NULL, buffer);
}
