/* Shared virtual memory may hold pointers, and a copy of it lies elsewhere. Any eight bytes whose value is an address
 * in one of a launch's allocations, or just past it, are taken for a pointer. */
#pragma once

#include "report/record.h"

struct move {
    uint64_t from, to, size;
};

struct moves {
    size_t count;
    struct move at[];
};

/* A move for each entry of a manifest's `memory`, from its "address" to one that is the same in every run; entries that
 * have none get size 0. The caller frees it. NULL if memory ran out. */
struct moves *moves_of(const json_t *memory);
void moves_reverse(struct moves *moves);
/* Changes the pointers among the bytes. */
void moves_apply(const struct moves *moves, unsigned char *bytes, size_t size);
