/* Finds the sites that cannot take part in any race. */
#pragma once

#include "layer/proof/trace.h"

/* Clears PROVED_RACE_FREE for the others. If it is abandoned, the bits that are left mean nothing. */
void races_rule_out(struct trace *trace, uint8_t *sites);
