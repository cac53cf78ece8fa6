/* Which bytes of a buffer or allocation something has written, for uninitialized-read. Offsets count from the start of
 * `memory`, which may be a sub-buffer. Safe under threads. */
#pragma once

#include "layer/records.h"

/* Starts to follow a new root whose contents are undefined. Without this call all of it counts as written. */
void written_track(struct memory *root);
void written_add(struct memory *memory, size_t offset, size_t size);
/* A copy makes written only what was written in its source. */
void written_copy(struct memory *target, size_t target_offset, struct memory *source, size_t source_offset,
                  size_t size);
/* Frees the record, when the root's is freed. */
void written_forget(struct memory *root);
