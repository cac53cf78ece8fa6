/* What the rewriter has told of an access, as fields of its record and as rows for people. */
#pragma once

#include "report/finding.h"
#include "report/record.h"

#include <stdio.h>

/* Adds the `calls`, `index`, `values` and `tests` of each side, the `blame`, the `group` and the `arguments`. */
void story_describe(json_t *record, const struct finding *finding);
/* Calls `take` with the text of each file that those point into. */
void story_each_text(const struct finding *finding, void (*take)(const char *text));

/* The heading of a side's values, such as "values for work-item 3", as a new string; NULL if it has none. */
json_t *story_heading(const json_t *finding, const json_t *side);
/* A new array of objects, each with the `words` of a row and perhaps its `place`. */
json_t *story_rows(const json_t *side);

/* Calls `visit` with each object of a finding that may name a line. */
void story_each_place(const json_t *finding, void (*visit)(json_t *place, void *data), void *data);

/* Whether the finding at `index` has the cause of the one before it. */
bool story_follows(const json_t *findings, size_t index);
