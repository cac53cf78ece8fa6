/* From a function to a kernel in OpenCL C. */
#pragma once

#include "lifter/ir/ir.h"

struct printed {
    const char *entry; /* the kernel's name in the text */
    const char *text;
    GPtrArray *places; /* for each line of the text, where it comes from, or NULL */
};

struct printed print_kernel(struct function *function);
