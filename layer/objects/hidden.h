/* clsan's own OpenCL objects. They are made and released here, so that the reference counts which the application reads
 * can leave them out. The creators return NULL on failure. */
#pragma once

#include "layer/objects/records.h"

cl_mem hidden_buffer(struct context *context, cl_mem_flags flags, size_t size, void *host);
cl_mem hidden_sub_buffer(struct context *context, cl_mem parent, cl_buffer_region region);
void hidden_release_buffer(struct context *context, cl_mem buffer);

cl_program hidden_program(struct context *context, cl_uint count, const char **texts);
cl_program hidden_binary(struct context *context, cl_device_id device, const unsigned char *binary, size_t size);
/* These three keep the driver's compiler from writing to the application's standard streams. */
cl_int hidden_build(cl_program program, cl_device_id device, const char *options);
cl_int hidden_compile(cl_program program, cl_device_id device, const char *options);
cl_program hidden_link(struct context *context, cl_device_id device, const char *options, cl_uint count,
                       const cl_program *parts);
void hidden_release_program(struct context *context, cl_program program);

/* An older driver has no entry for the calls of OpenCL 2.1, and the loader would jump to one all the same. */
bool device_has_version_2_1(cl_device_id device);

/* A function of the device's platform, or NULL. */
void *device_extension(cl_device_id device, const char *name);

/* Another kernel object for the same function of the application's build, whose arguments are yet to be set. The
 * program cannot be built again while it lives, so the caller releases it, with clReleaseKernel, as soon as it can. */
cl_kernel hidden_kernel_like(const struct kernel *kernel, cl_device_id device);

/* An in-order queue that never holds a command which waits for the application. The context owns it. */
cl_command_queue hidden_queue(struct context *context, cl_device_id device);

/* Call on a new context before anything else is attached to it, so that all the rest is destroyed first. Returns false
 * if memory ran out. */
bool hidden_start(struct context *context);
/* How much of the context's reference count is due to hidden objects. */
cl_uint hidden_references(struct context *context);
/* Call before the application reads the reference count of a queue, or of one of its events. */
void hidden_let_go_of(cl_command_queue handle);
