#include "layer/launch/pinned.h"

#include "device/layout.h"
#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"

enum { PLACES = 4, PINNED_SIZE = PLACES * CLSAN_RESULTS_STRIDE };

_Static_assert(PLACES < 32, "`taken` has a bit for each place, and one that is never set");

static void pin(struct pinned_buffer *pinned, struct context *context, const struct target *target) {
    pinned->is_tried = true;
    pinned->queue = hidden_queue(context, target->device);
    if (pinned->queue)
        pinned->buffer = hidden_buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, PINNED_SIZE, NULL);
    if (pinned->buffer)
        pinned->mapped = driver.clEnqueueMapBuffer(pinned->queue, pinned->buffer, CL_TRUE,
                                                   CL_MAP_WRITE_INVALIDATE_REGION, 0, PINNED_SIZE, 0, NULL, NULL, NULL);
}

void *pinned_take(struct pinned_buffer *pinned, struct context *context, const struct target *target, size_t size) {
    if (!pinned->is_tried && !target->is_cpu && collect_may_block()) pin(pinned, context, target);
    unsigned place = (unsigned)__builtin_ctz(~pinned->taken);
    if (!pinned->mapped || place >= PLACES || size > CLSAN_RESULTS_STRIDE) return calloc(1, size);
    pinned->taken |= 1U << place;
    return memset(pinned->mapped + (size_t)place * CLSAN_RESULTS_STRIDE, 0, size);
}

void pinned_give_back(struct pinned_buffer *pinned, void *place) {
    uintptr_t offset = (uintptr_t)place - (uintptr_t)pinned->mapped;
    if (pinned->mapped && offset < PINNED_SIZE) pinned->taken &= ~(1U << offset / CLSAN_RESULTS_STRIDE);
    else free(place);
}

void pinned_forget(struct pinned_buffer *pinned, struct context *context) {
    if (pinned->mapped) driver.clEnqueueUnmapMemObject(pinned->queue, pinned->buffer, pinned->mapped, 0, NULL, NULL);
    hidden_release_buffer(context, pinned->buffer);
}
