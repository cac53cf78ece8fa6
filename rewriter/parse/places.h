/* Leads from the preprocessor's output back to lines and columns in the text that the application wrote. */
#pragma once

#include "rewriter/parse/tokens.h"

#include <jansson.h>

struct source_file {
    const char *name; /* NULL for the text that the application handed over */
    const char *text;
    GArray *tokens; /* made when first needed */
};

struct source_place {
    const struct source_file *file;
    unsigned line, column, width;
};

/* A name that a condition took for 0. */
struct undefined_name {
    const char *name;
    struct source_place place;
};

/* Preprocessed text, as tokens that know their file and line. Line markers are gone, and a pragma is one token. */
struct source {
    char *text; /* with the markers blanked out, for the parser */
    GArray *tokens;
    GPtrArray *files, *undefined;
    GHashTable *matches; /* for each line that was asked about, where its tokens came from */
};

struct source *source_from(const json_t *preprocessed);

/* The place of tokens `first` to `last`. What a macro made is placed at the macro's name. */
struct source_place source_place(struct source *source, int first, int last);
