/* Runs the collectors of launches that have ended, at the application's own waits. */
#pragma once

#include "layer/records.h"

/* Call after any wait of the application's has returned, such as a blocking transfer, with no lock held. Collects every
 * launch that the application could know to have ended. It costs one load when nothing is pending. */
void collect_after_wait(void);

/* False inside a callback of the driver's, where nothing may wait for a command. */
bool collect_may_block(void);
