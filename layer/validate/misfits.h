/* The rule of argument-mismatch: whether what was given for an argument fits its parameter. */
#pragma once

#include "layer/validate/parameters.h"

/* Its cause is MISFIT_NONE if the argument fits, or if there is no telling. */
struct misfit misfit_of(const struct kernel *kernel, cl_uint index, const struct parameter *parameter,
                        const struct arg *arg);

/* Whether a driver that took the argument could crash on it. */
bool misfit_harms(const struct misfit *misfit);

/* The handle that the argument's bytes would be, or NULL. */
void *arg_as_handle(const struct arg *arg);
