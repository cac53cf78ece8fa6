/* argument-mismatch and image-aliasing. A kernel's source is parsed at its first launch, so what is set before then is
 * judged at that launch, unless the driver refuses it or might crash on it. */
#pragma once

#include "layer/launch/launch.h"

/* Whether the argument is a number or a buffer that needs neither call below, if the driver takes it. That is how a
 * loop's calls end. It then sets `memory`, to a reference or NULL. */
bool arguments_plainly_fit(const struct kernel *kernel, cl_uint index, struct arg *arg);

/* Before and after the driver's call that sets an argument. The first returns an error if that must not be made. Both
 * accept a NULL kernel. */
cl_int arguments_admit(const struct kernel *kernel, cl_uint index, const struct arg *arg);
void arguments_follow(const struct kernel *kernel, cl_uint index, const struct arg *arg, cl_int status);

/* Returns an error if the launch must not be made. */
cl_int arguments_admit_launch(struct launch *launch);

/* For the cause of a refused launch: whether the last try at setting an argument failed, with a finding of its own;
 * whether an argument that has been reported forbids launches; and a parameter's name, or NULL. */
bool arguments_was_reported(const struct kernel *kernel, cl_uint index);
bool arguments_forbid_launch(const struct kernel *kernel);
const char *arguments_name(const struct kernel *kernel, cl_device_id device, cl_uint index);
