/* What the parts of the proof in unset_proof.c share. */
#pragma once

#include "rewriter/analyse/builtins.h"
#include "rewriter/analyse/unset.h"
#include "rewriter/analyse/unset_values.h"

enum { BUDGET = 4 << 20 };

/* NULL stands for a place that nothing reaches. `values` has one for each variable of the running function. */
struct state {
    size_t value_count;
    struct known *values;
    uint64_t set[]; /* a bit for each byte of the variables that may start unset */
};

struct choice {
    struct state *entry;
    struct known value;
    bool has_match;
};

struct frame {
    const struct function *function;
    struct state *broke, *continued, *returned;
    struct known result;
    struct choice *choice;
    GHashTable *arriving, *passed; /* from labels' names to states */
};

struct run {
    struct kernel *kernel;
    GHashTable *first_bits, *positions; /* from variables to one more than that number */
    GHashTable *births;                 /* from variables to what had been spent when they were last defined */
    size_t words;
    struct state *now;
    struct frame *frame;
    long spent;
    long eldest; /* the earliest birth among the variables, not yet wholly set, that this round has touched */
};

static inline void run_give_up(struct run *run) { run->spent = BUDGET; }
static inline struct state *state_taken(struct state **from) { return g_steal_pointer(from); }

/* unset_states.c */
struct state *state_new(struct run *run, size_t value_count);
/* With the bytes of `from`, and the values of `values`, or none if that is NULL. */
struct state *state_with(struct run *run, const struct state *from, size_t value_count, const struct known *values);
struct state *state_copy(struct run *run, const struct state *from);
/* Consumes `more`. */
void state_join(const struct run *run, struct state **to, struct state *more);
/* NULL for a variable whose value is not followed. */
struct known *known_value_of(const struct run *run, const struct variable *variable);
void add_suspect(struct node *reader, struct variable *variable);
/* The read, or the write, that the node makes at the address, if it makes one. */
void run_memory_access(struct run *run, struct node *node, struct known address, bool reads);
/* Likewise through a given lvalue or pointer. */
void run_place(struct run *run, struct node *node, struct node *place, struct known address, bool reads);

/* unset_proof.c */
struct known run_node(struct run *run, struct node *node);
struct state *run_test(struct run *run, struct node *test);

/* unset_statements.c */
typedef void statement_runner(struct run *run, struct node *node);
statement_runner run_loop, run_switch, run_case, run_jump, run_define, run_return;
