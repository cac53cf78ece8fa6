/* Shows that a load from local memory has a store behind it by naming the work-item that made it. Unlike a pattern,
 * this copes with guards that differ from group to group, as at the edge of a matrix. */
#pragma once

#include "layer/proof/trace.h"

/* Whether, each time `load` runs, a work-item of its group makes the earlier `store` to those bytes. */
bool store_is_witness(struct trace *trace, const struct access *store, const struct access *load);
