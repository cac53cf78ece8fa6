/* What a summary record comes to: its line of text, and whether the run fails. */
#pragma once

#include "common/options.h"
#include "report/record.h"

#include <stdio.h>

/* "1 error, 0 warnings; 12 of 12 launches checked", with a newline. */
void tally_print(FILE *out, const json_t *summary);

/* Why --require-checked fails this summary, or NULL. */
const char *tally_gap(const json_t *summary, const struct options *options);
/* Why the first record that is missing from this summary was lost, or NULL. That fails any run. */
const char *tally_loss(const json_t *summary);
/* Whether what was recorded fails the run. */
bool tally_fails(const json_t *summary, const struct options *options);
/* The exit status of a run that fails. */
int tally_status(const struct options *options);
