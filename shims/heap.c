/* libclsan-heap.so: knows the size of each block on the heap, and tells the library when a marked one is freed. The
 * allocator is still the process's own. Sizes are kept apart from the blocks, so nothing here locks or allocates. */
#include "common/heap_hooks.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define EXPORTED __attribute__((visibility("default")))

enum { GRAIN = 16, STRETCH = 1 << 14, AREA = 1 << 26, AREAS = 1 << 21, HELD_BLOCKS = 4096, LARGEST_HELD = 1 << 14 };
static const uint32_t MARKED = 1U << 31, HELD = 1U << 30, SIZE_BITS = (1U << 30) - 1;

struct area {
    _Atomic uint32_t sizes[AREA / GRAIN];       /* of the block that starts here */
    _Atomic uintptr_t crossing[AREA / STRETCH]; /* the last block to have crossed this stretch's start */
};

static struct area *_Atomic areas[AREAS];

static struct {
    void *(*malloc)(size_t), *(*calloc)(size_t, size_t), *(*realloc)(void *, size_t);
    void *(*aligned_alloc)(size_t, size_t), *(*memalign)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void (*free)(void *);
    bool is_found, is_sought;
    bool is_libc; /* another allocator has more ways to free a block than are seen here */
} next;

/* The first call comes before there are threads. */
static bool find_next(void) {
    if (next.is_found || next.is_sought) return next.is_found;
    next.is_sought = true;
#define FIND(name) next.name = dlsym(RTLD_NEXT, #name)
    FIND(free), FIND(malloc), FIND(calloc), FIND(realloc), FIND(aligned_alloc), FIND(memalign), FIND(posix_memalign);
    Dl_info own, libc;
    next.is_libc = dladdr(next.malloc, &own) && dladdr(dlsym(RTLD_NEXT, "getpid"), &libc) &&
                   own.dli_fbase == libc.dli_fbase && dlsym(RTLD_DEFAULT, "free") == (void *)free;
    return next.is_found = true;
}

static struct area *area_at(uintptr_t address) { return address / AREA < AREAS ? areas[address / AREA] : NULL; }

static struct area *make_area(uintptr_t address) {
    if (area_at(address) || address / AREA >= AREAS) return area_at(address);
    int callers_errno = errno;
    struct area *none = NULL;
    void *made = mmap(NULL, sizeof *none, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (made != MAP_FAILED && !atomic_compare_exchange_strong(&areas[address / AREA], &none, made))
        munmap(made, sizeof *none);
    errno = callers_errno;
    return area_at(address);
}

static _Atomic uint32_t *size_of(uintptr_t start) {
    struct area *area = start % GRAIN ? NULL : area_at(start);
    return area ? &area->sizes[start % AREA / GRAIN] : NULL;
}

static uint32_t entry_of(uintptr_t start) {
    _Atomic uint32_t *size = size_of(start);
    return size ? atomic_load_explicit(size, memory_order_relaxed) : 0;
}

static void *note(void *block, size_t size) {
    uintptr_t start = (uintptr_t)block;
    if (!next.is_libc || !block || start % GRAIN || !make_area(start)) return block;
    if (size > SIZE_BITS) size = 0;
    atomic_store_explicit(size_of(start), (uint32_t)size, memory_order_relaxed);
    for (uintptr_t at = start / STRETCH * STRETCH + STRETCH; at < start + size && make_area(at); at += STRETCH)
        atomic_store_explicit(&area_at(at)->crossing[at % AREA / STRETCH], start, memory_order_relaxed);
    return block;
}

/* 0 if no block holds the address. */
static uintptr_t start_of(uintptr_t address) {
    const struct area *area = area_at(address);
    if (!area) return 0;
    uintptr_t start = address / GRAIN * GRAIN;
    while (start % STRETCH && !entry_of(start)) start -= GRAIN;
    if (!entry_of(start)) start = area->crossing[start % AREA / STRETCH];
    return address - start < (entry_of(start) & SIZE_BITS) ? start : 0;
}

static size_t room_at(uintptr_t address) {
    uintptr_t start = start_of(address), end = start + (entry_of(start) & SIZE_BITS);
    return start && end > address ? end - address : 0;
}

static void mark(uintptr_t address) {
    uintptr_t start = start_of(address);
    if (start) *size_of(start) |= MARKED;
}

static void hold_back(uintptr_t address) {
    uintptr_t start = start_of(address);
    if (start && (entry_of(start) & SIZE_BITS) <= LARGEST_HELD) *size_of(start) |= HELD;
}

/* Returns the block that has been held the longest, or NULL. */
static void *exchange_held(void *block) {
    static void *_Atomic held[HELD_BLOCKS];
    static atomic_size_t count;
    return atomic_exchange(&held[count++ % HELD_BLOCKS], block);
}

EXPORTED struct heap_hooks clsan_heap_hooks = {.room_at = room_at, .mark = mark, .hold_back = hold_back};

/* Returns the block's size, and whether it must stay allocated. */
static size_t forget(void *block, bool *stays) {
    uint32_t entry = entry_of((uintptr_t)block), size = entry & SIZE_BITS;
    *stays = entry & MARKED && clsan_heap_hooks.on_free && clsan_heap_hooks.on_free((uintptr_t)block, size);
    if (entry) atomic_store_explicit(size_of((uintptr_t)block), 0, memory_order_relaxed);
    return size;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
EXPORTED void *malloc(size_t size) { return find_next() ? note(next.malloc(size), size) : NULL; }
EXPORTED void *calloc(size_t count, size_t size) {
    return find_next() ? note(next.calloc(count, size), count * size) : NULL;
}
EXPORTED void *memalign(size_t unit, size_t size) { return find_next() ? note(next.memalign(unit, size), size) : NULL; }
EXPORTED void *aligned_alloc(size_t unit, size_t size) {
    return find_next() ? note(next.aligned_alloc(unit, size), size) : NULL;
}

EXPORTED int posix_memalign(void **block, size_t unit, size_t size) {
    int error = find_next() ? next.posix_memalign(block, unit, size) : ENOMEM;
    if (!error) note(*block, size);
    return error;
}

EXPORTED void free(void *block) {
    bool stays = false, is_held = entry_of((uintptr_t)block) & HELD;
    forget(block, &stays);
    if (is_held && !stays) block = exchange_held(block);
    if (block && !stays && find_next()) next.free(block);
}

EXPORTED void *realloc(void *block, size_t size) {
    bool stays = false;
    size_t old_size = forget(block, &stays);
    if (!stays) return find_next() ? note(next.realloc(block, size), size) : NULL;
    void *moved = malloc(size);
    return moved ? memcpy(moved, block, size < old_size ? size : old_size) : NULL;
}

EXPORTED void *reallocarray(void *block, size_t count, size_t size) {
    size_t bytes = 0;
    return realloc(block, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
