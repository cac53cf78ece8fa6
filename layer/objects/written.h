/* Which bytes of a buffer or allocation something has written, for uninitialized-read. Offsets count from the start of
 * `memory`, which may be a sub-buffer. Safe under threads. */
#pragma once

#include "common/ranges.h"
#include "layer/objects/chain.h"

/* Starts to follow a new root whose contents are undefined. Without this call all of it counts as written. */
void written_track(struct memory *root);
void written_add(struct memory *memory, size_t offset, size_t size);
/* A copy makes written only what was written in its source. */
void written_copy(struct memory *target, size_t target_offset, struct memory *source, size_t source_offset,
                  size_t size);
/* Adds bytes that can be written unseen from now on, as through a mapping, until a written_close for each call. */
void written_open(struct memory *memory, size_t offset, size_t size);
void written_close(struct memory *memory);
/* Whether its root's `changes` now count all that can write to it. */
bool written_only_by_commands(const struct memory *memory);
/* Makes the bytes unset again, but for those that are open, and begins a new epoch of the root. Within an epoch, bytes
 * only ever become written. */
void written_reset(struct memory *memory, size_t offset, size_t size);
uint64_t written_epoch(const struct memory *memory);
/* Frees the record, when the root's is freed. */
void written_forget(struct memory *root);

/* The rest is for the twin. Where the host cannot tell what a launch writes, the root gets a map on the device, with a
 * byte for each of its own, until it is found to be full. */

bool written_in_full(struct memory *memory);
/* Adds what the host knows to be written of `memory` to `known`. */
void written_ranges(struct memory *memory, struct ranges *known);
/* Notes what a launch surely wrote. If it kept the map, there is nothing to pass on to that. */
void written_by_launch(struct memory *memory, const struct ranges *ranges, bool kept_map);
bool written_has_map(struct memory *memory);
/* Returns a reference to the root's map, which is up to date once the chain has run; NULL if there is no room for one.
 */
cl_mem written_map(struct memory *memory, struct chain *chain);
/* Whether the map is due to be read back, which is ever more seldom. written_learn takes in a copy of it, unless
 * the epoch that it was made in has ended. */
bool written_wants_copy(struct memory *memory);
void written_learn(struct memory *memory, const unsigned char *map, uint64_t epoch);
