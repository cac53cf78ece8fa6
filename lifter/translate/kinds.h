/* The checks of values that are off by default need operations in the form that the source gave them. */
#pragma once

#include "common/kinds.h"

/* Those that are on, which the caller sets first; and those whose faults the module's compiler may have hidden. */
extern kind_set kinds_wanted, kinds_hidden;
