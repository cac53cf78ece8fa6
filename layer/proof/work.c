#include "layer/proof/work.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 32 << 10, BYTES_A_UNIT = 32 };

struct block {
    struct block *next;
    max_align_t bytes[];
};

bool work_try(struct work *work, long budget, void (*task)(void *data), void *data) {
    work->budget = budget;
    if (setjmp(work->escape)) return false;
    task(data);
    return true;
}

void work_abandon(struct work *work) { longjmp(work->escape, 1); }

void *work_take(struct work *work, size_t size) {
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    work_spend(work, (long)(size / BYTES_A_UNIT) + 1);
    if (!work->room || size > work->room_size) {
        size_t room_size = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        struct block *block = malloc(sizeof *block + room_size);
        if (!block) work_abandon(work);
        block->next = work->blocks;
        work->blocks = block;
        work->room = (char *)block->bytes;
        work->room_size = room_size;
    }
    work->room += size;
    work->room_size -= size;
    return work->room - size;
}

void *work_take_zeroed(struct work *work, size_t size) { return memset(work_take(work, size), 0, size); }

void work_free(struct work *work) {
    while (work->blocks) {
        struct block *next = work->blocks->next;
        free(work->blocks);
        work->blocks = next;
    }
}
