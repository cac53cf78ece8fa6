/* Buffer calls: reads, writes, copies, fills, maps, unmaps and migrations, of buffers, images, SVM and USM. Each is
 * described by one struct, and passes through transfer_step. */
#pragma once

#include "layer/commands/use.h"

/* Where bytes are taken from or put. It has a handle, a pointer or, if the command has no such side, neither. */
struct side {
    cl_mem handle;
    const void *pointer;           /* host memory, SVM or USM */
    bool is_image;                 /* origin[0] and the region's width count pixels */
    size_t origin[3];              /* as the application gave it; a plain offset is origin[0] */
    size_t row_pitch, slice_pitch; /* likewise, so 0 means tightly packed */
    /* Set by the first step: the handle's record, or the allocation that holds the pointer, or NULL. */
    struct memory *memory;
    bool has_use;
    struct use use;
};

struct transfer {
    const char *call; /* the function's name */
    cl_command_type type;
    cl_command_queue queue_handle;
    bool blocking;
    /* A map, an unmap and a migration have only a target. */
    struct side source, target;
    size_t region[3]; /* in pixels if a side is an image, else in bytes; {size, 1, 1} for a plain range */
    cl_map_flags map_flags;
    void *mapped; /* what a map has returned; what an unmap was given */
    /* A migration's objects, or its pointers and their sizes, which may be NULL. */
    cl_uint count;
    const cl_mem *handles;
    const void *const *pointers;
    const size_t *sizes;

    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event; /* the driver is given this as the first step leaves it */

    struct queue *queue; /* set by the first step, or NULL if the handle is not known */
    struct callers callers;
    bool begun, is_timed; /* the latter for the line of progress */
    cl_int status;
};

/* Of a side that is no image. */
struct block transfer_block(const struct transfer *transfer, const struct side *side);

/* A blocking write promises only that its source may be reused. On an out-of-order queue programs also rely on it to
 * order what they enqueue there next, so there it counts as ended. */
static inline bool transfer_is_buffered(const struct transfer *transfer) {
    return transfer->blocking && transfer->source.pointer && transfer->target.handle && transfer->queue &&
           !transfer->queue->out_of_order;
}

/* Sets both sides' uses, once their memory has been found. */
void transfer_find_uses(struct transfer *transfer);
/* NULL if the transfer has no such side, or it is empty or unknown. The use borrows the side's memory. */
static inline const struct use *side_use(const struct side *side) { return side->has_use ? &side->use : NULL; }
