/* The facts about a kernel, as the library reads them: see common/facts.h and common/wire.h. */
#pragma once

#include "rewriter/parse/tree.h"

#include <jansson.h>

/* `files` gathers, as pairs of name and text, the files that sites are in; a unit's own text has a null name. */
json_t *answer_for(struct kernel *kernel, json_t *files);
