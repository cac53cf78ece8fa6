/* What is known on the way to a place in the kernel: a chain of facts, newest first, whose older part is shared with
 * other places. A work-item gets to the place if and only if it meets the chain's conditions, unless there is a gap.
 * NULL is a path that nothing takes. */
#pragma once

#include "layer/proof/affine.h"

enum fact_kind {
    FACT_CONDITION,
    FACT_GAP,        /* a condition that has no affine expression */
    FACT_DEFINITION, /* of a quotient and a remainder */
    FACT_KNOWN       /* it holds, but turns nobody away */
};

struct path {
    struct path *before;
    enum fact_kind kind;
    struct affine affine; /* is not negative */
    bool is_equality;     /* and not positive */
    bool varies;          /* it may part the work-items of a group */
    int depth;
    int last_varying, last_gap, last_narrowing; /* the depths of the newest such facts, or 0 */
    const struct division *division;            /* of a definition */
};

struct division {
    struct affine dividend, quotient, remainder;
    int64_t divisor;
};

/* The facts from `base` to each case say when a symbol is 0 and when it is 1. */
struct truth {
    struct path *base, *cases[2];
};

struct path *path_start(struct work *work);
struct path *path_extend(struct work *work, struct path *path, struct path fact);
struct path *path_with_gap(struct work *work, struct path *path, bool varies);
/* Repeats on `path` the facts that lead from `base` to `end`. */
struct path *path_repeat(struct work *work, struct path *path, const struct path *base, const struct path *end);

/* Parts `path` into where `affine` is not negative (or is zero), at [1], and the rest, at [0]. */
void path_part_by_sign(struct work *work, struct path *path, struct affine affine, struct path *parts[2]);
void path_part_by_zero(struct work *work, struct path *path, struct affine affine, struct path *parts[2]);

struct path *path_common(struct path *a, struct path *b);
bool path_passes(const struct path *path, const struct path *ancestor);
static inline bool path_varies_since(const struct path *path, const struct path *ancestor) {
    return path && path->last_varying > ancestor->depth;
}
