/* use-after-release. Each function reports a use, and then returns true: the driver would touch freed memory, so its
 * call must not be made. A finding that is turned off or suppressed leaves the call alone. */
#pragma once

#include "layer/commands/transfer.h"
#include "layer/launch/launch.h"

bool released_in_transfer(const struct transfer *transfer);
bool released_in_launch(struct launch *launch);
/* `call` is given a memory object's handle. */
bool released_handle(const char *call, cl_mem handle);
/* clSetKernelArg is given a value. Unless the driver has refused it as no memory object, it may be a mere number. */
bool released_argument(cl_kernel kernel, cl_uint index, struct arg arg, bool is_refused);
/* `call` is about to free the allocation at `address`, which a command may still be using. */
bool released_too_early(const char *call, const void *address);
