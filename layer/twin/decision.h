/* The steps that fill in a strategy, in their order. */
#pragma once

#include "layer/twin/strategy.h"

struct decision {
    const struct launch *launch;
    const struct twin_kernel *kernel;
    const struct survey *survey;
    struct strategy *strategy;
    kind_set kinds;
    uint8_t *uses; /* zeroed room for decide_checks, one for each of the survey's objects */
};

/* Asks the prover about the launch. */
void decide_proofs(const struct decision *decision);
/* What each object needs and each site checks, given what was proved. */
void decide_checks(const struct decision *decision);
/* Whether one work-group can stand for all, and one launch for those like it. */
void decide_shortcuts(const struct decision *decision);
