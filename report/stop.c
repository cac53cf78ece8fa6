#include "report/stop.h"

#include "common/files.h"
#include "common/options.h"
#include "report/report.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local struct {
    unsigned holds;
    const char *kind; /* NULL if there is nothing to stop for */
    bool fails;
} due;

__attribute__((noinline)) void clsan_on_finding(const char *kind) { __asm__ volatile("" : : "r"(kind)); }

static bool has_debugger(void) {
    static const char field[] = "\nTracerPid:";
    size_t size = 0;
    char *status = file_read("/proc/self/status", 1 << 20, &size), *line = status ? strstr(status, field) : NULL;
    bool is_traced = line && strtol(line + strlen(field), NULL, 10);
    free(status);
    return is_traced;
}

void stop_note(const char *kind, bool fails) {
    if (!due.kind || (fails && !due.fails)) due.kind = kind;
    due.fails |= fails;
}

void stop_hold(void) { due.holds++; }

bool stop_ends_process(void) {
    return due.fails && (options()->halt_on_error || (options()->break_on_error && !has_debugger()));
}

void stop_resume(void) {
    if (--due.holds || !due.kind) return;
    clsan_on_finding(due.kind);
    if (due.fails && options()->break_on_error && has_debugger()) (void)raise(SIGTRAP);
    if (stop_ends_process()) report_halt();
    due.kind = NULL;
    due.fails = false;
}
