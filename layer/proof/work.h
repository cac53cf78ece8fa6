/* The memory and the effort of one proof. Whatever runs out, the task in hand is abandoned, so the code that proves has
 * no failures to pass up, and frees nothing. A zeroed struct is ready for use. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

struct work {
    jmp_buf escape;
    long budget;
    struct block *blocks;
    char *room;
    size_t room_size;
    int symbol_count;
};

/* Runs `task`; false if it was abandoned. A unit of budget is some nanoseconds. */
bool work_try(struct work *work, long budget, void (*task)(void *data), void *data);
_Noreturn void work_abandon(struct work *work);

static inline void work_spend(struct work *work, long units) {
    work->budget -= units;
    if (work->budget < 0) work_abandon(work);
}

/* Memory that lasts until work_free. */
void *work_take(struct work *work, size_t size);
void *work_take_zeroed(struct work *work, size_t size);
void work_free(struct work *work);
