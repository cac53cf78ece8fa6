/* Turns the preprocessor's options into arguments for clang that mean what the driver took them to mean. */
#pragma once

#include "layer/objects/records.h"
#include "layer/objects/target.h"
#include "layer/twin/build_options.h"

/* Returns an array for the caller to release, or NULL if the driver would not say. `macros` is from macros.h. */
json_t *defines_of(struct context *context, const struct target *target, const struct build_options *parts,
                   const json_t *macros);
