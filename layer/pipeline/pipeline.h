/* The way of a launch, and of a transfer, through the checks. */
#pragma once

#include "layer/commands/transfer.h"
#include "layer/launch/launch.h"

/* The whole of the application's call: checks the launch, and returns what the driver would have. */
cl_int launch_run(const struct launch_call *call);

/* Counts a launch that the driver ran unseen, for the reason given. `kernel` is NULL if not even that is known. */
void launch_count_unchecked(cl_kernel kernel, const char *why);

/* Drives a wrapper, which is `while (transfer_step(&t)) t.status = driver.clEnqueue...;`. The driver is called again if
 * it lacked memory that clsan could spare, and not at all if a check forbids it. `status` is then the result. */
bool transfer_step(struct transfer *transfer);
