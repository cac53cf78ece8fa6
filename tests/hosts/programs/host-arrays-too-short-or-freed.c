/* Arrays of each storage are one element short of their transfers, and blocks are freed too soon. */
#include "host.h"

enum { COUNT = 100, BYTES = (COUNT + !FIXED) * sizeof(int) };

static int global[COUNT];

int main(void) {
    int local[COUNT], *heap = calloc(COUNT, sizeof(int)), *large = malloc(1 << 20), *under = malloc(64);
    start();
    cl_mem buffer = buffer_of(NULL, 4096), wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 64, under, NULL);
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, global, 0, NULL, NULL); // expect: host-race "reads 404 bytes of host memory, but the static variable 'global' has only 400"
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, local, 0, NULL, NULL); // expect: host-race "the local variable 'local' has only 400"
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, large + (1 << 18) - COUNT, 0, NULL, NULL); // expect: host-race "the block on the heap has only 400"
    cl_mem copy = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, heap, NULL); // expect: host-race "clCreateBuffer reads 404 bytes"
    if (copy) clReleaseMemObject(copy);

    clEnqueueWriteBuffer(queue, buffer, FIXED, 0, 16, heap + 4, 0, NULL, NULL);
    heap = realloc(heap, 4096); // expect: host-race "the host frees memory that clEnqueueWriteBuffer may still be reading"
    if (!FIXED) free(under);
    clEnqueueCopyBuffer(queue, buffer, wrapped, 0, 0, 4, 0, NULL, NULL); // expect: host-race "whose host memory has been freed"
    clFinish(queue);
    if (FIXED) free(under);
    clReleaseMemObject(wrapped);
    free(heap), free(large);
    return finish(1, NULL, buffer);
}
