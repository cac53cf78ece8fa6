/* Has a helper find the user's own files for a finding's places, before the finding is written. */
#pragma once

#include "report/finding.h"

#include <jansson.h>

/* Under `clsan rerun`: the folder of the launch that is running. */
#define SAVED_LAUNCH_VARIABLE "CLSAN_SAVED_LAUNCH"

/* Where to look, as a new object: the `root` if one was given, the working `directory`, and the `files` that the
 * command line and the host's stacks name. */
json_t *locator_search(const struct finding *finding);

/* For report_locate_with, whose lock guards what this remembers. */
void locator_run(json_t *record, const json_t *sources, const struct finding *finding);
