/* Why a buffer, an image or an allocation was not made, or a transfer not enqueued. */
#include "layer/validate/causes.h"

/* The most that any device of the context allows. */
static uint64_t limit_in(cl_context context, cl_device_info name) {
    cl_device_id devices[DEVICE_LIMIT];
    uint64_t most = 0;
    for (size_t i = devices_of(context, devices); i-- > 0;) {
        uint64_t limit = device_number(devices[i], name);
        if (limit > most) most = limit;
    }
    return most;
}

static bool find_excess(const char *name, uint64_t given, uint64_t limit, struct diagnosis *diagnosis) {
    return limit && given > limit &&
           diagnose(diagnosis,
                    (struct refusal){.cause = REFUSAL_TOO_LARGE, .name = name, .given = given, .limit = limit});
}

static bool find_misaligned(const char *name, uint64_t given, uint64_t unit, struct diagnosis *diagnosis) {
    return unit && given % unit &&
           diagnose(diagnosis,
                    (struct refusal){.cause = REFUSAL_MISALIGNED, .name = name, .given = given, .limit = unit});
}

static bool find_in_flags(const struct call *call, struct diagnosis *diagnosis) {
#define PAIR(a, b)                                                                                                     \
    { (a) | (b), #a " and " #b }
    static const struct {
        cl_mem_flags both;
        const char *names;
    } pairs[] = {
        PAIR(CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY),          PAIR(CL_MEM_READ_ONLY, CL_MEM_READ_WRITE),
        PAIR(CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE),         PAIR(CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR),
        PAIR(CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR),   PAIR(CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY),
        PAIR(CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS), PAIR(CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS)};
#undef PAIR
    cl_mem_flags flags = call_word(call, "flags");
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if ((flags & pairs[i].both) == pairs[i].both)
            return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_FLAGS, .text = pairs[i].names});
    bool has_pointer = call_word(call, "host_ptr") != 0;
    return call_index_of(call, "host_ptr") < call->count &&
           has_pointer == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) &&
           diagnose(diagnosis, (struct refusal){.cause = REFUSAL_HOST_POINTER, .given = has_pointer});
}

cl_image_desc causes_image_shape(const struct call *call) {
    const cl_image_desc *given = call_pointer(call, "image_desc");
    if (given) return *given;
    return (cl_image_desc){.image_type = call_word(call, "image_depth") ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
                           .image_width = call_word(call, "image_width"),
                           .image_height = call_word(call, "image_height"),
                           .image_depth = call_word(call, "image_depth"),
                           .image_row_pitch = call_word(call, "image_row_pitch"),
                           .image_slice_pitch = call_word(call, "image_slice_pitch")};
}

static bool find_in_image(const struct call *call, cl_context context, struct diagnosis *diagnosis) {
    const cl_image_format *format = call_pointer(call, "image_format");
    if (format && diagnosis->refusal.status == CL_IMAGE_FORMAT_NOT_SUPPORTED)
        return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_IMAGE_FORMAT,
                                                    .given = format->image_channel_order,
                                                    .limit = format->image_channel_data_type});
    cl_image_desc shape = causes_image_shape(call);
    if (!format || shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) return false;
    bool is_3d = shape.image_type == CL_MEM_OBJECT_IMAGE3D;
    bool has_rows = shape.image_type != CL_MEM_OBJECT_IMAGE1D && shape.image_type != CL_MEM_OBJECT_IMAGE1D_ARRAY;
    uint64_t widest = limit_in(context, is_3d ? CL_DEVICE_IMAGE3D_MAX_WIDTH : CL_DEVICE_IMAGE2D_MAX_WIDTH);
    uint64_t highest = limit_in(context, is_3d ? CL_DEVICE_IMAGE3D_MAX_HEIGHT : CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    return find_excess("image_width", shape.image_width, widest, diagnosis) ||
           (has_rows && find_excess("image_height", shape.image_height, highest, diagnosis)) ||
           (is_3d &&
            find_excess("image_depth", shape.image_depth, limit_in(context, CL_DEVICE_IMAGE3D_MAX_DEPTH), diagnosis));
}

static bool find_in_sub_buffer(const struct memory *parent, const cl_buffer_region *region,
                               struct diagnosis *diagnosis) {
    if (parent->parent) return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_NESTED});
    if (!region->size) return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_ZERO, .name = "size"});
    if (region->origin > parent->size || region->size > parent->size - region->origin)
        return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_PAST_PARENT,
                                                    .given = region->origin + region->size,
                                                    .limit = parent->size});
    return diagnosis->refusal.status == CL_MISALIGNED_SUB_BUFFER_OFFSET &&
           find_misaligned("origin", region->origin,
                           limit_in(parent->context->handle, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, diagnosis);
}

static bool find_in_fill(const struct call *call, struct diagnosis *diagnosis) {
    uint64_t size = call_word(call, "pattern_size");
    if (!size || size > 128 || size & (size - 1))
        return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_PATTERN, .given = size});
    return find_misaligned("offset", call_word(call, "offset"), size, diagnosis) ||
           find_misaligned("size", call_word(call, "size"), size, diagnosis);
}

static bool find_in_access(const struct call *call, cl_mem_flags flags, struct diagnosis *diagnosis) {
    cl_map_flags map = call_word(call, "map_flags");
    bool reads = strstr(call->name, "Read") || map & CL_MAP_READ;
    bool writes = strstr(call->name, "Write") || map & ~(cl_map_flags)CL_MAP_READ;
    const char *flag = NULL;
    if ((reads || writes) && flags & CL_MEM_HOST_NO_ACCESS) flag = "CL_MEM_HOST_NO_ACCESS";
    if (reads && flags & CL_MEM_HOST_WRITE_ONLY) flag = "CL_MEM_HOST_WRITE_ONLY";
    if (writes && flags & CL_MEM_HOST_READ_ONLY) flag = "CL_MEM_HOST_READ_ONLY";
    return flag && diagnose(diagnosis, (struct refusal){.cause = REFUSAL_HOST_ACCESS, .text = flag});
}

static bool find_in_object(const struct call *call, const struct memory *memory, struct diagnosis *diagnosis) {
    const cl_buffer_region *region = call_pointer(call, "buffer_create_info");
    if (region) return find_in_flags(call, diagnosis) || find_in_sub_buffer(memory, region, diagnosis);
    if (call_is(call, "clEnqueueUnmapMemObject") && diagnosis->refusal.status == CL_INVALID_VALUE)
        return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_NOT_MAPPED});
    return find_in_access(call, memory->flags, diagnosis);
}

bool causes_of_memory(const struct call *call, struct diagnosis *diagnosis) {
    cl_context context = call_handle(call, HANDLE_CONTEXT);
    if (context)
        return find_in_flags(call, diagnosis) || find_in_image(call, context, diagnosis) ||
               find_excess("size", call_word(call, "size"), limit_in(context, CL_DEVICE_MAX_MEM_ALLOC_SIZE), diagnosis);
    if (call_word(call, "pattern") && find_in_fill(call, diagnosis)) return true;
    struct memory *memory = memory_find(call_handle(call, HANDLE_MEMORY));
    bool found = memory && !memory->released && find_in_object(call, memory, diagnosis);
    record_release(memory);
    return found;
}
