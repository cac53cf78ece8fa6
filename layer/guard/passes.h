/* Enqueues the passes of bands.cl. The caller holds the lock of guard_enter. */
#pragma once

#include "layer/guard/state.h"
#include "layer/launch/spans.h"

/* A span's place in its padded copy. */
struct copy {
    const struct span *span;
    struct pooled *padded;
    struct pooled *original; /* NULL if nothing else can change the span during the launch */
    size_t lead, total;      /* the bytes before the span, and those with both bands */
};

/* Runs the device's `fill` or `settle` over all the copies, and leaves the chain with an event. `marks` has room for
 * whole passes. */
bool pass_enqueue(const struct device_state *state, cl_kernel pass, const struct copy *copies, size_t count,
                  cl_mem marks, struct chain *chain);
