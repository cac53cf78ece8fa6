/* Works out what is known before the launch. */
#pragma once

#include "lifter/ir/ir.h"

/* Returns whether anything changed. `function` may be NULL for a block that has only constants. */
bool fold_block(struct function *function, struct block *block);
