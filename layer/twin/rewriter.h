/* Runs the rewriter, which is a process of its own. rewriter/main.c describes its requests and answers. */
#pragma once

#include "common/cache.h"

#include <jansson.h>

/* Takes over the request, which may be NULL. The caller releases the answer. Without one, `*why` is a constant reason.
 */
json_t *rewriter_ask(json_t *request, const char **why);
/* Adds what tells this rewriter from another to a key in the cache. */
void rewriter_identify(struct digest *key);
