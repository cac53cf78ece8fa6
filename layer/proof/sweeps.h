/* Runs of bytes that a work-item fills for itself in a loop, as it does a table of its own in local memory. */
#pragma once

#include "layer/proof/trace.h"

/* Starts zeroed. */
struct sweeps {
    struct sweep *newest;
    size_t seen; /* how many accesses have been looked at */
};

/* Whether all that the load can read lies in such a run. Loads must come in the trace's order. */
bool sweeps_cover(struct trace *trace, struct sweeps *sweeps, const struct access *load);
