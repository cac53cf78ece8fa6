/* The twin's own code is in the .cl files here, as templates that read as the code they make.
 *
 *   //: NAME          begins a template
 *   $name, ${name}    a hole: what the caller gave by that name, or else the template of that name, with the same holes
 *   ... //? a !b      a line that is left out unless the number `a` is not 0 and `b` is
 *   // ...            a comment
 *
 * Lines are joined by spaces, so that the twin keeps the lines of the application's source. */
#pragma once

#include "rewriter/analyse/holes.h"

/* The first hole of a name counts. */
void put_template(struct printer *printer, const char *name, const struct hole *holes);
/* The same as text, from holes that are all texts and numbers. */
char *filled_in(const char *name, const struct hole *holes);
