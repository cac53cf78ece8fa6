/* What a twin needs to know of the device that it is for. */
#pragma once

#include "common/cache.h"
#include "layer/process/driver.h"

#include <stdbool.h>

struct target {
    cl_device_id device;
    struct digest identity; /* of the device, its driver and the driver's environment, for keys in the cache */
    bool is_cpu, has_wide_atomics;
    bool takes_register_limit;   /* as NVIDIA's compiler does */
    bool splits_at_barriers;     /* as PoCL does: see rewriter/analyse/shapes.c */
    bool has_fragile_vectoriser; /* as Intel's CPU runtime has, which recurses for ever on some twins */
    bool splits_local_variables; /* as it does too: see CLSAN_LOCAL_VARIABLE in device/context.cl */

    bool caches_builds; /* by itself, and compiles every kernel when asked for a binary */
    cl_uint compute_units;
    size_t largest_group;
    cl_ulong local_memory, largest_buffer;
};

bool target_of(cl_device_id device, struct target *target);
/* Of the variables that may steer a driver's compiler. */
struct digest target_environment(void);
