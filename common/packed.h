/* JSON values in the cache. Most of their bytes are source text, which JSON's own syntax makes slow to read, so they
 * are kept in a form whose strings are simply copied. */
#pragma once

#include "common/cache.h"

#include <jansson.h>
#include <stdbool.h>

/* For the caller to release; or NULL. An entry that is JSON text is read too. */
json_t *packed_load(const char *shelf, struct digest key);
void packed_store(const char *shelf, struct digest key, const json_t *value);
/* Folds the value into a key. Returns false if memory ran out. */
bool packed_digest(struct digest *key, const json_t *value);
