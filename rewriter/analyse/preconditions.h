/* What a check of values tells the rewriter. For each kind that is OF_VALUE in common/kinds.def and is turned on, the
 * rewriter calls find_<symbol> with every node of the kernel. That states a precondition on one of the node's operands.
 * The prover, the twin and the report need nothing more: a finding names the node, and has the operand's value. */
#pragma once

#include "rewriter/parse/tree.h"

struct site_search;

#define KIND(constant, symbol, ...) void find_##symbol(struct site_search *search, struct node *node);
#include "common/kinds.def"
#undef KIND

/* The operand, after the conversions that the node makes, or each of its components, must be from `least` to `most`.
 * Neither call does anything for an operand that is no integer and no vector of integers. */
void require_inside(struct site_search *search, struct node *operand, int64_t least, int64_t most);
/* It must not be. Where it is, the twin goes on with `replacement`. */
void require_outside(struct site_search *search, struct node *operand, int64_t least, int64_t most,
                     int64_t replacement);

/* Whether the node is `a OP b` or `a OP= b`. Either way its operands are kids[0] and kids[1]. */
static inline bool applies_operator(const struct node *node, enum CXBinaryOperatorKind op) {
    return (node->kind == NODE_BINARY || node->kind == NODE_UPDATE) && node->count == 2 && node->op == (int)op;
}

/* The type of a scalar, or of a vector's components. */
static inline const struct type *component_type(const struct node *node) {
    return node->type->kind == TYPE_VECTOR ? node->type->element : node->type;
}
