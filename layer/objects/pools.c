/* A buffer or allocation has a search tree of its blocks, of which no two overlap. The tree and its blocks refer to
 * each other until pools_end. */
#include "layer/objects/pools.h"

#include "layer/objects/memory.h"
#include "layer/objects/written.h"

#include <search.h>

static struct lock lock = LOCK(LOCK_POOLS);
static const struct attachment_key tree_key = {.size = sizeof(void *)};

/* An empty block takes a byte, so that it can be found. */
static size_t end_of(const struct memory *block) { return block->origin + (block->size ? block->size : 1); }

static int compare(const void *left, const void *right) {
    const struct memory *a = left, *b = right;
    return end_of(a) <= b->origin ? -1 : end_of(b) <= a->origin;
}

static size_t offset_of(const struct memory *whole, const void *pointer) {
    return whole->address ? (uintptr_t)pointer - (uintptr_t)whole->address : 0;
}

static struct memory *overlapping(void *const *tree, size_t origin, size_t size) {
    struct memory **node = tfind(&(struct memory){.origin = origin, .size = size}, tree, compare);
    return node ? *node : NULL;
}

static void end_blocks(void **tree, size_t origin, size_t size) {
    struct memory *block = NULL;
    do {
        lock_take(&lock);
        block = overlapping(tree, origin, size);
        if (block) tdelete(block, tree, compare);
        lock_drop(&lock);
        record_release(block);
    } while (block);
}

static struct memory *block_new(struct memory *whole, size_t offset, size_t size) {
    struct memory *block = memory_new(whole->kind, whole->context->handle, whole->flags, size);
    if (!block) return NULL;
    block->whole = record_retain(whole);
    block->parent = record_retain(whole->parent);
    block->root = whole->root;
    block->origin = whole->origin + offset;
    block->handle = whole->handle;
    block->address = whole->address ? (char *)whole->address + offset : NULL;
    block->host_pointer = whole->host_pointer;
    block->fine_grained = whole->fine_grained;
    return block;
}

void pools_hand_out(struct memory *whole, const void *pointer, size_t size) {
    size_t offset = offset_of(whole, pointer);
    if (size > whole->size - offset) size = whole->size - offset;
    void **tree = record_attach(whole, &tree_key);
    if (!tree) return;
    end_blocks(tree, whole->origin + offset, size);
    written_reset(whole, offset, size);
    struct memory *block = block_new(whole, offset, size);
    lock_take(&lock);
    struct memory **node = block && !whole->released ? tsearch(block, tree, compare) : NULL;
    bool is_added = node && *node == block;
    lock_drop(&lock);
    if (!is_added) record_release(block);
}

void pools_take_back(struct memory *whole, const void *pointer) {
    struct memory *block = pools_narrow(record_retain(whole), pointer);
    if (block->whole && !block->is_returned) {
        callers_capture(&block->ended);
        block->is_returned = true;
    }
    record_release(block);
}

struct memory *pools_narrow(struct memory *whole, const void *pointer) {
    void **tree = whole ? record_attached(whole, &tree_key) : NULL;
    if (!tree) return whole;
    lock_take(&lock);
    struct memory *block = record_retain(overlapping(tree, whole->origin + offset_of(whole, pointer), 1));
    lock_drop(&lock);
    if (block) record_release(whole);
    return block ? block : whole;
}

bool pools_are_in(const struct memory *whole) { return record_attached(whole, &tree_key); }

void pools_end(struct memory *whole) {
    void **tree = record_attached(whole, &tree_key);
    if (tree) end_blocks(tree, whole->origin, whole->size);
}
