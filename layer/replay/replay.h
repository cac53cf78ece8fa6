/* --replay, --save-launch and --record. A launch's inputs are copied just before it runs. Once its other findings are
 * in, a clean launch is run again on the copies and compared, and one that has a new finding is saved. */
#pragma once

#include "layer/launch/launch.h"

/* Call before anything is enqueued for the launch. Gives it a `capture`, if there is something to do. */
void replay_begin(struct launch *launch);
/* Call after the launch's other collectors have been added. */
void replay_follow(struct launch *launch, bool is_enqueued, bool runs_twin);
