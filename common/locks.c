#include "common/locks.h"

#include "common/invariant.h"

#include <time.h>

/* A bit for each rank. */
static _Thread_local unsigned held;
_Static_assert(LOCK_LEAF < 32, "each rank has a bit");

/* Only under assertions: a driver may run an application's callback inside any call, and so under any lock, and that
 * leaves no launch unchecked. */
static void check_none_held_from(enum lock_rank rank) {
#ifdef CLSAN_ASSERTIONS
    (void)HOLDS(!(held >> rank));
#endif
    (void)rank;
}

static struct timespec after(unsigned seconds) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    return deadline;
}

void lock_take_for_fork(struct lock *lock) { pthread_mutex_lock(&lock->mutex); }

void lock_take(struct lock *lock) {
    check_none_held_from(lock->rank);
    pthread_mutex_lock(&lock->mutex);
    held |= 1U << lock->rank;
}

/* One that gives up cannot deadlock, so it may come out of order. */
bool lock_take_within(struct lock *lock, unsigned seconds) {
    if (pthread_mutex_trylock(&lock->mutex)) {
        if (!seconds) return false;
        struct timespec deadline = after(seconds);
        if (pthread_mutex_timedlock(&lock->mutex, &deadline)) return false;
    }
    held |= 1U << lock->rank;
    return true;
}

void lock_drop(struct lock *lock) {
    held &= ~(1U << lock->rank);
    pthread_mutex_unlock(&lock->mutex);
}

bool lock_is_held(enum lock_rank rank) { return held >> rank & 1; }
void locks_check_before_build(void) { check_none_held_from(LOCK_COLLECTING + 1); }

void claim_begin(struct claim *claim, struct lock *lock) {
    claim->is_taken = true;
    lock_drop(lock);
}

void claim_end(struct claim *claim, struct lock *lock) {
    lock_take(lock);
    claim->is_taken = false;
    pthread_cond_broadcast(&claim->ended);
}

bool claim_await(struct claim *claim, struct lock *lock, unsigned seconds) {
    // NOLINTBEGIN(bugprone-spuriously-wake-up-functions): the loop is the caller's.
    if (!seconds) return !pthread_cond_wait(&claim->ended, &lock->mutex);
    struct timespec deadline = after(seconds);
    return !pthread_cond_timedwait(&claim->ended, &lock->mutex, &deadline);
    // NOLINTEND(bugprone-spuriously-wake-up-functions)
}

bool locks_any_held(void) { return held != 0; }
