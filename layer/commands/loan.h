/* One piece of host memory that is lent to one command: what is noted when it is lent, and what that shows later. */
#pragma once

#include "common/cache.h"
#include "layer/commands/command.h"
#include "layer/watch/samples.h"
#include "layer/watch/traps.h"

enum { PAGE_BYTES = 4096 /* or a part of a page */ };

struct loan {
    struct loan *prev, *next;
    struct loan *previous_near, *next_near; /* lent.c's */
    ticket ticket;
    struct range addresses;
    bool may_change;         /* by the driver's doing */
    bool is_waiting;         /* for a user event, and not watched until that is set */
    struct command *command; /* a reference; NULL if the loan only says that */
    const struct use *use;

    struct frame frame;
    struct trap *trap;
    bool has_digest;
    struct digest digest;  /* of a transfer's bytes */
    struct sample *sample; /* of the memory under a buffer */

    enum misuse verdict;
    struct touch touch;
};

/* A copy of one page, which serves all the small loans in it that are compared at one time. */
struct glimpse {
    uint64_t page; /* its address, or 0 */
    char bytes[PAGE_BYTES];
};

/* Notes what the memory holds now. `is_given` says that the call under way was given these addresses. */
void loan_note_contents(struct loan *loan, bool is_given);
/* The host has seen a command end, and so may have unmapped memory that it had lent. */
void loan_forget_pages(void);
/* Lifts the trap, and sets the verdict if there is none yet and a fault shows. */
void loan_lift_trap(struct loan *loan);
/* Likewise, and compares the contents too. `glimpse` may be NULL. */
void loan_inspect(struct loan *loan, struct glimpse *glimpse);

/* Reports the verdict, if any, and frees the loan. Hold no lock. Returns whether there was a finding that counts. */
bool loan_close(struct loan *loan);
