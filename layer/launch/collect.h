/* Runs the collectors of launches that have ended, at the application's own waits. */
#pragma once

#include "layer/objects/records.h"

/* Call after any wait of the application's has returned, such as a blocking transfer, with no lock held. Collects every
 * launch that the application could know to have ended. It costs one load when nothing is pending. */
void collect_after_wait(void);

/* The application asks for the findings so far: waits for every launch that no user event holds up. */
void collect_pending(void);

/* False inside a callback of the driver's, where nothing may wait for a command. */
bool collect_may_block(void);

/* Take a lock, and wait for a claim, that another thread may keep while it waits for the driver. The driver may need
 * the thread that a callback runs on, so there these give up after a while, and return false. */
bool collect_lock(struct lock *lock);
bool collect_await(struct claim *claim, struct lock *lock);

/* Bracket an application's function that the driver calls. */
void collect_enter_callback(void);
void collect_leave_callback(void);

/* Something to finish once a hidden command has ended. Its owner keeps it and the queue's record alive until then. */
struct deferred {
    void *owner;
    cl_event last;
    cl_event visible; /* if not NULL, an event of the application's that may end before `last` does */
    /* `status` is that of `last`, and is above CL_COMPLETE only if the process is ending without it. */
    void (*finish)(struct deferred *deferred, cl_int status);

    struct deferred *next; /* collect.c's, and zero at first */
    bool stalled;
};

/* Gives a new queue its backlog. Returns false if memory ran out. */
bool collect_start(struct queue *queue);

/* Adds an owner's parts to the queue's backlog. They are finished in order. */
void collect_later(struct queue *queue, struct deferred *parts, size_t count);

/* Finishes what has ended at the head of the backlog, so that it stays short in an application that never waits. */
void collect_ended(struct queue *queue);

/* The process is ending: finishes everything, after a bounded wait. */
void collect_at_exit(void);

/* For --sync: waits for all of the queue's backlog, and finishes it. */
void collect_queue(struct queue *queue);

/* Whether anything is pending. A signal's handler may ask. */
bool collect_is_due(void);
/* The process is likely to be killed: finishes what ends within a bounded wait. */
void collect_before_signal(void);
