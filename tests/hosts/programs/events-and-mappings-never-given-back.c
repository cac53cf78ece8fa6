/* Each frame leaves an event, a mapping and a reference behind. */
#include "host.h"

int main(void) {
    start();
    cl_mem buffer = clCreateBuffer(context, 0, 64, NULL, NULL); // expect: leak "5 references are left"
    for (int frame = 0; frame < 5; frame++) {
        cl_event done;
        clEnqueueMarkerWithWaitList(queue, 0, NULL, &done); // expect: leak "5 events"
        void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 8 * frame, 8, 0, NULL, NULL, NULL); // expect: leak "5 mapped regions"
        clRetainMemObject(buffer);
        if (FIXED) clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL), clReleaseEvent(done), clReleaseMemObject(buffer);
    }
    return finish(1, NULL, buffer);
}
