/* A source is changed after its user event is set, and another after more reads than are watched. The repair fills the
 * first before the event is set, by a thread that a signal wakes. */
//! clsan
#include "host.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/time.h>

enum { READS = 300 };

static sem_t wakeup;
static int first = 1;

static void wake(int number) {
    (void)number;
    sem_post(&wakeup);
}

static void *fill_and_set(void *gate) {
    while (sem_wait(&wakeup)) {}
    first = 2;
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

int main(void) {
    pthread_t thread;
    int seen[READS] = {0}, *heap = calloc(READS + 1, sizeof *heap);
    start();
    cl_mem buffer = buffer_of(NULL, sizeof first);
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof first, &first, 1, &gate, NULL); // expect: host-race "clEnqueueWriteBuffer"
    if (FIXED) {
        sem_init(&wakeup, 0, 0);
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = wake}, NULL);
        pthread_create(&thread, NULL, fill_and_set, gate);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 800000}, NULL);
    } else {
        clSetUserEventStatus(gate, CL_COMPLETE);
        first = 2;
    }
    cl_int status = clFinish(queue);
    if (FIXED) pthread_join(thread, NULL);
    clReleaseEvent(gate);

    for (int i = 0; i < READS; i++) {
        clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof first, &heap[i], 0, NULL, NULL);
        clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof first, &seen[i], 0, NULL, NULL);
    }
    clFinish(queue);
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof first, &heap[READS], 0, NULL, NULL); // expect: host-race "clEnqueueWriteBuffer"
    if (FIXED) clFinish(queue);
    heap[READS] = 1;
    clFinish(queue);
    free(heap);
    return finish(status == CL_SUCCESS && seen[0] == 2, NULL, buffer);
}
