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

/* base + count * pitch, or UINT64_MAX if that is too large. */
static uint64_t advance(uint64_t base, uint64_t count, uint64_t pitch) {
    uint64_t result = 0;
    bool overflows = __builtin_mul_overflow(count, pitch, &result) || __builtin_add_overflow(result, base, &result);
    return overflows ? UINT64_MAX : result;
}

static struct block block_of(const struct transfer *transfer, const struct side *side, const struct memory *memory) {
    struct block block = transfer_block(transfer, side);
    const struct side *image = transfer->source.is_image ? &transfer->source : &transfer->target;
    size_t unit = 1;
    if (side->is_image && side->memory) {
        unit = side->memory->pixel_size;
        block.row_pitch = side->memory->extent[0] * unit;
        block.slice_pitch = side->memory->extent[1] * block.row_pitch;
    } else if (image->is_image && side->slice_pitch && image->memory->extent[2] == 1) {
        /* The rows of an array of 1D images are its slices. */
        block.row_pitch = side->slice_pitch;
    }
    uint64_t base = (uintptr_t)side->pointer;
    if (memory && side->pointer) base -= (uintptr_t)memory->address;
    block.start = advance(advance(advance(base, side->origin[0], unit), side->origin[1], block.row_pitch),
                          side->origin[2], block.slice_pitch);
    return block;
}

static bool is_known(const struct side *side) {
    if (!side->handle) return !side->is_image;
    /* Where the level is in a mipmap's origin depends on its type, and each level has its own extent. */
    return side->memory && !side->memory->released && !side->memory->has_levels &&
           side->is_image == (side->memory->kind == MEMORY_IMAGE);
}

static bool find_use(const struct transfer *transfer, const struct side *side, struct use *use) {
    if (!(side->handle || side->pointer) || !is_known(&transfer->source) || !is_known(&transfer->target)) return false;
    if (!transfer->region[0] || !transfer->region[1] || !transfer->region[2]) return false;
    /* The address of an allocation that was freed may be the host's by now. */
    struct memory *memory = side->pointer && side->memory && side->memory->released ? NULL : side->memory;

    bool reads_only = side == &transfer->source || transfer->map_flags == CL_MAP_READ;
    *use = (struct use){.memory = memory, .arg = -1, .writes = !reads_only, .block = block_of(transfer, side, memory)};
    struct block *block = &use->block;
    block->start = advance(block->start, 1, use_origin(use));
    uint64_t last_row =
        advance(advance(block->start, block->rows - 1, block->row_pitch), block->slices - 1, block->slice_pitch);
    use->hull = (struct range){block->start, advance(last_row, 1, block->width)};
    return true;
}

void transfer_find_uses(struct transfer *transfer) {
    transfer->source.has_use = find_use(transfer, &transfer->source, &transfer->source.use);
    transfer->target.has_use = find_use(transfer, &transfer->target, &transfer->target.use);
}
