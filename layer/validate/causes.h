/* Works out why the driver refused a call, from its arguments and from queries. Drivers differ in the error that they
 * give for one fault, so a cause is a rule of the specification that the call surely breaks, whatever the error. */
#pragma once

#include "layer/objects/records.h"
#include "layer/validate/call.h"

struct diagnosis {
    struct refusal refusal;
    bool is_consequence;       /* of a fault that has been reported */
    char name[256], text[320]; /* what the refusal points to */
};

/* `kernel` is the record of the call's, or NULL. */
void causes_find(const struct call *call, const struct kernel *kernel, struct diagnosis *diagnosis);
/* Whether the kernel, with its arguments as they are, needs more local memory than the device has. */
bool causes_lacks_local_memory(cl_kernel kernel, cl_device_id device, struct refusal *refusal);

/* Of the image that a call of any version would make. */
cl_image_desc causes_image_shape(const struct call *call);

/* The rest is for the files that find causes. Each returns whether it has found one. */

bool causes_of_launch(const struct call *call, const struct kernel *kernel, struct diagnosis *diagnosis);
bool causes_of_program(const struct call *call, struct diagnosis *diagnosis);
bool causes_of_memory(const struct call *call, struct diagnosis *diagnosis);

/* Copies the refusal, with its strings, but for its status. Returns true. */
bool diagnose(struct diagnosis *diagnosis, struct refusal refusal);
/* The context of a handle that is alive, or NULL. */
cl_context context_of(enum handle_type type, void *handle);
/* Fills in up to DEVICE_LIMIT of the context's devices, and returns how many. */
enum { DEVICE_LIMIT = 64 };
size_t devices_of(cl_context context, cl_device_id *devices);
/* The device's answer to a query for an unsigned number, or 0. */
uint64_t device_number(cl_device_id device, cl_device_info name);
