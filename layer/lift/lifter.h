/* Takes one kernel of a build's modules through the lifter, or finds its answer in the cache. */
#pragma once

#include "layer/lift/modules.h"

/* Returns the answer (see lifter/main.c), which may be a refusal, for the caller to release. Returns NULL, and a
 * constant reason in `*why`, if there is none. */
json_t *lifter_ask(const struct modules *modules, const char *kernel, const char **why);
