/* Where names are used, in the parts of the source that are never evaluated too. */
#pragma once

#include "rewriter/parse/tree.h"

/* Whether the cursor, but for implicit conversions, is a use of the name at `token`. */
bool names_declaration(const struct unit *unit, CXCursor cursor, int token);

/* Marks the functions that the twin names otherwise than by the calls in `called`, such as in a sizeof or in a block
 * that is enqueued. The twin has those as they were written, beside any copies. */
void keep_named_functions(struct kernel *kernel, GHashTable *called);

/* The cursors of the variables, types and constants that the function declares. */
GArray *declarations_in(const struct function *function);

/* Has the kernel's twin spell `declaration` as `spelling` where the function uses it. False, with nothing changed, if
 * that name occurs somewhere that clang does not account for. */
bool respell(struct kernel *kernel, const struct function *function, CXCursor declaration, const char *spelling);
