/* --dump: writes down what clsan made of each kernel, in a folder for each. Without the option these do nothing. */
#pragma once

#include "layer/twin/strategy.h"

/* One unit of a twin, as the pieces that the driver was given, with the log of `program`, which may be NULL. */
void dump_build(const struct rewritten *rewritten, cl_uint count, const char *const *texts, const char *options,
                cl_program program);

/* What was decided for a launch, whose coverage is set, and for each of its kernel's sites. The caller holds the lock
 * of the `rewritten`. */
void dump_decision(const struct launch *launch, const struct twin_kernel *kernel, const struct survey *survey,
                   const struct strategy *strategy, enum twin_outcome outcome);
/* A kernel that has no twin. */
void dump_refusal(const struct launch *launch, const char *why);
