/* The builds of a rewritten kernel. Each has some checks switched on, and serves any launch that needs no others. A new
 * one has all the checks of the last as well, and after a few all that there are, so that a kernel is not built again
 * and again. */
#pragma once

#include "layer/twin/strategy.h"

enum {
    SWITCH_RACES = 1,
    SWITCH_SLOTS = 2,
    SWITCH_HANDOVERS = 4,
    SWITCH_IRREGULAR = 8,
    SWITCH_MEETS = 16, /* the form that survives divergent barriers */
    SWITCH_VOTES_IN_SLOT = 32,
    SWITCH_DIMENSIONS = 64 /* more than one */
};

struct switches {
    unsigned traits;
    uint8_t *checks; /* for each site */
    uint8_t *maps;   /* for each parameter: whether the twin takes its map as an argument */
    /* If not 0, the only local size. That makes the compiler keep to the registers that such a group can have. */
    size_t local_size[3];
};

struct built_kernel {
    cl_kernel handle;
    struct switches switches;
};

static inline bool can_meet(const struct twin_kernel *kernel) {
    return kernel->facts.traits.no_meeting < 0 && !kernel->meeting_fails;
}

/* Whether the driver may compile any other form of the kernel wrongly. */
static inline bool must_meet(const struct twin_kernel *kernel) {
    return kernel->facts.traits.has_ragged_exits && kernel->rewritten->target.splits_at_barriers;
}

/* Returns the build of `kernel` that has at least `wanted`. The caller holds the lock of its `rewritten`, which owns
 * the result, and the reason in `*why` if that is NULL. The lock is let go while any thread builds what is missing. */
const struct built_kernel *variant_for(struct twin_kernel *kernel, const struct switches *wanted, const char **why);

/* Builds the twin that has every check on; and its other form too, if the kernel's barriers may diverge. */
bool variants_build_fullest(struct twin_kernel *kernel, const char **why);

void variants_free(struct rewritten *rewritten);
