/* The open loans, by their addresses and by the stack frames that they lie in, so that a command need not look at them
 * all. loans.c's lock guards it. */
#pragma once

#include "layer/commands/loan.h"

/* One more may be open for a moment. */
enum { LOANS_KEPT = 288 };

void lent_add(struct loan *loan);
void lent_remove(struct loan *loan);
/* Forgets them all, without a look at any. */
void lent_clear(void);

/* Lists those that overlap the addresses, and ends the list with NULL. It is good until the next call. */
struct loan *const *lent_at(struct range addresses);

/* Needs no lock. */
bool lent_has_frames(void);
/* To look at another thread's stack takes a system call, so a thread that has lent a frame looks only at its own. */
bool lent_frame_is_gone(void);
