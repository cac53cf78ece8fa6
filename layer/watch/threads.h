/* Whether any other thread of the process could still do something, as Linux's /proc tells. */
#pragma once

#include <stdint.h>

/* Bracket the time in which this thread only waits, and so counts as stuck. */
void threads_begin_waiting(void);
void threads_end_waiting(void);

/* 0 unless each thread is waiting, or sleeps with no timeout on something that only another thread can wake it from.
 * Otherwise a number that changes when one of them wakes. */
uint64_t threads_stuck_state(void);
