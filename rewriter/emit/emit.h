/* Prints the twin. Its text is compiled after device/, whose functions it calls. */
#pragma once

#include "rewriter/parse/tree.h"

/* The unit with `kernels`, and what they call, instrumented, and every other function left out. */
char *emit_unit(struct unit *unit, GPtrArray *kernels);
