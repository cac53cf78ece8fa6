/* A kernel's shared objects as one launch has them: the arguments, the variables, and then, if pointers in memory may
 * lead to them, the context's allocations. */
#pragma once

#include "layer/twin/rewritten.h"

struct surveyed {
    struct memory *memory; /* NULL for a value, local memory, a variable and a null pointer */
    enum address_space space;
    uint64_t size;
    uint64_t start; /* where an argument points, within its allocation */
    uint64_t alignment;
    uint64_t changes;  /* of its root, when it was surveyed */
    uint64_t epoch;    /* of its written bytes */
    uint32_t flags;    /* of a clsan_entry: those that follow from the object alone */
    size_t family;     /* the first of the objects that share bytes with it, directly or not */
    bool is_unknown;   /* memory that clsan did not see allocated, which is given bounds that nothing can pass */
    bool is_unwritten; /* in part, as far as the host knows */
};

struct survey {
    size_t count;
    struct surveyed *objects;
    struct digest signature; /* of all that the launch's proof depends on */
};

/* Returns NULL, or why the launch cannot be checked. Either way the caller frees `objects`. */
const char *survey_make(const struct launch *launch, const struct twin_kernel *kernel, struct survey *survey);

/* The most work-groups that the launch can have, and the most work-items in each. */
uint64_t launch_groups(const struct launch *launch);
uint64_t launch_group_size(const struct launch *launch, const struct target *target);
