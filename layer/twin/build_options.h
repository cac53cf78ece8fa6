/* Splits an application's build options into those for the preprocessor and those for the compiler. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

struct build_options {
    json_t *defines; /* -D, -U, -I and -include, as words for clang */
    char *probe;     /* all the others, which may decide the driver's own macros */
    char *twin;      /* the others that a twin can be built with */
};

/* Returns false if memory ran out. Either way the caller frees the parts. */
bool build_options_split(const char *text, struct build_options *parts);
void build_options_free(struct build_options *parts);
