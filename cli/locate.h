/* --source-root: which of the project's files each place is in. */
#pragma once

#include "cli/base/merge.h"

/* Gives each place that it finds an "origin": a file relative to the root, with a line and a column. Does nothing if
 * `root_pattern` is NULL. */
void locate_sources(struct merged *merged, const char *root_pattern);
