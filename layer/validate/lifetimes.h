/* Follows what each call makes, retains and releases, and reports a handle that is used after its last release. */
#pragma once

#include "layer/validate/call.h"

/* Before the call. Returns the specification's error if the driver must not be given one of its handles. */
cl_int lifetimes_admit(const struct call *call);
/* After a call that reached the driver. */
void lifetimes_follow(const struct call *call, cl_int status);

/* Reports the use of a handle that has been released. Returns whether the driver must not be given it. */
bool lifetimes_report(const char *call, const void *handle, const char *kernel);
