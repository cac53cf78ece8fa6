/* Where in the host program a call was made. Taking note is cheap; the names are looked up only for a finding. */
#pragma once

#include "report/finding.h"

#include <pthread.h>

enum { CALLER_DEPTH = 32 };

/* Return addresses, innermost first; NULL after the last. */
struct callers {
    void *at[CALLER_DEPTH];
    const struct host_place *python; /* the Python stack, or NULL */
    const struct label *label;
};

void callers_capture(struct callers *callers);

/* The innermost place that belongs to neither clsan, the loader nor OpenCL's C++ bindings, with its callers up to
 * main. Those and its strings live as long as the process. */
struct host_place callers_place(const struct callers *callers);

/* A call of a function of this thread's that has not returned yet. A zeroed struct stands for none. */
struct frame {
    void *const *slot; /* the frame's last word, which holds its return address */
    void *return_address;
    const void *code; /* where the function goes on */
    pthread_t thread;
};

/* The frame whose variables lie at the address, if that is among the callers. */
struct frame frame_holding(uintptr_t address);
/* Whether the function has surely returned: another call has used that word since. Any thread may ask. */
bool frame_is_gone(const struct frame *frame);
