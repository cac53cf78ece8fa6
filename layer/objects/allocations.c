/* One search tree holds the live allocations of all contexts and the remains of those lately freed. No two overlap. */
#include "layer/objects/allocations.h"

#include "layer/objects/memory.h"
#include "layer/objects/pools.h"
#include "layer/objects/written.h"

#include <search.h>

enum { REMAINS_KEPT = 4096 };

static struct lock lock = LOCK(LOCK_ALLOCATIONS);
static void *tree;
static atomic_bool ever_used, lost_one;

/* A context's list, until the tree changes. The list keeps the context alive, so there is none left to destroy. */
static const struct attachment_key latest_list = {.size = sizeof(struct allocations *)};

static int compare(const void *left, const void *right) {
    const struct memory *a = left, *b = right;
    if ((uintptr_t)a->address + a->size <= (uintptr_t)b->address) return -1;
    return (uintptr_t)b->address + b->size <= (uintptr_t)a->address;
}

static struct memory *overlapping(const void *address, size_t size) {
    struct memory **node = tfind(&(struct memory){.address = (void *)address, .size = size}, &tree, compare);
    return node ? *node : NULL;
}

struct memory *memory_at(const void *pointer) {
    if (!ever_used) return NULL;
    lock_take(&lock);
    struct memory *memory = record_retain(overlapping(pointer, 1));
    lock_drop(&lock);
    return memory;
}

/* Releasing a record can end in a call to the driver, so what changes the tree releases only after unlocking it. */
static struct allocations *outdate(struct context *context) {
    struct allocations **latest = context ? record_attached(context, &latest_list) : NULL;
    struct allocations *outdated = latest ? *latest : NULL;
    if (latest) *latest = NULL;
    return outdated;
}

/* Takes out one record that overlaps the bytes, if `only` is NULL or that record, and returns the tree's reference. */
static struct memory *take_out(const void *address, size_t size, const struct memory *only) {
    lock_take(&lock);
    struct memory *memory = overlapping(address, size);
    if (only && memory != only) memory = NULL;
    if (memory) tdelete(memory, &tree, compare);
    struct allocations *outdated = memory ? outdate(memory->context) : NULL;
    lock_drop(&lock);
    record_release(outdated);
    return memory;
}

/* Takes over the reference. */
static bool put_in(struct memory *memory) {
    lock_take(&lock);
    struct memory **node = tsearch(memory, &tree, compare);
    bool added = node && *node == memory;
    struct allocations *outdated = outdate(memory->context);
    lock_drop(&lock);
    record_release(outdated);
    if (!added) record_release(memory);
    return added;
}

void *allocation_add(void *address, size_t size, size_t tail, enum memory_kind kind, cl_context context,
                     cl_mem_flags flags, bool fine_grained) {
    if (!address || !size) return address;
    ever_used = true;
    for (struct memory *stale = take_out(address, size, NULL); stale; stale = take_out(address, size, NULL)) {
        pools_end(stale);
        record_release(stale);
    }
    struct memory *memory = memory_new(kind, context, flags, size);
    if (memory) {
        memory->address = address;
        memory->tail = tail;
        memory->fine_grained = fine_grained;
        if (!fine_grained) written_track(memory);
    }
    if (!memory || !put_in(memory)) lost_one = true;
    return address;
}

static void keep_remains(const struct memory *memory) {
    static struct memory *_Atomic kept[REMAINS_KEPT];
    static atomic_size_t next;
    struct memory *remains = memory_remains(memory);
    if (remains) put_in(record_retain(remains));
    struct memory *oldest = atomic_exchange(&kept[next++ % REMAINS_KEPT], remains);
    if (oldest) record_release(take_out(oldest->address, 1, oldest));
    record_release(oldest);
}

void allocation_end(struct memory *memory) {
    if (!memory || memory->released) return;
    memory->released = true;
    while (memory->borrowers) sched_yield();
    pools_end(memory);
    struct memory *listed = take_out(memory->address, 1, memory);
    if (listed) keep_remains(listed);
    record_release(listed);
}

void allocation_free(const void *address) {
    struct memory *memory = memory_at(address);
    if (memory && memory->address == address && !memory->released) {
        callers_capture(&memory->ended);
        allocation_end(memory);
    }
    record_release(memory);
}

struct census {
    const struct context *context;
    struct allocations *list; /* NULL while counting */
    size_t count;
};

static void count_node(const void *node, VISIT order, void *data) {
    struct memory *memory = *(struct memory *const *)node;
    struct census *census = data;
    if ((order != postorder && order != leaf) || memory->context != census->context) return;
    if (census->list) census->list->at[census->list->count++] = record_retain(memory);
    else census->count++;
}

static void destroy_list(void *record) {
    struct allocations *list = record;
    for (size_t i = 0; i < list->count; i++) record_release(list->at[i]);
}

bool allocations_of(struct context *context, struct allocations **live) {
    *live = NULL;
    if (!ever_used) return true;
    struct allocations **latest = record_attach(context, &latest_list);
    if (!latest) return false;
    struct census census = {.context = context};
    lock_take(&lock);
    if (!*latest) twalk_r(tree, count_node, &census);
    if (census.count) {
        census.list = record_new(sizeof *census.list + census.count * sizeof(struct memory *), destroy_list);
        if (census.list) twalk_r(tree, count_node, &census);
        *latest = census.list;
    }
    *live = record_retain(*latest);
    lock_drop(&lock);
    return !lost_one && (*live || !census.count);
}

static void visit_node(const void *node, VISIT order, void *data) {
    void (**visit)(void *) = data;
    if (order == postorder || order == leaf) (*visit)(*(void *const *)node);
}

void allocations_each(void (*visit)(void *record)) {
    lock_take(&lock);
    twalk_r(tree, visit_node, &visit);
    lock_drop(&lock);
}
