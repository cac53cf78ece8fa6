/* Has the driver build a twin, or loads the binary of an earlier build from the cache. */
#pragma once

#include "layer/twin/rewritten.h"

/* `definitions` go in front of each unit. Returns a hidden program; or NULL, and perhaps a reason in `*failure` for the
 * caller to free. */
cl_program compile_twin(const struct rewritten *rewritten, const char *definitions, const char *more_options,
                        char **failure);
