/* A set of bytes, as sorted ranges that neither overlap nor touch. A zeroed struct is the empty set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range {
    uint64_t begin, end;
};

struct ranges {
    struct range *at;
    size_t count, capacity;
};

/* Both are false if memory ran out; the set is then unchanged. */
bool ranges_add(struct ranges *set, struct range range);
bool ranges_remove(struct ranges *set, struct range range);
bool ranges_cover(const struct ranges *set, struct range range);
/* Finds the lowest run of bytes that is in both sets. */
bool ranges_meet(const struct ranges *a, const struct ranges *b, struct range *shared);
void ranges_clear(struct ranges *set);
