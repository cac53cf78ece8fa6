/* Weak definitions, for a build without the twin module. */
#include "layer/twin/twin.h"
#include "layer/written.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))

WEAK enum twin_outcome twin_launch(struct launch *launch) {
    launch_unchecked(launch, KINDS_IN_KERNEL, "this build of clsan has no checks inside kernels");
    return TWIN_FAILED;
}
WEAK bool twin_is_required(struct launch *launch) { return false; }
WEAK void twin_snapshot(struct unit *unit, struct context *context, cl_uint count, const cl_device_id *devices) {}
WEAK const struct twin_description *twin_describe(struct launch *launch) { return NULL; }
WEAK bool twin_make_room(struct context *context) { return false; }
WEAK void twin_forget_build(struct build *build) {}
WEAK void twin_forget_queue(struct queue *queue) {}
WEAK void written_track(struct memory *root) {}
WEAK void written_add(struct memory *memory, size_t offset, size_t size) {}
WEAK void written_copy(struct memory *target, size_t to, struct memory *source, size_t from, size_t size) {}
WEAK void written_forget(struct memory *root) {}
