#include "layer/launch/landing.h"

#include "device/layout.h"
#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"

enum { PLACES = 4, LANDING_SIZE = PLACES * CLSAN_RESULTS_STRIDE };

static void pin(struct landing *landing, struct context *context, const struct target *target) {
    landing->is_tried = true;
    landing->queue = hidden_queue(context, target->device);
    if (landing->queue)
        landing->buffer = hidden_buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, LANDING_SIZE, NULL);
    if (landing->buffer)
        landing->mapped =
            driver.clEnqueueMapBuffer(landing->queue, landing->buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                      LANDING_SIZE, 0, NULL, NULL, NULL);
}

void *landing_take(struct landing *landing, struct context *context, const struct target *target, size_t size) {
    if (!landing->is_tried && !target->is_cpu && collect_may_block()) pin(landing, context, target);
    unsigned place = (unsigned)__builtin_ctz(~landing->taken);
    if (!landing->mapped || place >= PLACES || size > CLSAN_RESULTS_STRIDE) return calloc(1, size);
    landing->taken |= 1U << place;
    return memset(landing->mapped + (size_t)place * CLSAN_RESULTS_STRIDE, 0, size);
}

void landing_give_back(struct landing *landing, void *place) {
    uintptr_t offset = (uintptr_t)place - (uintptr_t)landing->mapped;
    if (landing->mapped && offset < LANDING_SIZE) landing->taken &= ~(1U << offset / CLSAN_RESULTS_STRIDE);
    else free(place);
}

void landing_forget(struct landing *landing, struct context *context) {
    if (landing->mapped)
        driver.clEnqueueUnmapMemObject(landing->queue, landing->buffer, landing->mapped, 0, NULL, NULL);
    hidden_release_buffer(context, landing->buffer);
}
