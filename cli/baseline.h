/* What the command does to suppression files, once its records are merged. */
#pragma once

#include "cli/base/merge.h"

/* Applies --prune-suppressions and --gen-suppressions. Complains, and returns false, if a file cannot be written. */
bool baseline_update(FILE *text, const struct merged *merged, const struct options *options);
void baseline_print_unused(FILE *text, const struct merged *merged, const struct options *options);
