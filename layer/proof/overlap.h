/* Decides whether two different work-items can touch one byte. */
#pragma once

#include "layer/proof/trace.h"

enum pairing { PAIR_ANY, PAIR_IN_ONE_GROUP, PAIR_ACROSS_GROUPS };

/* The first work-item's `a` less the second's `b` lies in the span. */
struct relation {
    struct affine a, b;
    struct span span;
};

/* False only if they cannot. Work-items of one group are taken to be in one phase, `phase` of `space`, if that is not
 * NULL. `distance` is how far a's object starts after b's. */
struct pair {
    const struct access *a, *b;
    int64_t distance;
    enum pairing pairing;
    int space;
    const struct phase *phase;
    struct relation relations[2]; /* that are known to hold besides */
    int relation_count;
};

bool may_overlap(struct trace *trace, const struct pair *pair);
