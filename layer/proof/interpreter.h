/* The interpreter that runs a slice for all work-items at once. At a branch it follows both sides, and joins them. */
#pragma once

#include "layer/proof/integers.h"
#include "layer/proof/trace.h"

/* An integer, or an offset in an object. */
struct value {
    struct affine affine;
    int object;
};

/* Nothing gets here if the path is NULL. */
struct state {
    struct path *path;
    struct value *variables;
    bool owns_variables; /* or else they are copied before a change */
    struct phase *phases[FENCED_SPACES];
};

/* In the order of their steps. */
enum jump { JUMP_RETURN, JUMP_BREAK, JUMP_CONTINUE, JUMP_KINDS };

/* The work-items that have jumped, and wait for the end of a call, a loop or a round. */
struct landing {
    struct state state;
    int arrivals;
};

/* What the last run of a loop's step taught, as a guess for the next. */
struct guess {
    int64_t stride;      /* of a carried variable */
    bool is_irregular;   /* it has none */
    bool changes_object; /* nor does it keep to one object */
    int unrolled;        /* of a loop: how many rounds are better run one by one */
};

struct interpreter {
    struct trace *trace;
    struct work *work;
    const struct step *steps;
    struct state now;
    struct landing landings[JUMP_KINDS];
    struct guess *guesses; /* one for each step */
    struct affine queries[QUERY_DIMENSIONS][3];
    size_t access_capacity, passage_capacity;
    double repeats; /* the product of the rounds of the loops that are being run at once */
    int depth;
    bool is_guessing;
};

static inline struct value value_of(struct affine affine) { return (struct value){affine, NO_OBJECT}; }
static inline struct value value_unknown(void) { return value_of(affine_top()); }

/* evaluate.c. Each needs a state that something reaches. */
struct value evaluate(struct interpreter *interpreter, word index);
/* Leaves where the condition holds as the state, and returns the rest. */
struct state evaluate_condition(struct interpreter *interpreter, word index);

/* arrays.c. A load gives top if it is of no element that is known. */
struct affine array_load(struct interpreter *interpreter, const struct step *step, struct value address);
void array_store(struct interpreter *interpreter, const struct step *step, struct value address, struct affine value);

/* loops.c */
void run_loop(struct interpreter *interpreter, word index);

/* states.c */
void state_set(struct interpreter *interpreter, struct state *state, word variable, struct value value);
/* A second state like this one. */
struct state state_fork(struct state *state);
struct state state_join(struct interpreter *interpreter, struct state a, struct state b);
struct value value_join(struct interpreter *interpreter, struct path *a_path, struct value a, struct path *b_path,
                        struct value b);
/* Sends `state` to wait at a landing. */
void jump(struct interpreter *interpreter, enum jump kind, struct state state);
int jumps_so_far(const struct interpreter *interpreter);
/* If nobody has jumped away, all who were at `entry` are here again, however they came. */
void regroup(struct interpreter *interpreter, struct path *entry, int jumps_at_entry);

/* events.c */
/* Fills in its path and its phases. */
void note_access(struct interpreter *interpreter, struct access access);
void note_unmodelled(struct interpreter *interpreter, word site);
void note_passage(struct interpreter *interpreter, word site, bool is_proved);
void note_barrier(struct interpreter *interpreter, word site, struct affine flags);
/* The accesses from `first` to `middle` are one side's of a branch, which began on sides[0], and the rest the other's.
 */
void note_common_stores(struct interpreter *interpreter, size_t first, size_t middle, struct path *const sides[2]);

/* queries.c */
void queries_start(struct interpreter *interpreter);
struct affine query_answer(struct interpreter *interpreter, enum query query, struct affine dimension);
