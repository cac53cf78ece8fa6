/* The rewriter's facts speak of the text that it was given. For SPIR-V that text is clsan's own, so they are made to
 * speak of what the module was compiled from. */
#pragma once

#include "layer/twin/rewritten.h"

/* Does nothing unless the build was lifted. Returns false if memory ran out. */
bool lifted_places_apply(struct rewritten *rewritten);
