/* For a launch that has no twin: runs the application's own kernel on copies of its buffers that lie between guard
 * bands, and copies back what changed. A changed band is an overrun, which never reaches the application's memory. */
#pragma once

#include "layer/launch/launch.h"

/* Takes the launch's place if it can, and adds what it sees, or why it could not, to the reason that the launch is
 * unchecked. The host never waits. */
void guard_launch(struct launch *launch);
