/* Cuts a kernel down to what decides its addresses and its barriers, for proofs at launch. */
#pragma once

#include "rewriter/parse/tree.h"

/* Runs after the analyses. Sets the kernel's `slice`, and `slice_root` and `slice_variables` among its traits. */
void slice_make(struct kernel *kernel);
