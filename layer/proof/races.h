/* Finds the sites that cannot take part in any race. */
#pragma once

#include "layer/proof/trace.h"

/* Marks the others, in an array with an entry for each site. If it is abandoned, it has not marked them all. */
void races_find(struct trace *trace, bool *may_race);
