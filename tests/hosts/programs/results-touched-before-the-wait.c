/* Results of every size are used, each in another way, before their commands have been waited for. */
#include "host.h"

#include <unistd.h>

enum { MANY = 8192 };

int main(void) {
    static int source[MANY] = {7, 8}, under[1024];
    int one = 0, few[16], copy[16], sum = 0, *many = malloc(sizeof source);
    volatile size_t size = sizeof few;
    char name[8] = "beside";
    start();
    cl_mem buffer = buffer_of(source, sizeof source), wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof under, under, NULL);
    cl_kernel kernel = kernel_from("kernel void put(global int *out) { *out = 1; }", "put");
    clSetKernelArg(kernel, 0, sizeof wrapped, &wrapped);

    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof one, &one, 0, NULL, NULL);
    puts(name);
    FIXED ? clFinish(queue) : clFlush(queue);
    sum += one; // expect: host-race "the host reads memory that clEnqueueReadBuffer may still be writing"
    clFinish(queue);

    clEnqueueReadBuffer(queue, buffer, FIXED, 0, sizeof few, few, 0, NULL, NULL);
    memcpy(copy, few, size); // expect: host-race "the host reads"
    clFinish(queue);

    /* The second command takes the first one's result, in order, and a system call may use the memory beside it. */
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof source - 64, many, 0, NULL, NULL);
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof source - 64, many, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof source - 64, many, 0, NULL, NULL);
    if (getentropy(many + MANY - 4, 16)) sum = -1;
    if (FIXED) clFinish(queue);
    many[3000] = 1; // expect: host-race "the host writes"
    clFinish(queue);

    int *mapped = clEnqueueMapBuffer(queue, buffer, FIXED, CL_MAP_READ, 0, 8, 0, NULL, NULL, NULL);
    sum += mapped[1]; // expect: host-race "clEnqueueMapBuffer"
    clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);

    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    if (FIXED) clFinish(queue);
    one = under[0]; // expect: host-race "kernel 'put' may still be writing"
    clFinish(queue);
    clReleaseMemObject(wrapped);
    free(many);
    return finish(sum == 15 && copy[1] == 8, kernel, buffer);
}
