#include "layer/validate/leaks.h"

#include "common/options.h"
#include "layer/objects/allocations.h"
#include "layer/objects/handles.h"
#include "report/report.h"

#include <unistd.h>

struct origin {
    struct handle_facts first;
    struct leak sum;
    UT_hash_handle hh;
};

static bool seeks_leaks(void) { return options()->checks & KIND_BIT(KIND_LEAK); }

/* A mapping has no handle. This stands for one: it is odd, and stays apart from those of a later object. */
static const void *key_of(cl_mem handle, const void *pointer) {
    struct memory *memory = memory_find(handle);
    uint64_t serial = memory ? memory->serial : 0;
    record_release(memory);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only compared.
    return (const void *)((serial * 0x9e3779b97f4a7c15U + (uintptr_t)pointer) << 1 | 1);
}

void leaks_map(const char *call, cl_mem memory, const void *pointer) {
    if (seeks_leaks()) handles_add(HANDLE_MAPPING, key_of(memory, pointer), NULL, call, 0);
}

void leaks_unmap(cl_mem memory, const void *pointer) {
    if (!seeks_leaks()) return;
    const void *key = key_of(memory, pointer);
    handles_release(HANDLE_MAPPING, key);
    if (handles_state(HANDLE_MAPPING, key) == HANDLE_RELEASED) handles_forget(key);
}

static void count(const struct handle_facts *facts, void *data) {
    struct origin **origins = data, *origin = NULL;
    HASH_FIND(hh, *origins, &facts->created, sizeof facts->created, origin);
    if (!origin) {
        origin = calloc(1, sizeof *origin);
        if (!origin) return;
        origin->first = *facts;
        HASH_ADD(hh, *origins, first.created, sizeof facts->created, origin);
    }
    if (!origin->hh.tbl) {
        free(origin);
        return;
    }
    origin->sum.objects += facts->type == HANDLE_MAPPING ? facts->references : 1;
    origin->sum.references += facts->references;
    origin->sum.bytes += facts->bytes;
}

static struct origin *origins;
static pid_t first_process;
__attribute__((constructor)) static void note_process(void) { first_process = getpid(); }

static void count_allocation(void *record) {
    const struct memory *memory = record;
    if (memory->released) return;
    count(&(struct handle_facts){HANDLE_ALLOCATION, .made_by = memory->kind == MEMORY_SVM ? "clSVMAlloc" : "a USM call",
                                 .references = 1, .bytes = memory->size, .created = memory->created},
          &origins);
}

static bool same_text(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

/* Stacks that differ only further out end at one place, which is one finding. */
static bool same_place(struct host_place a, struct host_place b) {
    return a.line == b.line && same_text(a.file, b.file) && same_text(a.function, b.function) &&
           same_text(a.module, b.module);
}

static void absorb_later(struct origin *origin) {
    struct host_place place = callers_place(&origin->first.created);
    for (struct origin *later = origin->hh.next; later; later = later->hh.next) {
        if (strcmp(later->first.made_by, origin->first.made_by) != 0 ||
            !same_place(place, callers_place(&later->first.created)))
            continue;
        origin->sum.objects += later->sum.objects;
        origin->sum.references += later->sum.references;
        origin->sum.bytes += later->sum.bytes;
        later->sum = (struct leak){0};
    }
}

static void report_origin(struct origin *origin) {
    if (origin->first.changed.at[0]) origin->sum.retained_in = callers_place(&origin->first.changed);
    report_finding(&(struct finding){.kind = KIND_LEAK,
                                     .handle = origin->first.type,
                                     .leak = &origin->sum,
                                     .access.call = origin->first.made_by,
                                     .called_from = callers_place(&origin->first.created)});
}

/* The summary is written by a destructor of a lower priority, which runs later. */
__attribute__((destructor(200))) static void report_leaks(void) {
    if (!seeks_leaks()) return;
    handles_each_held(count, &origins);
    /* A child of fork has its parent's allocations too. */
    if (getpid() == first_process) allocations_each(count_allocation);
    struct origin *first = origins;
    for (struct origin *origin = first; origin; origin = origin->hh.next) {
        if (!origin->sum.objects) continue;
        absorb_later(origin);
        report_origin(origin);
    }
    HASH_CLEAR(hh, origins);
    for (struct origin *next = NULL; first; first = next) {
        next = first->hh.next;
        free(first);
    }
}
