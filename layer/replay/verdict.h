/* Runs a captured launch twice, and decides whether a difference is a finding or has an innocent explanation. */
#pragma once

#include "layer/replay/capture.h"

/* Reports each argument whose results differ. Returns false, with the reason, if the launch cannot be compared. */
bool verdict_reach(struct launch *launch, struct capture *capture, struct trouble *trouble);
