/* What a kernel's parameters take, from its source or else from the driver. The kernel owns what these return. */
#pragma once

#include "layer/objects/records.h"

struct parameter {
    enum argument_class takes;
    size_t size;                                /* of a value; 0 if it is not known */
    const char *name, *type, *members, *layout; /* any may be NULL; see twin_parameter */
    bool read, written;                         /* of an image */
};

/* Each returns one for each argument, or NULL. */

/* The best that has been found out so far, if parameters_of has been called. It is cheap. */
const struct parameter *parameters_known(const struct kernel *kernel);
/* What clGetKernelArgInfo tells. */
const struct parameter *parameters_from_driver(const struct kernel *kernel);
/* The best that can be had. It may run the rewriter, so hold no lock. `device` may be NULL. */
const struct parameter *parameters_of(const struct kernel *kernel, cl_device_id device);
