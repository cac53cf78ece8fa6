/* The macros that go in front of device/ and the rewritten source, and so make one variant of them. */
#pragma once

#include "layer/twin/switches.h"

/* `kernels` has one for each of those in `rewritten`. The caller frees the text, which is NULL if memory ran out. */
char *definitions_of(const struct rewritten *rewritten, const struct built_kernel *kernels);
