/* What translation is told and finds out about the kernel as a whole. The checks of values that are off by default need
 * operations in the form that the source gave them. */
#pragma once

#include "common/kinds.h"

#include <stdbool.h>

/* Those that are on, which the caller sets first; and those whose faults the module's compiler may have hidden. */
extern kind_set kinds_wanted, kinds_hidden;
/* Whether that compiler has optimised some of the kernel. */
extern bool is_optimised;

/* The operations on floats that the driver may reorder, and the others. */
extern size_t relaxed_operations, strict_operations;
