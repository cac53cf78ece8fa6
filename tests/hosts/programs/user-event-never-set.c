/* Each sort of wait depends on a user event that nobody can set. In the repair a thread that first sleeps sets it. */
#include "host.h"

#include <pthread.h>
#include <unistd.h>

static void *set_later(void *gate) {
    usleep(600000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

int main(void) {
    int value = 3, seen = 0;
    pthread_t thread;
    cl_event marker;
    start();
    cl_mem buffer = buffer_of(&value, sizeof value);
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker);
    if (FIXED) pthread_create(&thread, NULL, set_later, gate);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof seen, &seen, 0, NULL, NULL); // expect: command-race "clEnqueueReadBuffer waits for a user event"
    if (FIXED) pthread_join(thread, NULL);
    clReleaseEvent(gate);
    clWaitForEvents(1, &marker); // expect: command-race "it was released, without a status"
    clFinish(queue); // expect: command-race "clFinish waits"
    clReleaseEvent(marker);
    return finish(seen == 3, NULL, buffer);
}
