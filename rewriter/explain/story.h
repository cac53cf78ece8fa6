/* What is told of one access: the calls that led to it, the values that made its address, and the tests that it had
 * passed. docs/formats.md has the fields. A place is [file, line, column, width], where the file is an index. */
#pragma once

#include "rewriter/explain/walk.h"

/* One side of a finding. `arrival` is NULL if the walk did not find the access. */
struct side {
    struct walk *walk;
    const struct arrival *arrival;
};

json_t *story_of(struct side side);
/* Where an array is declared, or NULL for an argument; and the first few places other than `load` that store to it. */
json_t *story_declaration(const struct variable *object);
json_t *story_stores(const struct kernel *kernel, const struct variable *object, const struct site *load);
/* The files that places have named so far, each as [name or null, text]. */
json_t *story_files(void);

json_t *story_place(struct spot spot);
/* The node as the compiler saw it, with macros expanded. */
json_t *story_text(struct spot spot);
/* A term as the source calls it, and its number as text; NULL if there is no telling. */
json_t *story_name(const struct term *term);
json_t *story_number(const struct term *term);

/* A comparison that is part of a condition, and how it came out. */
struct comparison {
    struct term *term;
    bool holds, is_decided;
};

/* Adds to an array of those. `holds` counts only if `is_decided`. */
void comparisons_in(struct term *condition, bool holds, bool is_decided, GArray *found);
/* Whether something that varies went into both values. What is loaded is not made from its address. */
bool terms_share(struct term *a, struct term *b);
