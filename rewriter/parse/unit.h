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
    bool is_kept; /* the twin has it as it was written */
};

/* A function's body that clang has errors for, and was shown as empty. */
struct bad_body {
    int opening;
    const char *error;
};

struct unit {
    struct source *source;
    CXTranslationUnit parsed;
    GArray *functions; /* of struct declaration, in order */
    GArray *bad_bodies;
    char **arguments;
    GString *named_strings; /* declarations that go in front of the twin */
    GHashTable *types, *generic_choices, *instances;
    bool is_cpp, has_generic_pointers;
    bool has_program_variables; /* writable ones */
};

/* `dialect` has the `target`, the language `version`, `cpp`, `generic` and `single_constants`. libclang drops what it
 * cannot parse, so an error is refused: here, or by unit_require_parsed if it is inside a function. */
struct unit *unit_parse(const json_t *preprocessed, const json_t *dialect);
void unit_require_parsed(const struct unit *unit, const struct declaration *function);
/* Parses another text as the unit was parsed. Errors are ignored. */
CXTranslationUnit unit_parse_variant(const struct unit *unit, const char *text);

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
