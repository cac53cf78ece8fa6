/* Chooses the language and the target that clang parses a source for, from what the driver's probe said. */
#pragma once

#include <jansson.h>

/* Returns the dialect of rewriter/parse/unit.h, for the caller to release; or NULL and a constant reason. */
json_t *dialect_of(const json_t *macros, const char **why);
