/* The library's locks, and their order. A thread may take a lock only if all that it holds come earlier in the list. A
 * build with CLSAN_ASSERTIONS aborts otherwise, whether or not another thread would have made a deadlock of it. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

enum lock_rank {
    /* Only these may be held while a driver compiles or the rewriter runs. None holds up another thread's launch. */
    LOCK_START,          /* shims/preload.c: the first call of the process */
    LOCK_COMMAND_BUFFER, /* one command buffer, whose commands are enqueued as a whole */
    LOCK_COLLECTING, /* launch/collect.c: a wait returns only after the findings, which under --replay take a build */

    LOCK_LINK,        /* calls/programs.c: publishing one linked program */
    LOCK_REWRITTEN,   /* one rewritten kernel: its strategies, its variants, and their arguments until enqueued */
    LOCK_GUARD,       /* one context's guarded launches */
    LOCK_SETTINGS,    /* one kernel's arguments */
    LOCK_LOANS,       /* commands/loans.c */
    LOCK_DOOMED,      /* commands/doomed.c */
    LOCK_WORKSPACES,  /* twin/workspace.c */
    LOCK_ALLOCATIONS, /* objects/allocations.c */
    LOCK_RECORDS,     /* process/record.c: the tables of handles. To release a record may take it, and those below. */
    LOCK_WRITTEN,     /* one root's written bytes */
    LOCK_HIDDEN,      /* one context's hidden objects */

    /* No other is taken while one of these is held. */
    LOCK_LEAF,
    LOCK_REWRITES = LOCK_LEAF,   /* one build's list of rewritten kernels */
    LOCK_LIFTINGS = LOCK_LEAF,   /* one build's list of lifted kernels */
    LOCK_PROGRAM = LOCK_LEAF,    /* one program's builds */
    LOCK_LISTING = LOCK_LEAF,    /* one command's bytes */
    LOCK_ORDER = LOCK_LEAF,      /* objects/order.c */
    LOCK_HANDLES = LOCK_LEAF,    /* one shard of objects/handles.c */
    LOCK_BACKLOGS = LOCK_LEAF,   /* launch/collect.c */
    LOCK_MAPPINGS = LOCK_LEAF,   /* commands/mappings.c */
    LOCK_QUARANTINE = LOCK_LEAF, /* commands/quarantine.c */
    LOCK_SUSPECTS = LOCK_LEAF,   /* commands/races.c */
    LOCK_DOUBTS = LOCK_LEAF,     /* commands/doubts.c */
    LOCK_POOLS = LOCK_LEAF,      /* objects/pools.c */
    LOCK_LABELS = LOCK_LEAF,     /* process/labels.c */
    LOCK_PYTHON = LOCK_LEAF,     /* process/python.c */
    LOCK_MACROS = LOCK_LEAF,     /* twin/macros.c */
    LOCK_DUMP = LOCK_LEAF,       /* twin/dump.c */
    LOCK_CALLERS = LOCK_LEAF,    /* process/callers.c */
    LOCK_VARIABLES = LOCK_LEAF,  /* watch/arrays.c */
    LOCK_IMPORTS = LOCK_LEAF,    /* process/quiet.c */
    LOCK_BINDINGS = LOCK_LEAF,   /* shims/extensions.c */
    LOCK_REPORT = LOCK_LEAF      /* report/report.c */
};

/* It needs no destroying. */
struct lock {
    pthread_mutex_t mutex;
    enum lock_rank rank;
};

#define LOCK(rank)                                                                                                     \
    { PTHREAD_MUTEX_INITIALIZER, rank }
static inline void lock_init(struct lock *lock, enum lock_rank rank) { *lock = (struct lock)LOCK(rank); }

void lock_take(struct lock *lock);
void lock_drop(struct lock *lock);
/* Returns false if the lock is still taken after so many seconds, which may be 0. */
bool lock_take_within(struct lock *lock, unsigned seconds);
/* Before a fork, whose handlers run in no known order: for locks of which none is ever taken inside another. */
void lock_take_for_fork(struct lock *lock);

/* Whether this thread holds a lock of that rank. */
bool lock_is_held(enum lock_rank rank);
bool locks_any_held(void);
/* Call before a driver's compiler or the rewriter. */
void locks_check_before_build(void);

/* Slow work that one thread at a time does for all, without the lock that guards its result:
 *
 *     while (!(result = look_up()) && claim.is_taken) claim_await(&claim, &lock, 0);
 *     if (!result) { claim_begin(&claim, &lock); result = make(); claim_end(&claim, &lock); publish(result); }
 *
 * Each function but claim_end is called with the lock, and each but claim_begin returns with it. */
struct claim {
    bool is_taken;
    pthread_cond_t ended;
};

#define CLAIM                                                                                                          \
    { false, PTHREAD_COND_INITIALIZER }

void claim_begin(struct claim *claim, struct lock *lock);
void claim_end(struct claim *claim, struct lock *lock);
/* Waits until the claim may have ended. Returns false if `seconds` is not 0 and they pass first. */
bool claim_await(struct claim *claim, struct lock *lock, unsigned seconds);
