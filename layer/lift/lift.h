/* Makes a launch of SPIR-V look like one of OpenCL C to all that follows. */
#pragma once

#include "layer/launch/launch.h"
#include "layer/objects/settings.h"

/* Puts other records in the place of the launch's kernel and of `*arguments`, which its `args` are, unless the kernel
 * is no SPIR-V. Returns NULL, or why the launch cannot be followed. */
const char *lift_launch(struct launch *launch, struct arguments **arguments);
