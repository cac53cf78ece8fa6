/* Splits an application's build options into those for the preprocessor and those for the compiler. Each keeps the
 * application's spelling, because drivers differ on quotes and backslashes. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

struct build_options {
    json_t *defines; /* -D, -U, -I and -include, each with its value */
    char *probe;     /* all the others, which may decide the driver's own macros */
    char *search;    /* those, and -I */
    char *twin;      /* the others that a twin can be built with */
};

/* Returns false if memory ran out. Either way the caller frees the parts. */
bool build_options_split(const char *text, struct build_options *parts);
void build_options_free(struct build_options *parts);

/* Passes the quote that may open an option. */
static inline const char *option_start(const char *option) { return option + (*option == '"' || *option == '\''); }
