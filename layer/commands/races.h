/* Reports commands that use the same bytes with nothing to order them. */
#pragma once

#include "layer/commands/command.h"

/* Compares a command that has just been placed with its rivals, and releases those. */
void races_check(struct command *command, struct standing *standing);

/* A user event is being set: reports the pairs that it alone could still have ordered. */
void races_review(void);
/* Drops those pairs instead. */
void races_forget(void);
