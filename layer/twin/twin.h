/* The checks inside kernels: proves what it can of a launch, and runs an instrumented twin for the rest. */
#pragma once

#include "layer/launch/launch.h"

enum twin_outcome {
    TWIN_ENQUEUED,   /* the twin took the launch's place */
    TWIN_NOT_NEEDED, /* the launch is known to be clean: enqueue the original */
    TWIN_FAILED      /* the launch is marked unchecked, with the reason, and nothing was enqueued in its place */
};

/* Sets the launch's coverage, and keeps written.h up to date unless it fails. */
enum twin_outcome twin_launch(struct launch *launch);

/* Adds what a launch surely touches to `footprints`, one for each argument. The launch has `wants_footprints`, and may
 * be long past, and its arguments released. */
void twin_find_footprints(struct launch *launch, struct footprint *footprints);

/* Its footprints were too vague to judge a race by, so later launches of the kernel note what they touch. */
void twin_note_doubt(struct launch *launch);

/* Whether the launch must go to twin_launch even if it is filtered out, as when its program has writable variables. */
bool twin_is_required(struct launch *launch);

/* The original has been enqueued. Warns if its program's variables are in a twin. */
void twin_note_original(const struct kernel *kernel);

/* What the source says of a kernel's parameter. */
struct twin_parameter {
    const char *name, *type; /* the type as written; for a pointer, that of its target */
    enum space space;        /* SPACE_NONE for a value or a sampler */
    size_t element_size;
    /* One letter for each byte of an element, or NULL if it is too large: at a scalar's first byte its type (c C s S i
     * I l L for char to ulong, h f d for half to double, p for a pointer), '-' at its other bytes, '.' for padding. */
    const char *layout;
    const char *members; /* of a struct that is passed by value: "NAME at OFFSET", with commas between; or NULL */
    bool read, written;  /* what the kernel may do through it */
};

struct twin_description {
    const struct twin_parameter *parameters;
    bool uses_atomics, uses_printf, uses_reals, has_program_variables;
    bool uses_groups, uses_sub_groups; /* it can tell how work-items are grouped */
    bool follows_pointers;             /* to memory that is no argument */
};

/* NULL if the kernel's source cannot be had or parsed. The build owns the result. */
const struct twin_description *twin_describe(struct launch *launch);

/* Of the first access that may go through an argument. It has no line if there is none. */
struct place twin_first_use(struct launch *launch, cl_uint index);

/* Whether the kernel could wait for the host or for another kernel, through memory that they share as they run. */
bool twin_may_stall(struct launch *launch);

/* Frees the shadow that no launch is using, so that the application can have the room. Returns whether there was any.
 */
bool twin_make_room(struct context *context);
