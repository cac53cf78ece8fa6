/* Exit runs the calling thread's destructors, then the atexit handlers in reverse, then the libraries' destructors. A
 * driver tears its compiler down in atexit handlers that it adds at any time, so only the first step surely comes
 * before them. The application may launch kernels from its own handlers, so only the last surely comes after those. */
#include "layer/launch/exit.h"

#include "layer/launch/collect.h"
#include "report/report.h"

#include <unistd.h>

/* What C++ compilers call for a thread_local object. */
int at_thread_exit(void (*run)(void *), void *data, void *address_in_library) __asm__("__cxa_thread_atexit_impl");

static void collect_in_main_thread(void *unused) {
    (void)unused;
    collect_at_exit();
}

static void add_handler(void) { (void)atexit(collect_at_exit); }

void exit_watch(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool watched;
    if (watched) return;
    watched = true;
    pthread_once(&once, add_handler);
    if (gettid() == getpid()) at_thread_exit(collect_in_main_thread, NULL, &once);
}

__attribute__((destructor)) static void collect_last(void) { collect_at_exit(); }

/* This priority puts it after all other destructors, which may still have findings. */
__attribute__((destructor(101))) static void finish(void) { report_finish(); }
