/* The checks between commands: bad-transfer, command-race, host-race and use-after-release. The wrappers tell them of
 * each command that the driver has accepted, and of each way in which the host learns that one has ended. Call with no
 * lock held. */
#pragma once

#include "layer/commands/transfer.h"
#include "layer/objects/order.h"

struct launch;

/* Before the driver's call. Each returns an error if that call would harm the process, and so must not be made. */
cl_int commands_admit_transfer(const struct transfer *transfer);
cl_int commands_admit_launch(struct launch *launch);

/* After the driver's call, whatever its result. */
void commands_add_transfer(const struct transfer *transfer);
/* What a pending command is found by. A zeroed one finds none. */
struct command_key {
    uint64_t likeness;
    ticket first_ticket;
};

/* After the driver has accepted the command. */
struct command_key commands_add_launch(struct launch *launch, const struct request *request);
/* Likewise, for a launch from the same place as that one, which uses the same bytes and none of the host's. Returns
 * false, having done nothing, if it must be added as any other. */
bool commands_repeat_launch(struct command_key key, const struct request *request);
/* A command that gives order, and whose use of memory, if any, is not known. */
ticket commands_add_request(const struct request *request);
/* One that runs a function of the application's, which thereby learns what has ended, and may change any memory. */
void commands_add_host_function(const struct request *request);

/* The application is about to learn that the command has this execution status. */
void commands_see_status(ticket command, cl_int status);
/* It is about to learn that these have ended. */
void commands_see_ended(const struct tickets *commands);
/* It is about to set the status of a user event. */
void commands_open_gate(cl_event event, cl_int status);

/* Something that clsan cannot follow may have ordered the commands so far, so none of them will give a finding. */
void commands_forget_all(void);
/* The application has let go of the queue, which some drivers take as a wait. */
void commands_forget_queue(const struct queue *queue);
