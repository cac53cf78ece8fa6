/* use-after-release. Each function reports a use, and then returns true: the driver would touch freed memory, so its
 * call must not be made. A finding that is turned off or suppressed leaves the call alone. */
#pragma once

#include "layer/commands/transfer.h"
#include "layer/launch/launch.h"

bool released_in_transfer(const struct transfer *transfer);
bool released_in_launch(struct launch *launch);
/* `call` is given a memory object's handle. */
bool released_handle(const char *call, cl_mem handle);
/* The driver has refused the value that clSetKernelArg was given, as no memory object. */
void released_argument(struct arg arg);
/* `call` is about to free the allocation at `address`, which a command may still be using. */
bool released_too_early(const char *call, const void *address);
