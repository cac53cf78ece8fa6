/* One piece of host memory that is lent to one command: what is noted when it is lent, and what that shows later. */
#pragma once

#include "common/cache.h"
#include "layer/commands/command.h"
#include "layer/watch/samples.h"
#include "layer/watch/traps.h"

struct loan {
    struct loan *prev, *next;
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

/* Notes what the memory holds now. */
void loan_note_contents(struct loan *loan);
/* Lifts the trap, and sets the verdict if there is none yet and a fault shows. */
void loan_lift_trap(struct loan *loan);
/* Likewise, and compares the contents too. */
void loan_inspect(struct loan *loan);

/* Reports the verdict, if any, and frees the loan. Hold no lock. Returns whether there was a finding that counts. */
bool loan_close(struct loan *loan);
