#include "layer/watch/threads.h"

#include <dirent.h>
#include <dlfcn.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WAITERS = 64, NAME_SIZE = 64, TEXT_SIZE = 4096 };

static _Atomic pid_t waiters[WAITERS];

static bool replace_waiter(pid_t old, pid_t new) {
    for (size_t i = 0; i < WAITERS; i++) {
        pid_t expected = old;
        if (atomic_compare_exchange_strong(&waiters[i], &expected, new)) return true;
    }
    return false;
}

void threads_begin_waiting(void) { replace_waiter(0, gettid()); }
void threads_end_waiting(void) { replace_waiter(gettid(), 0); }

static bool read_about(long thread, const char *file, char text[TEXT_SIZE]) {
    char path[NAME_SIZE];
    (void)snprintf(path, sizeof path, "/proc/self/task/%ld/%s", thread, file);
    FILE *in = fopen(path, "re");
    text[in ? fread(text, 1, TEXT_SIZE - 1, in) : 0] = '\0';
    return in && !fclose(in) && *text;
}

/* The file has the system call's number, and then its arguments. */
static bool sleeps_for_good(long thread) {
    char text[TEXT_SIZE], *at = text;
    if (!read_about(thread, "syscall", text) || strtol(text, &at, 10) != SYS_futex) return false;
    unsigned long long arguments[4];
    for (size_t i = 0; i < 4; i++) arguments[i] = strtoull(at, &at, 16);
    int operation = (int)arguments[1] & FUTEX_CMD_MASK;
    if ((operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET) || arguments[3]) return false;
    /* pthread_join waits on a word that holds the other thread's id. On any other that is shared, a process may call.
     */
    return arguments[1] & FUTEX_PRIVATE_FLAG || read_about((long)arguments[2], "comm", text);
}

static uint64_t wakings_of(long thread) {
    static const char field[] = "\nvoluntary_ctxt_switches:";
    char text[TEXT_SIZE];
    const char *at = read_about(thread, "status", text) ? strstr(text, field) : NULL;
    return at ? strtoull(at + strlen(field), NULL, 10) : 0;
}

/* A handler may post a semaphore, and so wake a thread that sleeps. Faults cannot come while all sleep, a wait that
 * only a request to end can cut short is endless, and LLVM's handlers, which come with a driver, wake nobody. */
static bool expects_signal(void) {
    static const int left_out[] = {SIGSEGV, SIGBUS,  SIGFPE, SIGILL,  SIGTRAP, SIGABRT, SIGSYS,
                                   SIGPIPE, SIGXCPU, SIGINT, SIGTERM, SIGHUP,  SIGQUIT, SIGXFSZ};
    sigset_t others;
    sigfillset(&others);
    for (size_t i = 0; i < sizeof left_out / sizeof *left_out; i++) sigdelset(&others, left_out[i]);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigismember(&others, number) != 1 || sigaction(number, NULL, &action)) continue;
        if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) continue;
        void *handler = NULL;
        memcpy(&handler, &action.sa_handler, sizeof handler);
        Dl_info where;
        if (!dladdr(handler, &where) || !strstr(where.dli_fname, "libLLVM")) return true;
    }
    return false;
}

uint64_t threads_stuck_state(void) {
    if (expects_signal()) return 0;
    DIR *folder = opendir("/proc/self/task");
    uint64_t state = folder != NULL;
    for (const struct dirent *entry = NULL; state && (entry = readdir(folder));) {
        long thread = strtol(entry->d_name, NULL, 10);
        if (!thread || replace_waiter((pid_t)thread, (pid_t)thread)) continue;
        state = sleeps_for_good(thread) ? state + (uint64_t)thread + wakings_of(thread) : 0;
    }
    if (folder) closedir(folder);
    return state;
}
