#include "layer/commands/transfer.h"

static size_t pixel_size_of(const struct side *side) {
    return side->is_image && side->memory && side->memory->pixel_size ? side->memory->pixel_size : 1;
}

struct block transfer_block(const struct transfer *transfer, const struct side *side) {
    size_t unit = pixel_size_of(transfer->source.is_image ? &transfer->source : &transfer->target);
    struct block block = {
        .width = transfer->region[0] * unit, .rows = transfer->region[1], .slices = transfer->region[2]};
    block.row_pitch = side->row_pitch ? side->row_pitch : block.width;
    block.slice_pitch = side->slice_pitch ? side->slice_pitch : block.rows * block.row_pitch;
    block.start = side->origin[0] + side->origin[1] * block.row_pitch + side->origin[2] * block.slice_pitch;
    if (side->pointer && side->memory) block.start += (uintptr_t)side->pointer - (uintptr_t)side->memory->address;
    return block;
}
