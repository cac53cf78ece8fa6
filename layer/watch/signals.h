/* The handlers of SIGSEGV and SIGTRAP that traps need, in front of the application's own. For x86-64 only. */
#pragma once

#include "layer/process/callers.h"

/* The `sig_data` of clsan's own watchpoints. */
enum { SIGNALS_TAG = 0x636c73 };

struct interruption {
    uint64_t address;     /* that faulted, or is watched */
    bool writes;          /* known only of a fault */
    const char *code;     /* where the thread goes on */
    bool is_before;       /* the access is that instruction's, not the one's before it */
    bool is_in_libc;      /* or in the dynamic linker, so it may hold their locks */
    bool is_cramped;      /* the handler is on a small stack of the application's */
    uint64_t operands[2]; /* in memcpy, memset or memcmp: about where that works; otherwise 0 */
};

/* Makes sure that these are called, and that this thread has a stack for them. `on_fault` returns false to pass the
 * signal on. Returns false if that cannot be done. */
bool signals_take(bool (*on_fault)(const struct interruption *), void (*on_watchpoint)(const struct interruption *));

/* In a handler: the interrupted stack, from the first place outside the C library. */
struct callers signals_callers(const struct interruption *where);
