/* The --json and --log files, to which the program's processes add as they go. */
#pragma once

#include "common/options.h"

/* Makes sure that they can be written, and empties them unless they belong to a run that is still going on. */
void streams_prepare(const struct options *options);
