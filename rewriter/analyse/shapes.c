/* Finds jumps that PoCL may compile wrongly. After a barrier that not every launch reaches, PoCL copies the rest of the
 * kernel once for each way out of the barrier's branch, and sends all work-items down the copy that the first one
 * takes. Whether a branch that parts the work-items ends up as two such ways is the optimiser's choice, which differs
 * between a kernel and its twin. The twin pins the end of each branch (see emit/nodes.c); what it cannot pin is a jump
 * that only some work-items take. */
#include "rewriter/analyse/analyse.h"

static bool is_jump(const struct node *node) {
    return node->kind == NODE_RETURN || node->kind == NODE_BREAK || node->kind == NODE_CONTINUE;
}

static const struct node *outermost_statement(const struct node *node) {
    while (node->parent->parent) node = node->parent;
    return node;
}

/* Whether some barrier of the function can be skipped by a return before it. */
static bool returns_early(const struct function *function) {
    bool has_returned = false;
    EACH (struct node, node, function->nodes) {
        if (node->synchronises && has_returned && node != function->body) return true;
        has_returned |= node->kind == NODE_RETURN;
    }
    return false;
}

static bool is_ragged(const struct function *function, const struct node *node) {
    if (node->kind == NODE_GOTO) return true;
    /* An operand has no end that could be pinned. */
    if (is_sequenced(node) && node->op != CXBinaryOperator_Comma)
        return node->kids[1]->synchronises || node->kids[node->count - 1]->synchronises;
    if (!is_jump(node) || !(node->control & VARIES_WITH_ITEM)) return false;
    if (node->kind != NODE_RETURN) return jump_target(node)->synchronises;
    return outermost_statement(node)->synchronises || returns_early(function);
}

void find_ragged_exits(struct kernel *kernel) {
    EACH (struct function, function, kernel->functions) {
        if (!function->synchronises) continue;
        EACH (struct node, node, function->nodes) kernel->traits.has_ragged_exits |= is_ragged(function, node);
    }
}
