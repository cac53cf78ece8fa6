/* The builds of a rewritten kernel. Each has some checks switched on, and serves any launch that needs no others. A new
 * one has all the checks of the last as well, and after a few all that there are, so that a kernel is not built again
 * and again. */
#pragma once

#include "layer/twin/switches.h"

/* Returns the build of `kernel` that has at least `wanted`. The caller holds the lock of its `rewritten`, which owns
 * the result, and the reason in `*why` if that is NULL. The lock is let go while any thread builds what is missing. */
const struct built_kernel *variant_for(struct twin_kernel *kernel, const struct switches *wanted, const char **why);

/* Builds the twin that has every check on, follows unset values and makes barriers meet, as far as the kernel can.
 * Unless it is to be thorough, a very large kernel gets checks of bounds instead; if it is, the plain form too. */
bool variants_build_fullest(struct twin_kernel *kernel, bool is_thorough, const char **why);

void variants_free(struct rewritten *rewritten);
