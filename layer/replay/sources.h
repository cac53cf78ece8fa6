/* Gives a captured launch its program, which only a first replay or a saved launch needs. */
#pragma once

#include "layer/replay/capture.h"

/* A unit that included files is given as it was preprocessed at the application's build. Does nothing a second time. */
bool sources_add(struct capture *capture, const struct launch *launch, struct trouble *trouble);
/* Then adds, for each source that was preprocessed, what leads back to its own lines: see layer/twin/saved.h. */
bool sources_add_places(struct capture *capture, const struct launch *launch, struct trouble *trouble);
