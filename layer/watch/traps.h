/* Catches the host in the act of touching memory, by protecting pages and by the processor's watchpoints. That takes
 * handlers for SIGSEGV and SIGTRAP, which pass on what is not theirs. A trap springs once, and the access then goes
 * ahead. Arming and lifting are for one thread at a time. */
#pragma once

#include "common/ranges.h"
#include "layer/process/callers.h"

/* Bracket each of the application's calls: what clsan and the driver do inside one springs no trap. */
void traps_enter_call(void);
void traps_leave_call(void);
/* Whether this thread has called OpenCL, and is outside of it now. */
bool traps_in_application(void);

enum trap_reach {
    TRAP_WRITES,   /* by this thread, to a few of the words */
    TRAP_ACCESSES, /* reads too */
    TRAP_PAGES /* and those of any that has called OpenCL to the whole pages, which must be writable and of no more use
                  to the driver */
};

struct trap;

/* NULL if there are too many. `on_sprung` is always the same function. It is called from the signal's handler, but
 * only if that has interrupted the application's own code, and has the stack for it. */
struct trap *trap_arm(struct range addresses, enum trap_reach reach, void (*on_sprung)(void));
bool trap_is_sprung(const struct trap *trap);
bool traps_any_sprung(void);

struct touch {
    uint64_t address;
    bool writes;
    struct callers callers;
};

/* Ends a trap, which may be NULL. Returns whether it had sprung, and then sets `*touch`. */
bool trap_lift(struct trap *trap, struct touch *touch);
