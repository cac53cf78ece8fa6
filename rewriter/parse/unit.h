/* One preprocessed translation unit, parsed by libclang, and the way from its cursors to its tokens. */
#pragma once

#include "rewriter/parse/places.h"

#include <clang-c/Index.h>

/* A function's definition or prototype, with all of its tokens. */
struct declaration {
    CXCursor cursor;
    const char *name;
    int first, last;
    bool is_definition, is_kernel;
};

struct unit {
    struct source *source;
    CXTranslationUnit parsed;
    GArray *functions; /* of struct declaration, in order */
    GHashTable *types;
    bool has_generic_pointers;
    bool has_program_variables; /* writable ones */
};

/* `dialect` has the `target`, the language `version`, `generic` and `single_constants`. Any error in the source is
 * refused, because libclang drops what it cannot parse. */
struct unit *unit_parse(const json_t *preprocessed, const json_t *dialect);

struct token *unit_token(const struct unit *unit, int index);
int unit_token_at(const struct unit *unit, CXSourceLocation location);
void unit_extent(const struct unit *unit, CXCursor cursor, int *first, int *last);
/* The token that closes the bracket at `opening`. */
int unit_closing(const struct unit *unit, int opening);
/* Whether the application declared it, and not the language. */
bool unit_holds(CXCursor cursor);
const char *unit_string(CXString string);
/* An array of CXCursor. */
GArray *unit_children(CXCursor cursor);
