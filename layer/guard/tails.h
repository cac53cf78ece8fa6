/* Guard bands for SVM and USM. A kernel can reach an allocation by any copy of its address, so it cannot be given
 * another in its place, as it is with a buffer. Each allocation is made a little longer instead, and that tail is the
 * band. */
#pragma once

#include "layer/launch/launch.h"
#include "layer/objects/chain.h"

/* The bytes to add to an allocation of this size, which may be none. */
size_t tail_for(size_t size);

/* Those of the allocations that the launch's arguments point into, or NULL if there are none. */
struct tails *tails_of(const struct launch *launch);
/* These accept NULL. The chain is at the kernel's start or at its end. */
bool tails_fill(const struct tails *tails, struct chain *chain);
/* Takes over `tails`, and has them compared. Returns whether all will be. */
bool tails_read(struct tails *tails, struct launch *launch, struct chain *chain);
void tails_free(struct tails *tails);
