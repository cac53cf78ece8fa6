/* The dominators and the loops of a function. */
#pragma once

#include "lifter/ir/ir.h"

struct loop {
    struct block *header;
    struct block *exit; /* where every jump out of it leads, but a return; or NULL */
    struct loop *outer;
};

struct flow {
    struct block *dominator;
    struct loop *loop;   /* the innermost that it is in, or NULL */
    GPtrArray *moves[2]; /* the statements on the way to each target */
    int ways_in;         /* but for those from the end of a loop that it heads */
    GPtrArray *joins;    /* the blocks with several ways in that it dominates immediately, in order */
    struct value *flag;  /* of such a block: it is the one to run next */
    bool is_skipped;     /* some jump passes over it, so that it needs its flag */
};

/* Gives each block its `flow`, and each loop one exit. False if some loop has two ways in, when only `moves` is set. */
bool analyse_flow(struct function *function);

static inline bool only_returns(const struct block *block) { return !block->targets[0] && !block->values->len; }
