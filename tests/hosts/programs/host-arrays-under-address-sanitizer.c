/* With AddressSanitizer in the program, the heap's faults need no --check=all. */
//! clsan
//! cc -fsanitize=address
#include "host.h"

int main(void) {
    int *heap = calloc(100, sizeof(int));
    start();
    cl_mem buffer = buffer_of(NULL, 4096);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, FIXED ? 400 : 404, heap, 0, NULL, NULL); // expect: host-race "has only 400"
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 400, heap, 1, &gate, NULL);
    if (FIXED) clSetUserEventStatus(gate, CL_COMPLETE), clFinish(queue);
    free(heap); // expect: host-race "the host frees"
    if (!FIXED) _Exit(0);
    clReleaseEvent(gate);
    return finish(1, NULL, buffer);
}
