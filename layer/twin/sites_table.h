/* The table that --dump writes: for each site of a kernel, what was proved, what is checked, and why. */
#pragma once

#include "layer/twin/strategy.h"

#include <stdio.h>

void sites_table(FILE *out, const struct twin_kernel *kernel, const struct strategy *strategy);
