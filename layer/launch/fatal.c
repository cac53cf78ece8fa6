/* Nothing that collecting does is safe in a handler: the thread may hold the heap's lock or the driver's, or be on a
 * small stack. So another thread collects, and a timer sends the signal again in case that never ends. */
#include "layer/launch/fatal.h"

#include "layer/launch/collect.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

enum { WATCHDOG_SECONDS = 20 };

static struct sigaction earlier[NSIG];

static void *collect(void *unused) {
    collect_before_signal();
    return unused;
}

static void collect_with_watchdog(int number) {
    timer_t timer = NULL;
    pthread_t thread;
    if (timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number}, &timer))
        return;
    if (!timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = WATCHDOG_SECONDS}, NULL) &&
        !pthread_create(&thread, NULL, collect, NULL))
        pthread_join(thread, NULL);
    timer_delete(timer);
}

/* A later handler may call this one as a function, and the signal is then blocked until that returns. */
static void handle(int number, siginfo_t *info, void *context) {
    (void)context;
    int callers_errno = errno;
    sigaction(number, &earlier[number], NULL);
    if (collect_is_due() && !lock_is_held(LOCK_COLLECTING)) collect_with_watchdog(number);
    /* A fault comes again by itself. */
    if (!info || info->si_code <= 0) (void)raise(number);
    errno = callers_errno;
}

/* A runtime may handle faults as part of its work. A handler that is set for one use is there for a crash. */
static void install(void) {
    static const int numbers[] = {SIGABRT, SIGSEGV, SIGBUS};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction *now = &earlier[numbers[i]];
        struct sigaction own = {.sa_sigaction = handle,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESETHAND};
        if (sigaction(numbers[i], NULL, now) || now->sa_handler == SIG_IGN) continue;
        if (numbers[i] == SIGABRT || now->sa_handler == SIG_DFL || now->sa_flags & SA_RESETHAND)
            sigaction(numbers[i], &own, now);
    }
}

void fatal_watch(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
}
