/* Takes a build's source through the rewriter, or finds its answer in the cache. */
#pragma once

#include "layer/objects/records.h"
#include "layer/objects/target.h"

#include <jansson.h>

/* Returns the rewriter's answer (see rewriter/main.c), which may be a refusal, for the caller to release. Returns NULL,
 * and a constant reason in `*why`, if there is none. */
json_t *source_rewrite(const struct build *build, const struct target *target, const char *kernel, const char **why);
/* Likewise, but returns the request that gives that answer, or else a refusal. */
json_t *source_request(const struct build *build, const struct target *target, const char *kernel, const char **why);
