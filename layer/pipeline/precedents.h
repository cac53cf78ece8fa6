/* Each thread's latest launches that were proved, and had nothing else to be checked. A loop makes those again and
 * again, and they then need none of the pipeline but their place among the commands. */
#pragma once

#include "layer/commands/commands.h"
#include "layer/launch/pending.h"

/* During the call, once the launch has been enqueued and has that command. */
void precedents_note(struct pending_launch *pending, struct command_key command);

/* If the call repeats such a launch: counts its buffers as changed, and returns true. The original may then be
 * enqueued. Sets `*command` to the precedent's if it has the same callers too. */
bool precedents_follow(const struct launch_call *call, const struct kernel *kernel, const struct queue *queue,
                       const struct callers *callers, struct command_key *command);
/* A launch that followed one has needed a command of its own. */
void precedents_update(const struct launch_call *call, const struct launch *launch, struct command_key command);
