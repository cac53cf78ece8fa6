/* failed-call: a call that should have done work returned an error. */
#pragma once

#include "layer/validate/call.h"

/* After any call that has failed. `status` is 0 if it has only NULL to fail with. */
void failures_follow(const struct call *call, cl_int status);

/* Reports a call that the driver would end the process for. Returns whether it is to fail in the driver's place. */
bool failures_preempt(const char *call, const char *kernel, struct refusal refusal);

/* The application has cancelled commands by a user event, so waits may fail by its own choice. */
void failures_expect_cancellation(void);
