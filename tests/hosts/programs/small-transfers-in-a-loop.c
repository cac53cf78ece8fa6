/* Sources are changed while their writes pend: one that is written again and again, and one among hundreds. Meanwhile
 * two queues read thousands of pieces, which share no byte. */
//! clsan --require-checked
#include "host.h"

enum { PIECES = 3600 };
static int source, sources[400], results[2][PIECES];

int main(void) {
    start();
    cl_command_queue queues[] = {queue, clCreateCommandQueue(context, device, 0, NULL)};
    cl_kernel kernel = kernel_from("kernel void put(global int *out, int at, int value) { out[at + get_global_id(0)] = value; }", "put");
    cl_mem buffer = buffer_of(&source, sizeof source);
    for (int i = 0; i < 6; i++) {
        if (!FIXED) source = i == 3;
        clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof source, &source, 0, NULL, NULL); // expect: host-race "clEnqueueWriteBuffer"
    }
    clFinish(queue);

    for (int i = 0; i < 400; i++) {
        clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof(int), &sources[i], 0, NULL, NULL); // expect: host-race "clEnqueueWriteBuffer"
        if (!FIXED && i == 200) sources[7] = 1;
    }
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof(int), &(int){0});
    clSetKernelArg(kernel, 2, sizeof(int), &(int){3});
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    clFinish(queue);

    for (int i = 0; i < 2 * PIECES; i++)
        clEnqueueReadBuffer(queues[i % 2], buffer, CL_FALSE, 0, sizeof(int), &results[i % 2][i / 2], 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof(int), &results[!FIXED][PIECES - 9], 0, NULL, NULL); // expect: command-race
    clFinish(queue), clFinish(queues[1]);
    clReleaseCommandQueue(queues[1]);
    return finish(results[0][PIECES - 1] == 3 && results[1][PIECES - 1] == 3, kernel, buffer);
}
