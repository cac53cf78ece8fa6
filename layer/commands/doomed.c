#include "layer/commands/doomed.h"

#include "layer/commands/loans.h"
#include "layer/objects/allocations.h"

#include <utlist.h>

struct doomed {
    struct doomed *next;
    struct memory *memory;
    ticket command;
};

static struct lock lock = LOCK(LOCK_DOOMED);
static struct doomed *waiting;
static atomic_size_t count;

/* Once the command has left the window, only the user events themselves can say that it may have run. */
static bool is_held_up(ticket command) {
    enum progress progress = order_progress(command);
    return progress == PROGRESS_GATED || (progress == PROGRESS_LOST && event_any_open());
}

void doomed_add(struct memory *memory, ticket command) {
    if (!memory || memory->released) return;
    callers_capture(&memory->ended);
    loans_recall((struct range){(uintptr_t)memory->address, (uintptr_t)memory->address + memory->size}, true);
    struct doomed *doomed = is_held_up(command) ? malloc(sizeof *doomed) : NULL;
    if (!doomed) {
        allocation_end(memory);
        return;
    }
    lock_take(&lock);
    *doomed = (struct doomed){waiting, record_retain(memory), command};
    waiting = doomed;
    count++;
    lock_drop(&lock);
}

void doomed_review(const struct request *request) {
    if (!count) return;
    struct doomed *due = NULL;
    lock_take(&lock);
    for (struct doomed **link = &waiting, *each = *link; each; each = *link) {
        if (is_held_up(each->command) && !(request && order_follows(request, each->command))) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        LL_PREPEND(due, each);
        count--;
    }
    lock_drop(&lock);
    for (struct doomed *next = NULL; due; due = next) {
        next = due->next;
        allocation_end(due->memory);
        record_release(due->memory);
        free(due);
    }
}
