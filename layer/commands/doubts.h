/* Pairs of commands that nothing orders, and that share no byte which a proof knows of. What their twins touched may
 * settle it, once they have ended. */
#pragma once

#include "layer/commands/command.h"

/* `misuse` is what the finding would be. Both commands have listed their bytes. */
void doubts_add(struct command *later, struct command *earlier, enum misuse misuse);
/* Settles those whose twins have been collected. */
void doubts_review(void);
