/* What a piece of the host's memory held at one time, for telling later whether it has changed. Memory that has been
 * given back to the system is no crash here, and counts as unchanged. */
#pragma once

#include "common/ranges.h"

#include <stdbool.h>

struct sample;

/* A copy of up to `most` bytes, in pieces that are spread evenly from the first byte to the last. The caller frees it.
 * NULL if it cannot be made. */
struct sample *sample_take(struct range addresses, size_t most);
/* The first address that differs now, or 0. */
uint64_t sample_first_change(const struct sample *sample);
