/* A binary carries no source. So when the application reads one out, its source is kept in the cache under the binary's
 * hash, for the run that loads it. */
#pragma once

#include "layer/objects/records.h"

void binary_remember(const unsigned char *binary, size_t size, const struct build *build);

/* The build that the binary came from, or one that says why there is no source. NULL if memory ran out. */
struct build *binary_recall(const unsigned char *binary, size_t size, struct context *context);
/* Whether it is remembered, with the files that each of its units included. */
bool binary_has_snapshots(const unsigned char *binary, size_t size);
