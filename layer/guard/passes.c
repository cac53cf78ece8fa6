#include "layer/guard/passes.h"

#include "layer/guard/bands.h"

#include <sys/param.h>

enum { SHARED_PARAMETERS = 3, SPAN_PARAMETERS = 4 };

_Static_assert(sizeof(struct mark) == 2 * sizeof(cl_uint), "the host lays out a mark as the device does");

/* A slot that has no copy gets null buffers and no bytes. */
static bool set_span(cl_kernel pass, cl_uint slot, const struct copy *copy) {
    cl_mem buffers[SPAN_PARAMETERS - 1] = {0};
    cl_ulong4 shape = {{0}};
    if (copy) {
        buffers[0] = copy->span->holder->handle;
        buffers[1] = copy->padded->buffer;
        buffers[2] = copy->original ? copy->original->buffer : NULL;
        shape = (cl_ulong4){{span_offset_in_holder(copy->span), copy->lead, copy->span->size, copy->total}};
    }
    cl_uint index = SHARED_PARAMETERS + slot * SPAN_PARAMETERS;
    for (size_t i = 0; i < SPAN_PARAMETERS - 1; i++)
        if (driver.clSetKernelArg(pass, index++, sizeof(cl_mem), &buffers[i])) return false;
    return driver.clSetKernelArg(pass, index, sizeof shape, &shape) == CL_SUCCESS;
}

/* Returns the work-items that the pass needs, or 0 on failure. */
static size_t set_arguments(cl_kernel pass, const struct copy *copies, size_t count, cl_uint first, cl_mem marks) {
    cl_uint sealed = 0;
    size_t longest = 0;
    for (cl_uint slot = 0; slot < SPANS_IN_PASS; slot++) {
        const struct copy *copy = first + slot < count ? &copies[first + slot] : NULL;
        if (!set_span(pass, slot, copy)) return 0;
        if (copy) longest = MAX(longest, copy->total);
        if (copy && copy->span->is_read_only) sealed |= 1U << slot;
    }
    bool failed = driver.clSetKernelArg(pass, 0, sizeof(cl_mem), &marks) ||
                  driver.clSetKernelArg(pass, 1, sizeof first, &first) ||
                  driver.clSetKernelArg(pass, 2, sizeof sealed, &sealed);
    return failed ? 0 : longest / CHUNK;
}

bool pass_enqueue(const struct device_state *state, cl_kernel pass, const struct copy *copies, size_t count,
                  cl_mem marks, struct chain *chain) {
    for (cl_uint first = 0; first < count; first += SPANS_IN_PASS) {
        size_t items = set_arguments(pass, copies, count, first, marks);
        if (!items || !chain_run(chain, pass, roundup(items, state->group_size), state->group_size)) return false;
    }
    return true;
}
