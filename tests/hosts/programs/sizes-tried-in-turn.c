/* A program finds its work-group's size by trying. That is worth one warning, however many tries fail. */
#include "host.h"

int main(void) {
    size_t count = 96, group = FIXED ? 48 : 64;
    start();
    cl_kernel kernel = kernel_from("kernel void fill(global int *out) { out[get_global_id(0)] = 7; }", "fill");
    cl_mem buffer = buffer_of(NULL, count * sizeof(int));
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    while (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &group, 0, NULL, NULL)) group--; // expect: failed-call "local size 64"
    return finish(group == 48, kernel, buffer);
}
