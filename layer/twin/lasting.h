/* Proofs that hold for every later launch with the same buffers and sizes, for as long as no buffer is released and
 * its bytes only become written. */
#pragma once

#include "layer/launch/launch.h"

struct twin_kernel;

/* Follows twin_launch. Returns the launch's kernel, which its build owns, if it has such a proof; else NULL. */
const struct twin_kernel *lasting_proof(struct launch *launch);
/* Whether the proof, or the bytes that the launch touches, may depend on the value of this argument. */
bool lasting_depends_on(const struct twin_kernel *kernel, cl_uint index);
/* False once the kernel's launches need more than their proof. */
bool lasting_holds(const struct twin_kernel *kernel);
