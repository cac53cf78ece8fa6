#include "layer/commands/use.h"

enum { ROWS_LISTED = 1 << 16 };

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
