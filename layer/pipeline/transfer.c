/* The one place that all buffer calls pass. It keeps the record of written bytes up to date; where it cannot follow a
 * call exactly, it counts too much as written, never too little. */
#include "layer/pipeline/pipeline.h"
#include "layer/pipeline/room.h"

#include "layer/commands/commands.h"
#include "layer/launch/collect.h"
#include "layer/objects/pools.h"
#include "layer/objects/written.h"
#include "layer/validate/leaks.h"

enum { ROWS_FOLLOWED = 1 << 14 };

static bool holds(const struct memory *memory, size_t offset, size_t size) {
    return memory && !memory->released && offset <= memory->size && size <= memory->size - offset;
}

static void note_range(struct memory *target, size_t offset, struct memory *source, size_t source_offset, size_t size) {
    /* No driver checks the bounds of every SVM call, or of a pool's block. */
    if (!holds(target, offset, size)) written_add(target, 0, target->size);
    else if (holds(source, source_offset, size)) written_copy(target, offset, source, source_offset, size);
    else written_add(target, offset, size);
}

static void note_written(const struct transfer *transfer) {
    struct memory *target = transfer->target.memory;
    struct memory *source = transfer->source.is_image ? NULL : transfer->source.memory;
    if (!target || target->released || transfer->target.is_image) return;
    target->root->changes++;
    struct block to = transfer_block(transfer, &transfer->target), from = transfer_block(transfer, &transfer->source);
    size_t rows = to.rows * to.slices;
    if (!rows || !to.width) return;
    /* The source may be filled by a command that is enqueued later, and yet runs first. */
    if (event_any_open()) source = NULL;

    if (transfer->source.is_image && !transfer->source.memory) written_add(target, 0, target->size);
    else if (block_is_dense(to) && block_is_dense(from))
        note_range(target, to.start, source, from.start, rows * to.width);
    else if (rows > ROWS_FOLLOWED)
        note_range(target, to.start, NULL, 0, block_row_start(to, rows - 1) + to.width - to.start);
    else
        for (size_t row = 0; row < rows; row++)
            note_range(target, block_row_start(to, row), source, block_row_start(from, row), to.width);
}

static bool is_map(const struct transfer *transfer) {
    return transfer->type == CL_COMMAND_MAP_BUFFER || transfer->type == CL_COMMAND_SVM_MAP;
}

static bool is_unmap(const struct transfer *transfer) {
    return transfer->type == CL_COMMAND_UNMAP_MEM_OBJECT || transfer->type == CL_COMMAND_SVM_UNMAP;
}

/* What the host does with a mapping cannot be seen, so the map writes. A migration has no region. */
static void follow(const struct transfer *transfer) {
    struct memory *target = transfer->target.memory;
    bool writes = transfer->map_flags != CL_MAP_READ;
    if (target && is_map(transfer))
        written_open(target, transfer_block(transfer, &transfer->target).start, writes ? transfer->region[0] : 0);
    else if (target && is_unmap(transfer)) written_close(target);
    if (writes) note_written(transfer);
}

static void find_memory(struct side *side) {
    if (side->handle) side->memory = memory_given(side->handle);
    else if (side->pointer) side->memory = memory_at(side->pointer);
}

/* Whether the side is all of what a smaller block lies in: the pool's own doing, or the size that the driver gave. */
static bool takes_whole(const struct transfer *transfer, const struct side *side) {
    const struct memory *block = side->memory;
    if (!block || !block->whole || block->origin != block->whole->origin) return false;
    struct block bytes = transfer_block(transfer, side);
    return !bytes.start && bytes.width == block->whole->size && bytes.width > block->size;
}

static void widen(struct side *side) {
    struct memory *block = side->memory;
    if (!block || !block->whole) return;
    side->memory = record_retain(block->whole);
    record_release(block);
}

static void find_blocks(struct transfer *transfer) {
    struct side *source = &transfer->source, *target = &transfer->target;
    if (is_unmap(transfer)) return;
    source->memory = pools_narrow(source->memory, source->pointer);
    target->memory = pools_narrow(target->memory, target->pointer);
    if (!takes_whole(transfer, source) && !takes_whole(transfer, target)) return;
    widen(source);
    widen(target);
}

/* Leaves an error in `status` if the driver must not be called. */
static void begin(struct transfer *transfer) {
    transfer->begun = true;
    transfer->queue = queue_given(transfer->queue_handle);
    find_memory(&transfer->source);
    find_memory(&transfer->target);
    find_blocks(transfer);
    transfer_find_uses(transfer);
    callers_capture(&transfer->callers);
    transfer->status = commands_admit_transfer(transfer);
    transfer->is_timed = transfer->blocking && report_wait_begin();
}

static void count_mappings(const struct transfer *transfer) {
    if (transfer->status != CL_SUCCESS || !transfer->mapped || !transfer->target.handle) return;
    if (transfer->type == CL_COMMAND_UNMAP_MEM_OBJECT) leaks_unmap(transfer->target.handle, transfer->mapped);
    else leaks_map(transfer->call, transfer->target.handle, transfer->mapped);
}

static void end(struct transfer *transfer) {
    if (transfer->is_timed) report_progress_end();
    count_mappings(transfer);
    if (transfer->status == CL_SUCCESS) follow(transfer);
    if (transfer->blocking) collect_after_wait();
    commands_add_transfer(transfer);
    record_release(transfer->source.memory);
    record_release(transfer->target.memory);
    record_release(transfer->queue);
}

bool transfer_step(struct transfer *transfer) {
    bool calls_driver = false;
    if (!transfer->begun) {
        begin(transfer);
        calls_driver = transfer->status == CL_SUCCESS;
    } else if (transfer->queue) {
        calls_driver = context_make_room(transfer->queue->context, transfer->status);
    }
    if (!calls_driver) end(transfer);
    return calls_driver;
}
