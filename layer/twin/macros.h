/* The driver's own macros, which decide what source it sees. They are learnt by building a probe, and remembered.
 *
 * A question is a macro's name, `defined(NAME)`, or an operator with its operand, as in `__has_builtin(NAME)`. Its
 * answer is what the driver expands it to, or null where the driver has no such macro or operator. */
#pragma once

#include "layer/objects/records.h"
#include "layer/objects/target.h"

#include <jansson.h>

/* Beside the answers, under this key, is a string with a digit for each `enum layout_fact`. */
#define MACROS_LAYOUT "(layout)"
enum layout_fact {
    GLOBAL_POINTER_SIZE,
    CONSTANT_POINTER_SIZE,
    LOCAL_POINTER_SIZE,
    PRIVATE_POINTER_SIZE,
    REAL_LITERAL_SIZE,
    PLAIN_POINTERS_ARE_PRIVATE, /* though the language's version has generic ones */
    LAYOUT_FACTS
};

/* Returns an object from questions to answers, for the caller to release; NULL on failure. It has the usual names, and
 * the keys of `wanted`, which may be NULL. Questions about files are left out, as their answers do not last. */
json_t *macros_of(struct context *context, const struct target *target, const char *options, json_t *wanted);

/* Adds to `macros` the answers to the questions about files in `wanted`. Returns false on failure. */
bool macros_ask_of_files(struct context *context, const struct target *target, const char *options, json_t *wanted,
                         json_t *macros);
