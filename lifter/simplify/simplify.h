/* Takes out what C++ and an unoptimised build put between a pointer and its object, and between an index and the ids
 * that it is made from. Every access to memory that work-items share stays, in its order. */
#pragma once

#include "lifter/ir/ir.h"

void simplify(struct function *function);
