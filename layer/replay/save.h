/* Writes a launch that has a finding under the folder of --save-launch, and says where, or why not. */
#pragma once

#include "layer/replay/capture.h"

/* Only collectors call this, so one thread at a time. */
void save_launch(const struct launch *launch, struct capture *capture);
