/* What libclsan-heap.so, which stands in front of malloc under --check=all, offers to the library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct heap_hooks {
    /* The bytes from `address` to the end of the block that holds it, or 0 if none does. */
    size_t (*room_at)(uintptr_t address);
    /* Has `on_free` called for the block that holds `address`, if any. */
    void (*mark)(uintptr_t address);
    /* Once the block that holds `address` is freed, keeps it from the allocator for a while. */
    void (*hold_back)(uintptr_t address);
    /* The library sets it. It returns true to keep the block allocated. */
    bool (*_Atomic on_free)(uintptr_t start, size_t size);
};

#define HEAP_HOOKS_SYMBOL "clsan_heap_hooks"
#define HEAP_LIBRARY "libclsan-heap.so"
