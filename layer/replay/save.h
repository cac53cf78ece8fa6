/* --save-launch: writes the first launch of each finding to a folder that is named after it. */
#pragma once

#include "layer/replay/capture.h"

/* For a collector, once the launch has ended. Returns the folder, which the launch's capture owns; or says why there is
 * none, and returns NULL. */
const char *save_launch(struct launch *launch, const struct finding *finding);
