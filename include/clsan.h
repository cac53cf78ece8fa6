/* clsan's interface for applications, in C99 or C++. There is nothing to link: each function looks for clsan in the
 * process, and does nothing if it is not there. All are safe under threads. docs/api.md has examples.
 *
 * This file may be copied into any project, under the MIT licence. */
#ifndef CLSAN_H
#define CLSAN_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __linux__
#include <dlfcn.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* What this process has had so far. */
struct clsan_counts {
    uint64_t findings; /* the errors and the warnings */
    uint64_t errors, warnings, suppressed;
    uint64_t launches, checked, filtered;
    uint64_t gaps; /* notes that something was not checked */
};

enum clsan_format { CLSAN_TEXT, CLSAN_JSON };

typedef void (*clsan_function)(void);

/* The function of that name in the library, or NULL. As a layer, the library comes only with the first OpenCL call, so
 * its absence is remembered only if `has_started`. */
static inline clsan_function clsan_find(const char *name, int has_started) {
#ifdef __linux__
    static void *known;
    static int is_absent;
    clsan_function (*look_up)(const char *);
    void *symbol = __atomic_load_n(&known, __ATOMIC_ACQUIRE);
    if (!symbol && !__atomic_load_n(&is_absent, __ATOMIC_RELAXED)) {
        void *library = dlopen("libclsan.so", RTLD_LAZY | RTLD_NOLOAD);
        if (library) symbol = dlsym(library, "clsan_look_up");
        if (symbol) __atomic_store_n(&known, symbol, __ATOMIC_RELEASE);
        else if (dlerror(), has_started) __atomic_store_n(&is_absent, 1, __ATOMIC_RELAXED);
    }
    memcpy(&look_up, &symbol, sizeof symbol);
    if (symbol) return look_up(name);
#endif
    (void)name;
    (void)has_started;
    return NULL;
}

static inline int clsan_is_loaded(void) { return clsan_find("clsan_label", 0) != NULL; }

/* Copies `text` into the findings of the calls that follow, in any thread; NULL ends that. Each call starts afresh the
 * rule that a place is reported once. */
static inline void clsan_label(const char *text) {
    clsan_function function = clsan_find("clsan_label", 0);
    if (function) ((void (*)(const char *))function)(text);
}

/* Below, `memory` is a cl_mem, or a pointer into an SVM or USM allocation. Anything else is ignored. */

/* Gives findings a name for the memory, or for the block that a pool has handed out there. */
static inline void clsan_name(const void *memory, const char *name) {
    clsan_function function = clsan_find("clsan_name", memory != NULL);
    if (function) ((void (*)(const void *, const char *))function)(memory, name);
}

/* A pool hands out the first `size` bytes of a buffer or sub-buffer, or those at a pointer. They count as unset, and
 * what follows them is out of bounds. */
static inline void clsan_hand_out(const void *memory, size_t size) {
    clsan_function function = clsan_find("clsan_hand_out", memory != NULL);
    if (function) ((void (*)(const void *, size_t))function)(memory, size);
}

/* The pool has the block back. Commands that are already enqueued may still use it, but later ones may not. */
static inline void clsan_take_back(const void *memory) {
    clsan_function function = clsan_find("clsan_take_back", memory != NULL);
    if (function) ((void (*)(const void *))function)(memory);
}

/* These bytes count as unset again. It is for a pool that hands out offsets into one buffer, and for scratch space. */
static inline void clsan_unset(const void *memory, size_t offset, size_t size) {
    clsan_function function = clsan_find("clsan_unset", memory != NULL);
    if (function) ((void (*)(const void *, size_t, size_t))function)(memory, offset, size);
}

/* Waits until the launches so far have been checked, but for those that a user event holds up, and returns the counts.
 * They are all 0 without clsan. */
static inline struct clsan_counts clsan_wait(void) {
    struct clsan_counts counts = {0, 0, 0, 0, 0, 0, 0, 0};
    clsan_function function = clsan_find("clsan_wait", 0);
    if (function) ((void (*)(struct clsan_counts *, size_t))function)(&counts, sizeof counts);
    return counts;
}

/* The finding, or the gap, with that index from 0, for the caller to free(); NULL if there is none. */
static inline char *clsan_finding(uint64_t index, enum clsan_format format) {
    clsan_function function = clsan_find("clsan_finding", 0);
    return function ? ((char *(*)(uint64_t, enum clsan_format))function)(index, format) : NULL;
}

static inline char *clsan_gap(uint64_t index, enum clsan_format format) {
    clsan_function function = clsan_find("clsan_gap", 0);
    return function ? ((char *(*)(uint64_t, enum clsan_format))function)(index, format) : NULL;
}

#ifdef __cplusplus
}
#endif
#endif
