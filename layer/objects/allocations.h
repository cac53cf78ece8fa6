/* The records of SVM and USM allocations, which are found by any address inside them. */
#pragma once

#include "layer/objects/records.h"

/* The allocations that a context had at some moment. It never changes. */
struct allocations {
    struct record record;
    size_t count;
    struct memory *at[];
};

/* Records what the driver has just allocated, if `address` is not NULL, and returns `address`. */
void *allocation_add(void *address, size_t size, size_t tail, enum memory_kind kind, cl_context context,
                     cl_mem_flags flags, bool fine_grained);

/* allocation_free, by the record, whose `ended` is set. Accepts NULL. */
void allocation_end(struct memory *memory);

/* Sets `*live` to a reference, or to NULL if the context has none. False if they are not all known. */
bool allocations_of(struct context *context, struct allocations **live);

/* Calls `visit` on each, with the table locked. */
void allocations_each(void (*visit)(void *record));
