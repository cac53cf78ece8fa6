/* The next thing down: the real loader, or the next layer. All of clsan's own OpenCL calls go through this table. */
#pragma once

/* The application may use any version of the API, so the layer names all of them. */
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>
#include <stdlib.h>

extern struct _cl_icd_dispatch driver;

/* The execution status of a command, or the error of asking for it. */
static inline cl_int driver_event_status(cl_event event) {
    cl_int status = CL_COMPLETE;
    cl_int error = driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return error ? error : status;
}

/* For the caller to free. It is empty if `program` is NULL or the driver does not say, and NULL if memory ran out. */
static inline char *driver_build_log(cl_program program, cl_device_id device) {
    size_t size = 0;
    if (program) driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && size) driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}
