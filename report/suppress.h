/* Suppression files, which docs/suppressions.md describes. The rules are kept as a JSON array. */
#pragma once

#include "report/record.h"

#include <stdio.h>

/* Appends the rules of a file. `complain` gets a message for each wrong line, or for a file that cannot be read, and
 * the result is then false. */
bool suppress_load(json_t *rules, const char *path, void (*complain)(const char *format, ...));
/* Likewise for the contents of a file. */
bool suppress_parse(json_t *rules, const char *path, const char *text, size_t size,
                    void (*complain)(const char *format, ...));

/* Whether any rule accepts the finding. Each rule that does is marked as "used". */
bool suppress_matches(json_t *rules, const json_t *finding);

/* Writes rules that accept an array of findings. */
void suppress_generate(FILE *out, const json_t *findings);
