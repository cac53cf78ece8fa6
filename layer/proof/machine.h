/* The machine that runs a slice for all work-items at once. At a branch it follows both sides, and joins them. */
#pragma once

#include "layer/proof/integers.h"
#include "layer/proof/trace.h"

/* An integer, or an offset in an object. */
struct value {
    struct form form;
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
struct hunch {
    int64_t stride;      /* of a carried variable */
    bool is_irregular;   /* it has none */
    bool changes_object; /* nor does it keep to one object */
    int unrolled;        /* of a loop: how many rounds are better run one by one */
};

struct machine {
    struct trace *trace;
    struct work *work;
    const struct step *steps;
    struct state now;
    struct landing landings[JUMP_KINDS];
    struct hunch *hunches; /* one for each step */
    struct form queries[QUERY_DIMENSIONS][3];
    size_t access_capacity, passage_capacity;
    int depth;
    bool is_guessing;
};

static inline struct value value_of(struct form form) { return (struct value){form, NO_OBJECT}; }
static inline struct value value_unknown(void) { return value_of(form_wild()); }

/* evaluate.c. Each needs a state that something reaches. */
struct value evaluate(struct machine *machine, word index);
/* Leaves where the condition holds as the state, and returns the rest. */
struct state evaluate_condition(struct machine *machine, word index);

/* loops.c */
void run_loop(struct machine *machine, word index);

/* states.c */
void state_set(struct machine *machine, struct state *state, word variable, struct value value);
/* A second state like this one. */
struct state state_fork(struct state *state);
struct state state_join(struct machine *machine, struct state a, struct state b);
struct value value_join(struct machine *machine, struct path *a_path, struct value a, struct path *b_path,
                        struct value b);
/* Sends `state` to wait at a landing. */
void jump(struct machine *machine, enum jump kind, struct state state);
int jumps_so_far(const struct machine *machine);
/* If nobody has jumped away, all who were at `entry` are here again, however they came. */
void regroup(struct machine *machine, struct path *entry, int jumps_at_entry);

/* events.c */
/* Fills in its path and its phases. */
void record_access(struct machine *machine, struct access access);
void record_unmodelled(struct machine *machine, word site);
void record_passage(struct machine *machine, word site, bool is_proved);
void record_barrier(struct machine *machine, word site, struct form flags);
/* The accesses from `first` to `middle` are one side's of a branch, which began on sides[0], and the rest the other's.
 */
void record_common_stores(struct machine *machine, size_t first, size_t middle, struct path *const sides[2]);

/* queries.c */
void queries_start(struct machine *machine);
struct form query_answer(struct machine *machine, enum query query, struct form dimension);
