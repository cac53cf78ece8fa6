/* Groups a launch's buffer arguments by the bytes that they share, so that what aliases also aliases in a copy. */
#pragma once

#include "layer/launch/launch.h"

enum { NO_SPAN = -1 };

/* Bytes of one root that one or more overlapping arguments cover. */
struct span {
    struct memory *holder; /* an argument's buffer that has all of them, or else the root */
    size_t begin, size;    /* within the root */
    bool is_read_only;     /* through every one of the arguments */
};

struct spans {
    size_t count;
    int *of_arg; /* for each argument, an index into `at` or NO_SPAN */
    struct span at[];
};

/* Leaves out a buffer whose bytes the kernel can also reach as an image, through SVM or by an address, as a copy would
 * not be seen that way. The caller frees the result, which borrows from the launch. NULL if memory ran out. */
struct spans *spans_of(const struct launch *launch);

/* Whether an argument has been released, so that nothing but the application's own call may be given it. */
bool spans_are_stale(const struct launch *launch);

static inline size_t span_offset_in_holder(const struct span *span) { return span->begin - span->holder->origin; }
