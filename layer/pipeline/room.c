#include "layer/pipeline/room.h"

#include "layer/commands/quarantine.h"
#include "layer/guard/state.h"
#include "layer/launch/collect.h"
#include "layer/twin/twin.h"

static bool lacks_room(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
           status == CL_OUT_OF_HOST_MEMORY;
}

bool context_make_room(struct context *context, cl_int status) {
    if (!context || !lacks_room(status)) return false;
    collect_after_wait();
    return quarantine_empty(context->handle) || twin_make_room(context) || guard_make_room(context);
}

bool context_make_room_by_handle(cl_context context, cl_int status) {
    struct context *record = lacks_room(status) ? context_find(context) : NULL;
    bool made = context_make_room(record, status);
    record_release(record);
    return made;
}
