/* One kernel of a SPIR-V build, as OpenCL C. */
#pragma once

#include "common/kinds.h"
#include "layer/objects/records.h"

struct lifting {
    struct record record;
    struct lifting *next;
    char *symbol, *name, *entry;
    struct build *build; /* with one unit, or with none and the reason */
    kind_set hidden;     /* faults that may not show in it */
    cl_uint pointer_count;
    struct inner_pointer *pointers;
};

/* Lifts the kernel, the first time. Its build owns the result. NULL if memory ran out. */
struct lifting *lifting_of(const struct kernel *kernel, cl_device_id device);
