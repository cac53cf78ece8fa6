/* Decides whether two different work-items can touch one byte. */
#pragma once

#include "layer/proof/trace.h"

enum pairing { PAIR_ANY, PAIR_IN_ONE_GROUP, PAIR_ACROSS_GROUPS };

/* False only if they cannot. Work-items of one group are taken to be in one phase, `phase` of `space`, if that is not
 * NULL. `distance` is how far a's object starts after b's. */
struct pair {
    const struct access *a, *b;
    int64_t distance;
    enum pairing pairing;
    int space;
    const struct phase *phase;
};

bool may_overlap(struct trace *trace, const struct pair *pair);
