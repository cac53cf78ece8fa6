/* Host memory that is lent to a command which does not block. What a write is still to take must stay as it is until
 * the application has seen that write end, so it is summed up at the call and again just before then. */
#pragma once

#include "layer/commands/use.h"
#include "layer/objects/order.h"

/* The command that has this ticket will read `source`, which is host memory. */
void loans_watch(const struct transfer *transfer, const struct use *source, ticket command);
/* The driver may change these addresses from now on: compares what is watched there for the last time. */
void loans_recall(struct range addresses);
/* It may do so until the command has ended, so nothing there is watched before then. */
void loans_expect_changes(struct range addresses, ticket command);

/* Call before the application learns that commands have ended, once order.h knows. */
void loans_settle(void);
/* Stops watching, without a last look. */
void loans_forget(void);
