/* Finds the sites that read only what has been written. */
#pragma once

#include "layer/proof/trace.h"

/* Marks the others in `is_doubted`. It builds on PROVED_RACE_FREE in `proved`. If it is abandoned, it has not marked
 * them all. */
void initialised_doubt(struct trace *trace, const uint8_t *proved, bool *is_doubted);

/* Whether all that the access may touch is in `ranges`. */
bool access_stays_in(struct trace *trace, const struct access *access, const struct ranges *ranges);
