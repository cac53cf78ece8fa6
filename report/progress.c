/* Tells a person at a terminal why the program stands still, when a twin takes long to build or many are built in a
 * row. The building thread is inside the driver, so a short-lived thread keeps the time. */
#include "common/files.h"
#include "report/report.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 2, REMINDER_MILLISECONDS = 5000 };

static _Thread_local struct watch {
    unsigned depth;
    bool running;
    pthread_t thread;
    sem_t built;
    int64_t begun;
    bool has_spoken;
    char line[240];
} watch;

static _Atomic int64_t unsaid_milliseconds; /* spent on builds since the last line */
static char *_Atomic unlaunched;            /* the kernel whose twin was built last, until the next wait */

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void *keep_time(void *data) {
    struct watch *own = data;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    int late = 0;
    while ((late = sem_timedwait(&own->built, &deadline)) && errno == EINTR) {
    }
    own->has_spoken = late;
    if (late) descriptor_write(STDERR_FILENO, own->line, strlen(own->line));
    return NULL;
}

static void begin(const char *doing, const char *kernel) {
    if (watch.depth++ || !isatty(STDERR_FILENO) || sem_init(&watch.built, 0, 0)) return;
    if (unsaid_milliseconds >= REMINDER_MILLISECONDS && atomic_exchange(&unsaid_milliseconds, 0)) {
        snprintf(watch.line, sizeof watch.line, "clsan: still building checked copies of kernels, now of '%.100s'...\n",
                 kernel);
        descriptor_write(STDERR_FILENO, watch.line, strlen(watch.line));
    }
    snprintf(watch.line, sizeof watch.line, "clsan: still %s the checked copy of kernel '%.100s'...\n", doing, kernel);
    watch.begun = milliseconds();
    /* The thread inherits this mask, and so takes none of the application's signals. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    watch.running = !pthread_create(&watch.thread, NULL, keep_time, &watch);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void report_build_begin(const char *kernel) { begin("building", kernel); }

void report_progress_end(void) {
    if (--watch.depth || !watch.running) return;
    sem_post(&watch.built);
    pthread_join(watch.thread, NULL);
    sem_destroy(&watch.built);
    watch.running = false;
    if (watch.has_spoken) unsaid_milliseconds = 0;
    else unsaid_milliseconds += milliseconds() - watch.begun;
}

void report_twin_built(const char *kernel) {
    if (isatty(STDERR_FILENO)) free(atomic_exchange(&unlaunched, strdup(kernel)));
}

bool report_wait_begin(void) {
    char *kernel = unlaunched ? atomic_exchange(&unlaunched, NULL) : NULL;
    bool is_first = kernel != NULL;
    if (is_first) begin("waiting for the driver to compile and run", kernel);
    free(kernel);
    return is_first;
}
