#include "layer/commands/use.h"

enum { ROWS_LISTED = 1 << 16 };

/* base + count * pitch, or UINT64_MAX if that is too large. */
static uint64_t advance(uint64_t base, uint64_t count, uint64_t pitch) {
    uint64_t result = 0;
    bool overflows = __builtin_mul_overflow(count, pitch, &result) || __builtin_add_overflow(result, base, &result);
    return overflows ? UINT64_MAX : result;
}

static struct block block_of(const struct transfer *transfer, const struct side *side) {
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
    if (side->memory && side->pointer) base -= (uintptr_t)side->memory->address;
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

bool use_of_side(const struct transfer *transfer, const struct side *side, struct use *use) {
    if (!(side->handle || side->pointer) || !is_known(&transfer->source) || !is_known(&transfer->target)) return false;
    if (!transfer->region[0] || !transfer->region[1] || !transfer->region[2]) return false;
    /* The address of an allocation that was freed may be the host's by now. */
    struct side live = *side;
    if (live.pointer && live.memory && live.memory->released) live.memory = NULL;

    bool reads_only = side == &transfer->source || transfer->map_flags == CL_MAP_READ;
    *use = (struct use){.memory = live.memory, .arg = -1, .writes = !reads_only, .block = block_of(transfer, &live)};
    struct block *block = &use->block;
    block->start = advance(block->start, 1, use_origin(use));
    uint64_t last_row =
        advance(advance(block->start, block->rows - 1, block->row_pitch), block->slices - 1, block->slice_pitch);
    use->hull = (struct range){block->start, advance(last_row, 1, block->width)};
    return true;
}

uint64_t use_origin(const struct use *use) {
    return use->memory && use->memory->kind != MEMORY_IMAGE ? use->memory->origin : 0;
}

bool use_fits(const struct use *use) {
    const struct memory *memory = use->memory;
    if (!memory) return use->hull.end != UINT64_MAX;
    if (memory->kind != MEMORY_IMAGE) return use->hull.end <= memory->origin + memory->size;
    return use->hull.end <= memory->extent[2] * use->block.slice_pitch;
}

uint64_t use_space(const struct use *use) {
    if (!use->memory) return 0;
    return use->memory->kind == MEMORY_IMAGE ? use->memory->serial : use->memory->root->serial;
}

bool use_may_clash(const struct use *a, const struct use *b) {
    return (a->writes || b->writes) && a->hull.begin < b->hull.end && b->hull.begin < a->hull.end &&
           use_space(a) == use_space(b);
}

void use_list_block(struct use *use) {
    struct block block = use->block;
    if (block_is_dense(block)) {
        ranges_add(&use->bytes, use->hull);
        return;
    }
    for (size_t row = 0; row < block.rows * block.slices && row < ROWS_LISTED; row++) {
        uint64_t start = block_row_start(block, row);
        ranges_add(&use->bytes, (struct range){start, start + block.width});
    }
}

void use_describe(const struct use *use, struct range bytes, struct finding *finding) {
    const struct memory *memory = use->memory;
    finding->access.size = bytes.end - bytes.begin;
    if (!memory) return;
    bool is_image = memory->kind == MEMORY_IMAGE;
    finding->access.space = is_image ? SPACE_IMAGE : SPACE_GLOBAL;
    finding->has_subject = true;
    finding->subject = (struct subject){.name = use->name,
                                        .arg = use->arg,
                                        .has_size = true,
                                        .size = memory->size,
                                        .is_sub_buffer = memory->parent && !is_image,
                                        .is_allocation = memory->address != NULL};
    memory_describe(memory, &finding->subject);
    for (size_t i = 0; is_image && i < 3; i++) finding->subject.extent[i] = memory->extent[i];
    finding->has_offset = !is_image && bytes.begin < bytes.end;
    finding->offset = (int64_t)(bytes.begin - use_origin(use));
    finding->created_in = callers_place(&memory->created);
}
