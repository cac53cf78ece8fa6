/* --replay and --save-launch. A launch's inputs are copied just before it runs. Once its other findings are in, a clean
 * launch is run again on the copies and compared, and one that has a finding is saved. */
#pragma once

#include "layer/launch/launch.h"

struct capture;

/* Call before anything is enqueued for the launch. Returns NULL if there is nothing to do, or nothing can be done. */
struct capture *replay_begin(struct launch *launch);
/* Call after the launch's other collectors have been added. Takes over the capture, which may be NULL. */
void replay_follow(struct launch *launch, struct capture *capture, bool is_enqueued, bool runs_twin);
