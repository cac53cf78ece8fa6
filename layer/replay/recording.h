/* --record: writes every launch with its results, for `clsan compare`. A process has a folder of its own, and each
 * launch a folder in that which is a saved launch. Files with equal contents are links to one. */
#pragma once

#include "layer/replay/capture.h"

/* During the call: gives the capture its number among the process's launches. */
void recording_number(struct capture *capture);
/* For a collector. A launch that was not captured whole leaves only a manifest that says why. */
void recording_add(struct launch *launch, struct capture *capture);
