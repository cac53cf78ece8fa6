/* The blocks that an application's pool has handed out. A block is a record like a sub-buffer's, in the same root as
 * the buffer or allocation that it lies in, and stands in for that in commands. */
#pragma once

#include "layer/objects/records.h"

/* `pointer` is where in an allocation the block starts, and is ignored for a buffer. Blocks that it overlaps end. */
void pools_hand_out(struct memory *whole, const void *pointer, size_t size);
void pools_take_back(struct memory *whole, const void *pointer);

/* Exchanges a reference to a buffer or allocation, or NULL, for one to its latest block that holds `pointer`, if there
 * is such a block. That may have been taken back. */
struct memory *pools_narrow(struct memory *whole, const void *pointer);

/* Whether a block was ever handed out there. */
bool pools_are_in(const struct memory *whole);

/* The buffer or allocation has been released, and so its blocks end. */
void pools_end(struct memory *whole);
