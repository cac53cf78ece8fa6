/* The host's memory that a new buffer or image is made from. */
#pragma once

#include "layer/validate/call.h"

/* Before a call that makes a memory object. Returns an error if the host's array is too short for it. */
cl_int host_pointers_admit(const struct call *call);
