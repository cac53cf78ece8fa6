/* From a kernel's SPIR-V, and that of all it calls, to one function. */
#pragma once

#include "lifter/read/module.h"

/* `modules` are those of the program. */
struct function *translate_kernel(GPtrArray *modules, const char *name);
