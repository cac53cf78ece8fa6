#include "common/invariant.h"

#include <stdio.h>
#include <stdlib.h>

static _Thread_local const char *broken;

void invariant_note(const char *reason) {
#ifdef CLSAN_ASSERTIONS
    /* The variable is for the test of what other builds do. */
    if (!getenv("CLSAN_TEST_NO_ABORT")) {
        (void)fprintf(stderr, "%s\n", reason);
        abort();
    }
#endif
    if (!broken) broken = reason;
}

const char *invariant_take(void) {
    const char *reason = broken;
    broken = NULL;
    return reason;
}
