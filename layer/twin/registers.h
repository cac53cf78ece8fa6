/* Limits the registers of a small twin. NVIDIA's compiler gives every work-item as many as the slow path of the race
 * check would like, and then only a quarter of the work-items fit on the device at once. */
#pragma once

#include "layer/twin/switches.h"

/* An option for the build of these kernels, one for each of `rewritten`'s; or "". */
const char *register_option(const struct rewritten *rewritten, const struct built_kernel *kernels);
