/* Works out which bytes of an object a launch surely reads and writes. */
#pragma once

#include "layer/proof/trace.h"

/* If it is abandoned, what it has added to `ranges` still holds. */
void footprint_find(struct trace *trace, int object, struct proof_ranges *ranges);
