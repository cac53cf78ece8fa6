/* Decides what a launch still needs checked, after proofs, and remembers that for launches like it. */
#pragma once

#include "layer/proof/proof.h"
#include "layer/twin/survey.h"

/* What one of the survey's objects needs. */
enum { NEEDS_CELLS = 1, NEEDS_LANE_CELLS = 2, NEEDS_MAP = 4, NEEDS_PIXELS = 8 /* its cells are an image's */ };

enum { VERDICTS_KEPT = 32 };

struct strategy {
    struct record record;
    struct digest signature;
    const struct kernel_facts *facts;
    bool has_proof;
    struct proof proof;

    uint8_t *checks; /* CLSAN_CHECK_ bits for each site */
    uint8_t *needs;  /* for each of the survey's objects */
    bool needs_twin;
    bool may_diverge;
    bool is_harmless;                  /* the original cannot crash or hang: see stand_ins.h */
    bool follows, has_unset_variables; /* some origin of unset values is checked; a private one is */
    bool marks_local_memory;           /* and such a value may be stored there */
    bool one_group;                    /* the first group's local memory stands for all */
    bool is_repeatable;                /* no check is left to chance, so one clean launch clears all that are like it */
    uint64_t varies;                   /* what they must be alike in */

    uint64_t noted_launches; /* changes, under the lock of `rewritten`: see touches.h */
    /* These change: see verdicts.h. */
    _Atomic uint64_t clean[VERDICTS_KEPT], clean_count;
    atomic_bool is_applied; /* changes: written.h knows of the proof's ranges */
};

/* Returns a reference, or NULL if memory ran out. The caller holds the lock of the kernel's `rewritten`. */
struct strategy *strategy_for(const struct launch *launch, struct twin_kernel *kernel, const struct survey *survey);

/* Tells written.h what the proof knows, once the launch is sure to run. */
void strategy_apply(struct strategy *strategy, struct launch *launch, const struct survey *survey);
/* Adds the proof's ranges to the footprints of a launch that wants them. */
void strategy_footprints(const struct strategy *strategy, const struct launch *launch, const struct survey *survey,
                         struct footprint *footprints);

/* Whether the site is a barrier that only the launch could show to be convergent. */
static inline bool site_may_diverge(const struct site_facts *site) {
    return site->kind == SITE_BARRIER && (site->varies & VARIES_WITH_ITEM);
}
