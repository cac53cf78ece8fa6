/* What a check of values tells the rewriter. For each kind that is OF_VALUE in common/kinds.def and is turned on, the
 * rewriter calls find_<symbol> with every node of the kernel. That states a precondition on one of the node's operands,
 * or asks for a test of the whole operation. The prover, the twin and the report need nothing more. */
#pragma once

#include "rewriter/analyse/holes.h"

struct site_search {
    struct kernel *kernel;
    struct function *function;
    struct node *node;
    enum kind kind;
};

#define KIND(constant, symbol, ...) void find_##symbol(struct site_search *search, struct node *node);
#include "common/kinds.def"
#undef KIND

/* The operand, after the conversions that the node makes, or each of its components, must be from `least` to `most`.
 * Neither call does anything for an operand that is no integer and no vector of integers. Each returns the site, or
 * NULL if none is needed. A finding names the node, and has the operand's value. */
struct site *require_inside(struct site_search *search, struct node *operand, int64_t least, int64_t most);
/* It must not be. Where it is, the twin goes on with `replacement`. */
struct site *require_outside(struct site_search *search, struct node *operand, int64_t least, int64_t most,
                             int64_t replacement);

/* The twin keeps the node's operands and, once the node has been evaluated, runs the template that has the kind's
 * symbol for its name on each component. emit/operations.c lists its holes, to which `holes` adds. Returns the site, or
 * NULL where no code can be added. */
struct site *require_test(struct site_search *search, const struct hole *holes, size_t size);
#define REQUIRE_TEST(search, ...) require_test(search, HOLES(__VA_ARGS__), sizeof HOLES(__VA_ARGS__))

/* For an operation on integers of 128 bits, which no test takes. The launch is reported unchecked for the kind. */
void leave_untested(struct site_search *search);

/* A fault that the text alone shows, at a place that is in no node. */
void report_always(struct site_search *search, struct source_place place, const char *name);

/* Whether the node is `a OP b` or `a OP= b`. Either way its operands are kids[0] and kids[1]. */
static inline bool applies_operator(const struct node *node, enum CXBinaryOperatorKind op) {
    return (node->kind == NODE_BINARY || node->kind == NODE_UPDATE) && node->count == 2 && node->op == (int)op;
}

/* The character of +, -, *, / or %, if the node is such an operator, its update, ++, -- or a negation; else 0. */
char arithmetic_sign(const struct node *node);

/* Whether a compiler may fuse the node, a product of floats or what only passes one on, with a sum that it is in. The
 * twin must then leave the two as one expression, or its result would be rounded otherwise. */
bool may_be_fused(const struct node *node);
/* What stands for an operand: the scalar, if that is made a vector. Only the operator itself does that as it should. */
struct node *without_splat(struct node *operand);
