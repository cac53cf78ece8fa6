/* The next thing down: the real loader, or the next layer. All of clsan's own OpenCL calls go through this table. */
#pragma once

/* The application may use any version of the API, so the layer names all of them. */
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

extern struct _cl_icd_dispatch driver;
