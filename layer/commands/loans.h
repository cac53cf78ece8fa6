/* host-race: host memory that is lent to a command, from its call until the application has seen it end. The host must
 * not free it or leave its stack frame, nor change what the command reads, nor touch what it writes. */
#pragma once

#include "layer/commands/command.h"

/* The command, which has been placed and does not block, has this use of the host's memory at `addresses`. `queue` is
 * the command's. */
void loans_add(struct command *command, const struct use *use, struct range addresses, cl_command_queue queue,
               const struct standing *standing);

/* A user event is being set: begins to watch for the commands that no other holds back. */
void loans_follow_gate(void);

/* A command that is about to be enqueued will use these addresses. If it changes them, what is watched there is
 * compared for the last time. */
void loans_recall(struct range addresses, bool changes);
/* The driver may change them until the command has ended, so nothing there is compared before then. */
void loans_expect_changes(struct range addresses, ticket command);

/* Reports frames that have gone and traps that have sprung. It is cheap if there can be none. */
void loans_review(void);
/* The application is freeing the block. Returns whether a command still uses it. */
bool loans_check_free(struct range block);
/* Call before the application learns that commands have ended, once order.h knows. */
void loans_settle(void);
/* Stops watching, without a last look. */
void loans_forget(void);
