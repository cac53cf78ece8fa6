/* host-race: a host array that is shorter than what a call takes from it, or puts in it. */
#pragma once

#include "common/ranges.h"
#include "layer/process/callers.h"

/* Reports the call, which this thread is in, if the addresses run past the end of the array that they start in.
 * Returns whether that finding counts. */
bool arrays_check(const char *call, struct range addresses, bool writes);
