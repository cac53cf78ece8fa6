/* The host's memory that a new buffer or image is made from. */
#pragma once

#include "layer/validate/call.h"

/* Before a call that makes a memory object. Reports a host array that is too short for it. */
void host_pointers_check(const struct call *call);
