/* Asynchronous copies. A group meets at a copy and at a wait, neither of which orders its own accesses. Its first
 * work-item makes the whole copy at once, under the copy's number, and the trace says which wait has ended it.
 */
#include <stdio.h>
#include <string.h>

#include "oracle.h"

uint64_t oracle_copy(uint64_t to, uint64_t from, size_t size, size_t count, size_t to_stride, size_t from_stride,
                     uint64_t event) {
    if (event) oracle_give_up("two copies share an event");
    const uint64_t arguments[] = {to, from, count, to_stride, from_stride};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++) hash = (hash + arguments[i]) * 1099511628211U;
    bool is_first = meet(hash);
    current->copy = ++current->copies;
    if (is_first) printf("copy %zu %u %u\n", current->group, current->copy, current->line);
    for (size_t i = 0; is_first && i < count; i++) {
        const void *element = oracle_load(from + i * from_stride * size, size, size, UINT64_MAX, 0);
        oracle_store(to + i * to_stride * size, element, size, size, UINT64_MAX, 0);
    }
    current->copy = 0;
    return current->copies;
}

void oracle_wait(int count, uint64_t events) {
    bool is_first = meet((uint64_t)count);
    current->waits++;
    for (size_t i = 0; is_first && i < (size_t)count; i++) {
        uint64_t event;
        memcpy(&event, oracle_load(events + i * sizeof event, sizeof event, 1, UINT64_MAX, 0), sizeof event);
        printf("waited %zu %llu %u\n", current->group, (unsigned long long)event, current->waits);
    }
}
