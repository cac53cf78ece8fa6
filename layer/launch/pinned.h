/* Host memory for a launch's results to be read into. A GPU's driver reads into memory that it has pinned in a quarter
 * of the time, which shows on short launches; so a few such places are kept, and launches beyond them get ordinary
 * memory.
 */
#pragma once

#include "layer/objects/records.h"
#include "layer/objects/target.h"

/* Starts zeroed. */
struct pinned_buffer {
    bool is_tried;
    cl_mem buffer;
    cl_command_queue queue; /* that mapped it */
    char *mapped;
    atomic_uint taken; /* a bit for each place */
};

/* Returns `size` zeroed bytes, or NULL. One thread at a time may take; any may give back. */
void *pinned_take(struct pinned_buffer *pinned, struct context *context, const struct target *target, size_t size);
void pinned_give_back(struct pinned_buffer *pinned, void *place);
void pinned_forget(struct pinned_buffer *pinned, struct context *context);
