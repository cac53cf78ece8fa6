/* Stops the program at a finding: for a debugger's breakpoint, for --break-on-error and for --halt-on-error. All of
 * this is each thread's own, and the stop comes with no lock of the report's held. */
#pragma once

#include <stdbool.h>

/* A finding has been written, between stop_hold and stop_resume. */
void stop_note(const char *kind, bool fails);

/* These nest. The outermost stop_resume makes the stop, so that a launch is first reported and counted in full. */
void stop_hold(void);
void stop_resume(void);
/* Whether that will end the process. */
bool stop_ends_process(void);

/* Does nothing. It is called after new findings, with the kind of the first, for a debugger to break on. */
__attribute__((visibility("default"))) void clsan_on_finding(const char *kind);
