/* What tells the builds of a rewritten kernel apart: the checks that are on at each site, and the machinery for them.
 */
#pragma once

#include "layer/twin/strategy.h"

enum {
    SWITCH_RACES = 1,
    SWITCH_SLOTS = 2,
    SWITCH_RELEASE_ACQUIRE = 4,
    SWITCH_IRREGULAR = 8,
    SWITCH_STATE_MACHINE = 16, /* the state machine */
    SWITCH_VOTES_IN_SLOT = 32,
    SWITCH_DIMENSIONS = 64, /* more than one */
    SWITCH_FOLLOWS = 128,   /* unset values */
    SWITCH_NO_ROOM = 256,   /* for a slot in local memory */
    SWITCH_MORE_TIME = 512  /* in the cells of such a slot, whose layout is built in */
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

/* PoCL makes a collective of barriers, and cannot compile those inside the machine. */
static inline bool can_be_state_machine(const struct twin_kernel *kernel) {
    bool hides_barriers = kernel->facts.traits.has_collectives && kernel->rewritten->target.splits_at_barriers;
    return kernel->facts.traits.machine_obstacle < 0 && !kernel->machine_fails && !hides_barriers;
}

static inline bool can_follow(const struct twin_kernel *kernel) {
    return kernel->facts.traits.can_follow && !kernel->following_fails;
}

/* Whether the driver may compile any other form of the kernel wrongly. */
static inline bool must_be_state_machine(const struct twin_kernel *kernel) {
    return kernel->facts.traits.has_ragged_exits && kernel->rewritten->target.splits_at_barriers;
}

/* Whether the shadow of local memory is in local memory too. Copies and votes reach only a global one. */
static inline bool has_local_slot(const struct twin_kernel *kernel, const struct switches *switches) {
    const struct rewritten *rewritten = kernel->rewritten;
    return (switches->traits & SWITCH_SLOTS) && !(switches->traits & (SWITCH_NO_ROOM | SWITCH_VOTES_IN_SLOT)) &&
           rewritten->target.has_wide_atomics && !rewritten->has_program_variables &&
           !kernel->facts.traits.has_async_copies;
}

/* Sets all off. The caller frees `checks`. Returns false if memory ran out. */
bool switches_start(const struct twin_kernel *kernel, struct switches *switches);
/* Whether a build that `has` these serves a launch. */
bool switches_cover(const struct twin_kernel *kernel, const struct switches *has, const struct switches *wanted);
void switches_add(const struct twin_kernel *kernel, struct switches *to, const struct switches *more);
/* Every check at every site that can need one, but no machinery that no launch has needed, unless this is to be the
 * only variant. */
void switches_all_on(const struct twin_kernel *kernel, struct switches *switches, bool is_only);
