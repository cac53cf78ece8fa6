/* Finds the sites that read only what has been written. */
#pragma once

#include "layer/proof/trace.h"

/* Clears PROVED_INITIALISED for the others. It builds on PROVED_RACE_FREE. If it is abandoned, the bits that are left
 * mean nothing. */
void initialised_prove(struct trace *trace, uint8_t *sites);

/* Whether all that the access may touch is in `ranges`. */
bool access_stays_in(struct trace *trace, const struct access *access, const struct ranges *ranges);
