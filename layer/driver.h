/* The next thing down: the real loader, or the next layer. All of clsan's own OpenCL calls go through this table. */
#pragma once

#include <CL/cl_icd.h>

extern struct _cl_icd_dispatch driver;
