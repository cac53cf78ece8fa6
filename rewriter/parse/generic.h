/* Which association a _Generic selects. libclang does not say, so it is asked in a second parse. */
#pragma once

#include "rewriter/parse/unit.h"

/* For the _Generic at `token`: 1 for its last association, 2 for the one before, and so on. */
int generic_choice_from_end(struct unit *unit, int token);
