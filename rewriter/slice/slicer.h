/* What the parts of the slicer share. The whole kernel is first lowered to steps, and then pruned. A `word` that a
 * function here takes or returns is the index of a step, unless it is called a slot. */
#pragma once

#include "rewriter/parse/tree.h"

struct lowered_function {
    const struct function *source;
    word call;
    word result_slot;   /* for a vector, that of its first lane */
    GPtrArray *changed; /* the arrays of other functions that it may store to */
};

struct open_loop {
    struct open_loop *outer;
    const struct node *node;
    GPtrArray *carried; /* of struct variable */
    word traits;
};

struct slicer {
    struct kernel *kernel;
    GArray *steps;
    word slots;
    GHashTable *functions; /* of struct lowered_function */
    GHashTable *tested;    /* the nodes whose operations have a precondition among the steps */
    GHashTable *arrays;    /* the variables that have a slot for each element */
    struct lowered_function *function;
    struct open_loop *loop;
};

/* steps.c */
word emit(struct slicer *slicer, struct step step);
/* With the width and the sign of `type`. With NULL or a pointer, those of an offset. */
word emit_typed(struct slicer *slicer, const struct type *type, struct step step);
word emit_operator(struct slicer *slicer, enum step_op op, const struct type *type, word a, word b);
word emit_constant(struct slicer *slicer, int64_t value);
word emit_then(struct slicer *slicer, word first, word second);
word emit_set(struct slicer *slicer, word slot, word value);
word emit_get(struct slicer *slicer, word slot, const struct type *type);
word emit_argument(struct slicer *slicer, const struct type *type, const struct variable *parameter, int64_t offset);
/* Whether steps follow values of the type, and the values of this variable. */
bool is_followed(const struct type *type);
bool has_slot(const struct variable *variable);
/* A short vector of integers has a slot for each lane. */
bool has_followed_lanes(const struct type *type);
bool has_lane_slots(const struct variable *variable);
/* For a vector or an array, that of its first lane or element. */
word slot_of(struct slicer *slicer, struct variable *variable);
const struct type *slot_type(const struct variable *variable);
int slot_count(const struct variable *variable);

/* expressions.c. Each step has the node's effects, and its value if that is followed. */
word lower_value(struct slicer *slicer, const struct node *node);
word lower_condition(struct slicer *slicer, const struct node *node);
word lower_converted(struct slicer *slicer, word value, const struct type *from, const struct type *to);
/* The kids' effects, and no more. */
word lower_opaque(struct slicer *slicer, const struct node *node);
enum step_op arithmetic_op(int op);
/* Whether all of a work-group agree on its value. */
bool is_uniform(const struct node *node);
word emit_unknown(struct slicer *slicer, const struct node *node);

/* preconditions.c */
word emit_precondition(struct slicer *slicer, const struct type *type, const struct site *site, word value);
/* Leaves a site that is no access unproved if the step is reached. */
word emit_doubt(struct slicer *slicer, const struct site *site);
/* `a op b`, with the precondition that the node's test is passed, where it has one that steps can state. */
word emit_tested(struct slicer *slicer, const struct node *node, enum step_op op, const struct type *type, word a,
                 word b);

/* places.c */
word lower_address(struct slicer *slicer, const struct node *lvalue);
/* Its value is what the access loads. */
word lower_access(struct slicer *slicer, const struct node *lvalue);
/* Likewise, with the address as its value; for an lvalue that is no part of a vector. */
word lower_reach(struct slicer *slicer, const struct node *lvalue);
/* The effects, and then an address that may be anywhere. */
word emit_nowhere(struct slicer *slicer, word effects);
word lower_load(struct slicer *slicer, const struct node *load);
/* pointer + index * stride */
word emit_element(struct slicer *slicer, word pointer, word index, const struct type *index_type, int64_t stride);
/* Whether the site needs a step. */
bool is_unsettled(const struct site *site);

/* arrays.c */
void find_arrays(struct slicer *slicer);
bool has_elements(const struct slicer *slicer, const struct variable *variable);
/* A load, and the store of `value`, with the access; 0 if they concern no such array. */
word lower_peek(struct slicer *slicer, const struct node *load);
word lower_poke(struct slicer *slicer, const struct node *lvalue, word value);
/* `value` is its initialiser, or NULL. */
word lower_array_start(struct slicer *slicer, struct variable *array, const struct node *value);
word lower_assembly(struct slicer *slicer, const struct node *node);

/* vectors.c */
/* The value of a lane of an integer vector, or of a scalar that stands for all lanes, right after the node's effects.
 */
word lower_lane(struct slicer *slicer, const struct node *node, int lane);
/* Follows the effects of a definition, an assignment or an update, if it changes such a vector; else 0. */
word lower_lane_stores(struct slicer *slicer, const struct node *node);

/* calls.c */
const struct lowered_function *lowered_function(struct slicer *slicer, struct function *function);
bool is_call_of(const struct node *call, const char *name, int count);
word lower_call(struct slicer *slicer, const struct node *call);
word lower_builtin(struct slicer *slicer, const struct node *call);

/* statements.c */
word lower_statement(struct slicer *slicer, const struct node *node);
/* `scales` says that the new value is a product or a quotient of the old. */
void note_change(struct slicer *slicer, struct variable *variable, bool scales);
word emit_assignment(struct slicer *slicer, struct variable *variable, int lane, word value, bool scales);

/* prune.c. Replaces the steps and the slots with those that some site depends on, and returns the new root. */
word slice_prune(struct slicer *slicer, word root);

/* demands.c. Sets each parameter's `demanded_bits`, from the pruned steps. */
void find_demanded_bits(const struct slicer *slicer);
