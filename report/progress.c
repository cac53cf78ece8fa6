/* Tells a person at a terminal why the program stands still, when a twin takes long to build. The building thread is
 * inside the driver, so a short-lived thread keeps the time. */
#include "common/files.h"
#include "report/report.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 2 };

static _Thread_local struct watch {
    unsigned depth;
    bool running;
    pthread_t thread;
    sem_t built;
    char line[200];
} watch;

static void *keep_time(void *data) {
    struct watch *own = data;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    int late = 0;
    while ((late = sem_timedwait(&own->built, &deadline)) && errno == EINTR) {
    }
    if (late) descriptor_write(STDERR_FILENO, own->line, strlen(own->line));
    return NULL;
}

void report_build_begin(const char *kernel) {
    if (watch.depth++ || !isatty(STDERR_FILENO) || sem_init(&watch.built, 0, 0)) return;
    snprintf(watch.line, sizeof watch.line, "clsan: still building the checked copy of kernel '%.100s'...\n", kernel);
    /* The thread inherits this mask, and so takes none of the application's signals. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    watch.running = !pthread_create(&watch.thread, NULL, keep_time, &watch);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void report_build_end(void) {
    if (--watch.depth || !watch.running) return;
    sem_post(&watch.built);
    pthread_join(watch.thread, NULL);
    sem_destroy(&watch.built);
    watch.running = false;
}
