/* Each queue has a backlog of what is to be finished once a hidden command has ended. No callback drives it: those can
 * come late or never, and cost a launch more than a look at the backlog does. */
#include "layer/launch/collect.h"

#include <time.h>
#include <utlist.h>

enum {
    NAP_MICROSECONDS = 200,
    STALL_MILLISECONDS = 500, /* how long to wait for a command that a user event may be holding up */
    CALLBACK_SECONDS = 2,
    EXIT_MILLISECONDS = 10000
};

enum patience {
    PATIENCE_NONE,
    PATIENCE_VISIBLE, /* wait for what follows a command that the application has seen end */
    PATIENCE_PENDING, /* wait for all that no user event holds up */
    PATIENCE_BOUNDED, /* wait until the deadline, and leave what has not ended */
    PATIENCE_ALL
};

struct backlog {
    struct queue *queue;
    struct deferred *first, *last;
    struct backlog *next; /* among those that are not empty */
};

static const struct attachment_key key = {.size = sizeof(struct backlog)};

bool collect_start(struct queue *queue) {
    struct backlog *backlog = record_attach(queue, &key);
    if (backlog) backlog->queue = queue;
    return backlog;
}

/* One thread at a time finishes things, and so removes them. Others only append, under the list's lock, which is never
 * held across a call. */
static struct lock collecting = LOCK(LOCK_COLLECTING), list_lock = LOCK(LOCK_BACKLOGS);
static struct backlog *busy;
static atomic_size_t deferred_count;
static _Thread_local unsigned callback_depth;

/* The driver's threads do not survive a fork, so what was pending is the parent's alone. It stays reachable, for the
 * sake of a leak checker in the child. */
static void disown_backlogs(void) {
    __attribute__((used)) static struct deferred *inherited;
    lock_init(&collecting, LOCK_COLLECTING);
    lock_init(&list_lock, LOCK_BACKLOGS);
    for (struct backlog *backlog = busy; backlog; backlog = backlog->next) {
        if (backlog->first) LL_CONCAT(inherited, backlog->first);
        backlog->first = backlog->last = NULL;
    }
    busy = NULL;
    deferred_count = 0;
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, disown_backlogs); }

bool collect_may_block(void) { return callback_depth == 0; }
void collect_enter_callback(void) { callback_depth++; }
void collect_leave_callback(void) { callback_depth--; }

bool collect_lock(struct lock *lock) {
    if (!collect_may_block()) return lock_take_within(lock, CALLBACK_SECONDS);
    lock_take(lock);
    return true;
}

bool collect_await(struct claim *claim, struct lock *lock) {
    return claim_await(claim, lock, collect_may_block() ? 0 : CALLBACK_SECONDS);
}

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static cl_int poll_until(struct queue *queue, cl_event event, int64_t deadline) {
    /* Releasing the queue has flushed it already. */
    if (queue->record.held) driver.clFlush(queue->handle);
    cl_int status = driver_event_status(event);
    while (status > CL_COMPLETE && milliseconds() < deadline) {
        nanosleep(&(struct timespec){.tv_nsec = NAP_MICROSECONDS * 1000L}, NULL);
        status = driver_event_status(event);
    }
    return status;
}

/* Another thread may have put a command between the launch and `last`, and that may wait for a user event. */
static cl_int await_last(struct queue *queue, struct deferred *deferred) {
    if (!event_any_open())
        return driver.clWaitForEvents(1, &deferred->last) ? driver_event_status(deferred->last) : CL_COMPLETE;
    int64_t deadline = deferred->stalled ? 0 : milliseconds() + STALL_MILLISECONDS;
    deferred->stalled = true;
    return poll_until(queue, deferred->last, deadline);
}

static cl_int settle(struct queue *queue, struct deferred *deferred, enum patience patience, int64_t deadline) {
    cl_int status = driver_event_status(deferred->last);
    if (status <= CL_COMPLETE || patience == PATIENCE_NONE) return status;
    if (patience >= PATIENCE_BOUNDED) return poll_until(queue, deferred->last, deadline);
    if (patience == PATIENCE_PENDING) return await_last(queue, deferred);
    bool seen = deferred->visible && driver_event_status(deferred->visible) <= CL_COMPLETE;
    return seen ? await_last(queue, deferred) : status;
}

static struct deferred *successor(const struct backlog *backlog, const struct deferred *previous) {
    lock_take(&list_lock);
    struct deferred *next = previous ? previous->next : backlog->first;
    lock_drop(&list_lock);
    return next;
}

static void take_out(struct backlog *backlog, struct deferred *previous, const struct deferred *deferred) {
    lock_take(&list_lock);
    *(previous ? &previous->next : &backlog->first) = deferred->next;
    if (!deferred->next) backlog->last = previous;
    if (!backlog->first) LL_DELETE(busy, backlog);
    lock_drop(&list_lock);
}

/* The caller holds `collecting` and a reference to the queue. */
static void work_off(struct queue *queue, enum patience patience, int64_t deadline) {
    struct backlog *backlog = record_attached(queue, &key);
    struct deferred *previous = NULL;
    for (struct deferred *deferred = successor(backlog, NULL); deferred; deferred = successor(backlog, previous)) {
        bool its_turn = !previous || previous->owner != deferred->owner;
        cl_int status = its_turn ? settle(queue, deferred, patience, deadline) : CL_QUEUED;
        if (status <= CL_COMPLETE || patience == PATIENCE_ALL) {
            take_out(backlog, previous, deferred);
            deferred->finish(deferred, status);
            deferred_count--;
        } else if (patience == PATIENCE_NONE || (!queue->out_of_order && !deferred->stalled)) {
            return;
        } else {
            previous = deferred;
        }
    }
}

/* Queues come and go while one is worked off, so they are visited in the order of their addresses. */
static struct queue *busy_queue_after(uintptr_t address) {
    struct queue *next = NULL;
    lock_take(&list_lock);
    for (struct backlog *backlog = busy; backlog; backlog = backlog->next)
        if ((uintptr_t)backlog->queue > address && (!next || (uintptr_t)backlog->queue < (uintptr_t)next))
            next = backlog->queue;
    record_retain(next);
    lock_drop(&list_lock);
    return next;
}

static bool begin_collecting(enum patience patience) {
    if (!deferred_count || lock_is_held(LOCK_COLLECTING)) return false;
    if (patience == PATIENCE_NONE) return lock_take_within(&collecting, 0);
    lock_take(&collecting);
    return true;
}

static void collect_all(enum patience patience, int64_t deadline) {
    if (!begin_collecting(patience)) return;
    uintptr_t address = 0;
    for (struct queue *queue = busy_queue_after(address); queue; queue = busy_queue_after(address)) {
        address = (uintptr_t)queue;
        work_off(queue, patience, deadline);
        record_release(queue);
    }
    lock_drop(&collecting);
}

void collect_after_wait(void) {
    if (deferred_count) collect_all(collect_may_block() ? PATIENCE_VISIBLE : PATIENCE_NONE, 0);
}

void collect_pending(void) { collect_all(collect_may_block() ? PATIENCE_PENDING : PATIENCE_NONE, 0); }

void collect_at_exit(void) {
    if (!collect_may_block()) collect_all(PATIENCE_NONE, 0);
    else collect_all(PATIENCE_ALL, milliseconds() + (event_any_open() ? STALL_MILLISECONDS : EXIT_MILLISECONDS));
}

bool collect_is_due(void) { return deferred_count; }

void collect_before_signal(void) {
    collect_all(PATIENCE_BOUNDED, milliseconds() + (event_any_open() ? STALL_MILLISECONDS : EXIT_MILLISECONDS));
}

void collect_queue(struct queue *queue) {
    if (!begin_collecting(PATIENCE_PENDING)) return;
    work_off(queue, PATIENCE_PENDING, 0);
    lock_drop(&collecting);
}

void collect_ended(struct queue *queue) {
    if (!begin_collecting(PATIENCE_NONE)) return;
    work_off(queue, PATIENCE_NONE, 0);
    lock_drop(&collecting);
}

void collect_later(struct queue *queue, struct deferred *parts, size_t count) {
    struct backlog *backlog = record_attached(queue, &key);
    lock_take(&list_lock);
    if (count && !backlog->first) LL_PREPEND(busy, backlog);
    for (size_t i = 0; i < count; i++) {
        *(backlog->last ? &backlog->last->next : &backlog->first) = &parts[i];
        backlog->last = &parts[i];
    }
    deferred_count += count;
    lock_drop(&list_lock);
}
