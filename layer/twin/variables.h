/* A program's variables live in its build, so the twin has one set and the original another. Whichever runs first has
 * the values, and the program's later launches must stay with it. */
#pragma once

#include "layer/twin/rewritten.h"

/* Why the kernel's twin may not run, or NULL. */
const char *variables_forbid_twin(const struct twin_kernel *kernel);
void variables_note_twin(struct launch *launch, const struct twin_kernel *kernel);
