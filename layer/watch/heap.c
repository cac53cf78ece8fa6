#include "layer/watch/heap.h"

#include "common/heap_hooks.h"

#include <dlfcn.h>
#include <stdatomic.h>

static struct heap_hooks *hooks;
static void *(*asan_poisoned)(void *start, size_t size);
static size_t (*asan_size)(const void *block);
static int (*asan_owns)(const void *block);
static int (*asan_install)(void (*on_malloc)(const void *, size_t), void (*on_free)(const void *));
static bool (*_Atomic watcher)(struct range block, bool is_marked);

__attribute__((constructor)) static void find_hooks(void) {
    hooks = dlsym(RTLD_DEFAULT, HEAP_HOOKS_SYMBOL);
    asan_poisoned = dlsym(RTLD_DEFAULT, "__asan_region_is_poisoned");
    asan_size = dlsym(RTLD_DEFAULT, "__sanitizer_get_allocated_size");
    asan_owns = dlsym(RTLD_DEFAULT, "__sanitizer_get_ownership");
    asan_install = dlsym(RTLD_DEFAULT, "__sanitizer_install_malloc_and_free_hooks");
    /* The application's next dlerror is not about these. */
    (void)dlerror();
}

uint64_t heap_room_at(uint64_t address) { return hooks ? hooks->room_at(address) : 0; }

uint64_t heap_first_poisoned(struct range addresses) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer.
    return asan_poisoned ? (uintptr_t)asan_poisoned((void *)addresses.begin, addresses.end - addresses.begin) : 0;
}

static bool on_marked_free(uintptr_t start, size_t size) { return watcher((struct range){start, start + size}, true); }

static void on_asan_malloc(const void *block, size_t size) { (void)block, (void)size; }

static void on_asan_free(const void *block) {
    if (asan_owns(block)) watcher((struct range){(uintptr_t)block, (uintptr_t)block + asan_size(block)}, false);
}

void heap_watch(uint64_t address, bool (*on_free)(struct range block, bool is_marked)) {
    if (!watcher && !atomic_exchange(&watcher, on_free)) {
        if (hooks) hooks->on_free = on_marked_free;
        if (asan_poisoned && asan_size && asan_owns && asan_install) asan_install(on_asan_malloc, on_asan_free);
    }
    if (hooks) hooks->mark(address);
}

void heap_hold_back(const void *handle) {
    if (hooks) hooks->hold_back((uintptr_t)handle);
}
