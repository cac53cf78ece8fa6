#include "common/ranges.h"

#include <stdlib.h>
#include <string.h>

/* The index of the first range that ends at `byte` or later. */
static size_t first_reaching(const struct ranges *set, uint64_t byte) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->at[middle].end < byte) low = middle + 1;
        else high = middle;
    }
    return low;
}

static bool make_room(struct ranges *set) {
    if (set->count < set->capacity) return true;
    size_t capacity = 2 * set->capacity + 1;
    struct range *grown = realloc(set->at, capacity * sizeof *grown);
    if (!grown) return false;
    set->at = grown;
    set->capacity = capacity;
    return true;
}

bool ranges_add(struct ranges *set, struct range range) {
    if (range.begin >= range.end) return true;
    size_t first = first_reaching(set, range.begin), after = first;
    for (; after < set->count && set->at[after].begin <= range.end; after++) {
        if (set->at[after].begin < range.begin) range.begin = set->at[after].begin;
        if (set->at[after].end > range.end) range.end = set->at[after].end;
    }
    if (after == first && !make_room(set)) return false;
    memmove(set->at + first + 1, set->at + after, (set->count - after) * sizeof *set->at);
    set->at[first] = range;
    set->count = set->count + 1 - (after - first);
    return true;
}

bool ranges_remove(struct ranges *set, struct range range) {
    if (range.begin >= range.end) return true;
    size_t first = first_reaching(set, range.begin + 1), after = first, count = 0;
    while (after < set->count && set->at[after].begin < range.end) after++;
    if (after == first) return true;
    struct range kept[2];
    if (set->at[first].begin < range.begin) kept[count++] = (struct range){set->at[first].begin, range.begin};
    if (set->at[after - 1].end > range.end) kept[count++] = (struct range){range.end, set->at[after - 1].end};
    if (count > after - first && !make_room(set)) return false;
    memmove(set->at + first + count, set->at + after, (set->count - after) * sizeof *set->at);
    memcpy(set->at + first, kept, count * sizeof *kept);
    set->count = set->count + count - (after - first);
    return true;
}

bool ranges_cover(const struct ranges *set, struct range range) {
    if (range.begin >= range.end) return true;
    size_t i = first_reaching(set, range.end);
    return i < set->count && set->at[i].begin <= range.begin;
}

bool ranges_meet(const struct ranges *a, const struct ranges *b, struct range *shared) {
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        struct range x = a->at[i], y = b->at[j];
        *shared = (struct range){x.begin > y.begin ? x.begin : y.begin, x.end < y.end ? x.end : y.end};
        if (shared->begin < shared->end) return true;
        if (x.end < y.end) i++;
        else j++;
    }
    return false;
}

void ranges_clear(struct ranges *set) {
    free(set->at);
    *set = (struct ranges){0};
}
