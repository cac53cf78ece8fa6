/* The passes that simplify.c repeats. Each returns whether it changed anything. */
#pragma once

#include "lifter/ir/ir.h"

/* numbers.c and pointers.c: what stands for the value, which may be itself. They add what they need to the builder. */
struct value *fold_number(struct builder *builder, struct value *value);
struct value *fold_pointer(struct function *function, struct builder *builder, struct value *value);
struct value *fold_pointer_phi(struct builder *builder, struct value *phi);
bool values_are_same(const struct value *a, const struct value *b);

/* flow.c: decides constant branches, drops what cannot be reached, and joins blocks. */
bool simplify_flow(struct function *function);
/* Drops the values that have no effect, and counts the uses of the others. */
void drop_dead_values(struct function *function);

/* split.c: cuts private variables into the parts that are used apart. */
bool split_variables(struct function *function);
/* promote.c: makes values of the variables in the set, each of which is only loaded and stored, whole and as its type.
 */
void promote_variables(struct function *function, GHashTable *variables);

/* unroll.c: it needs settled operands, and leaves a constant branch for simplify_flow. */
bool unroll_short_loops(struct function *function);
/* lanes.c: comes last, as no other pass knows an access to a lane. */
void narrow_to_lanes(struct function *function);
/* captures.c */
bool build_captures_once(struct function *function);

/* How many of its first operands it reads or writes through. */
static inline int accessed_operands(const struct value *value) {
    return value->op == OP_COPY ? 2 : value->op == OP_LOAD || value->op == OP_STORE;
}

/* spaces.c: gives each pointer the narrowest address space that it is known to be in. */
void infer_spaces(struct function *function);
