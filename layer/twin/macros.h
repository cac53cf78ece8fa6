/* The driver's own macros, which decide what source it sees. They are learnt by building a probe, and remembered. */
#pragma once

#include "layer/records.h"
#include "layer/twin/target.h"

#include <jansson.h>

/* Returns an object from names to their values, or to null where the driver has no such macro, for the caller to
 * release; NULL on failure. It has the usual names, and the keys of `wanted`, which may be NULL. */
json_t *macros_of(struct context *context, const struct target *target, const char *options, json_t *wanted);
