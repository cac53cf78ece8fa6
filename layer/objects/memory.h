/* Keeps the records of memory objects, and of those that were lately released. */
#pragma once

#include "layer/objects/records.h"

/* A root that all counts as written, not yet listed anywhere; NULL if memory ran out or the context is unknown. */
struct memory *memory_new(enum memory_kind kind, cl_context context, cl_mem_flags flags, size_t size);
/* What is kept of `memory` once it is released, or NULL. */
struct memory *memory_remains(const struct memory *memory);

/* Records an object that the driver has just made, if `handle` is not NULL, and returns `handle`. The driver is asked
 * for its shape. `is_blank` says that no other interface can put data into it. */
cl_mem memory_add(cl_mem handle, bool is_blank);
/* Likewise for a buffer that was made with a list of properties, which may be empty. */
cl_mem memory_add_with_properties(cl_mem handle, bool has_any);

/* Follows a clRetainMemObject that succeeded, and precedes a clReleaseMemObject. */
void memory_hold(cl_mem handle);
void memory_drop(cl_mem handle);

/* Lets clsan give the driver the handle of an application's object outside the application's own call. Returns false if
 * it is released; otherwise its last release waits for memory_give_back, which must follow without waiting for the
 * application. */
bool memory_borrow(struct memory *memory);
void memory_give_back(struct memory *memory);
