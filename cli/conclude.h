/* What running a program and `clsan report` both end with: the reports in files, the last notices, and the verdict. */
#pragma once

#include "cli/base/merge.h"

#include <stdio.h>

/* Gives up now, rather than after a long run, if a report's file or the source root is wrong. */
void conclude_check_paths(const struct options *options);

/* Opens the file that a pattern names, making its directories. Complains and returns NULL on failure. */
FILE *conclude_open(const char *pattern, const char *mode);
/* Returns whether all was written, and complains if not. */
bool conclude_close(FILE *out, const char *pattern);
bool conclude_write(const char *pattern, void (*write)(FILE *, const struct merged *, const struct options *),
                    const struct merged *merged, const struct options *options);

/* Prints the notices and, if `with_total`, the summary. Writes the reports. Returns the exit status. */
int conclude(FILE *text, const struct merged *merged, const struct options *options, bool with_total);
