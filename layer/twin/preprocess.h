/* Has a unit preprocessed as the driver would, by asking the driver whatever the source asks of its preprocessor. */
#pragma once

#include "layer/objects/records.h"
#include "layer/objects/target.h"

#include <jansson.h>

/* Returns the answer of rewriter/parse/preprocess.h, which may be a refusal, for the caller to release; or NULL, and a
 * constant reason in `*why`. */
json_t *preprocess(const struct unit *unit, struct context *context, const struct target *target, const char **why);
