/* How one launch differs between two runs, as lines of text. Each function returns a new array of strings, which is
 * empty if there is no such difference. */
#pragma once

#include "cli/compare/recorded.h"

/* In what the kernel left in memory. */
json_t *differences_in_results(const struct recorded pair[2], double tolerance);
/* In what the host gave it: sizes, arguments, and the memory that it may read. */
json_t *differences_in_inputs(const struct recorded pair[2], double tolerance);
/* In what ran: the device, the driver, the build options and the source. */
json_t *differences_in_builds(const struct recorded pair[2]);
