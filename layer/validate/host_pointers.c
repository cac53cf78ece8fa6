#include "layer/validate/host_pointers.h"

#include "layer/commands/loans.h"
#include "layer/validate/causes.h"
#include "layer/watch/arrays.h"

/* 0 for a format that is not among the plain ones. */
static size_t pixel_size_of(const cl_image_format *format) {
    size_t channels = 0;
    switch (format->image_channel_order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE: channels = 1; break;
    case CL_RG:
    case CL_RA: channels = 2; break;
    case CL_RGBA:
    case CL_BGRA:
    case CL_ARGB: channels = 4; break;
    default: break;
    }
    switch (format->image_channel_data_type) {
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8: return channels;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT: return channels * 2;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT: return channels * 4;
    default: return 0;
    }
}

/* Up to the end of the last pixel. */
static size_t image_size(const struct call *call, const cl_image_format *format) {
    cl_image_desc shape = causes_image_shape(call);
    size_t row = shape.image_width * pixel_size_of(format), rows = shape.image_height, slices = 1;
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D || shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) rows = 1;
    if (shape.image_type == CL_MEM_OBJECT_IMAGE3D) slices = shape.image_depth;
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY || shape.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        slices = shape.image_array_size;
    if (!row || !rows || !slices || shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) return 0;
    size_t row_pitch = shape.image_row_pitch ? shape.image_row_pitch : row;
    size_t slice_pitch = shape.image_slice_pitch ? shape.image_slice_pitch : rows * row_pitch;
    return (slices - 1) * slice_pitch + (rows - 1) * row_pitch + row;
}

void host_pointers_check(const struct call *call) {
    /* Wherever there is a host pointer, it comes just before `errcode_ret`. */
    uintptr_t pointer = call->words[call->count - 2];
    if (!pointer || call_index_of(call, "host_ptr") == call->count) return;
    if (!(call_word(call, "flags") & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))) return;
    const cl_image_format *format = call_pointer(call, "image_format");
    struct range addresses = {pointer, pointer + (format ? image_size(call, format) : call_word(call, "size"))};
    loans_recall(addresses, false);
    arrays_check(call->name, addresses, false);
}
