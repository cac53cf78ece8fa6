/* What the code relies on, and a compiler cannot check.
 *
 *     if (!HOLDS(site->first_target < target_count)) return false;
 *
 * A build with CLSAN_ASSERTIONS aborts where an invariant is broken. Any other lives in someone's application, which
 * must go on: the caller backs out by its usual way to fail, and the launch that the thread is working on, or else its
 * next, is reported unchecked. The condition is evaluated in every build. */
#pragma once

#include <stdbool.h>

#define HOLDS(condition) (__builtin_expect(!!(condition), true) || invariant_break(INVARIANT_AT(__LINE__, #condition)))

#ifndef __FILE_NAME__
#define __FILE_NAME__ __FILE__
#endif
#define INVARIANT_QUOTE(line) #line
#define INVARIANT_AT(line, text) "clsan met a fault of its own (" __FILE_NAME__ ":" INVARIANT_QUOTE(line) ": " text ")"

void invariant_note(const char *reason);

static inline bool invariant_break(const char *reason) {
    invariant_note(reason);
    return false;
}

/* The first invariant that this thread has found broken since it last asked, as a constant reason; or NULL. */
const char *invariant_take(void);
