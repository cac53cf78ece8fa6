/* What keeps a kernel from being printed as the state machine of emit/machine.cl. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"

static int64_t count_suspend_points(const struct function *function) {
    int64_t count = 0;
    EACH (struct node, node, function->nodes)
        if ((node->has_barriers || node->kind == NODE_LABEL) && count <= CLSAN_MOST_SUSPEND_POINTS)
            count += node->kind == NODE_CALL && is_suspend_point(node)
                         ? count_suspend_points(node->callee)
                         : is_builtin(node, BUILTIN_WAIT) +
                               (is_suspend_point(node) || node->kind == NODE_LOOP || node->kind == NODE_LABEL);
    return count;
}

/* Such a declaration is taken apart, and its suspend points come before its names. */
static bool can_be_taken_apart(const struct unit *unit, const struct node *declaration) {
    for (int i = 0; i < declaration->count; i++) {
        const struct node *define = declaration->kids[i];
        if (define->has_barriers && node_mentions(define->kids[0], define->variable)) return false;
        if (declaration->count > 1 && clang_Cursor_hasAttrs(define->variable->cursor)) return false;
    }
    for (int at = declaration->first; declaration->count > 1 && at < declaration->kids[0]->first; at++)
        if (token_is(unit_token(unit, at), "{")) return false;
    return true;
}

static const char *obstacle_in(const struct kernel *kernel, const struct function *function, const struct node *node) {
    if ((is_builtin(node, BUILTIN_COLLECTIVE) && !gathers_group(node)) || is_builtin(node, BUILTIN_SUB_GROUP_BARRIER))
        return g_strdup_printf("it also uses %s", node->name);
    if (!function->has_barriers) return NULL;
    if (function->unit != kernel->entry->unit) return "a barrier is in another part of a linked program";
    if (function->kind != FUNCTION_NAMED) return "a barrier is in a block";
    if (node->kind == NODE_DEFINE && function != kernel->entry && node->type->space == AS_GLOBAL)
        return "a helper with barriers has a static variable";
    for (const struct node *outer = node; node->kind == NODE_LABEL && outer; outer = outer->parent)
        if (outer->kind == NODE_STATEMENTS) return "a label is inside an expression";
    if (!node->has_barriers) return NULL;
    if (node->kind == NODE_ASM || (node->kind == NODE_DECLARATION && !can_be_taken_apart(function->unit, node)))
        return "a barrier is in a statement that cannot be taken apart";
    return NULL;
}

void find_obstacles(struct kernel *kernel) {
    if (!kernel->entry->has_barriers) {
        kernel->machine_obstacle = "it has no barrier";
        return;
    }
    if (kernel->entry->unit->is_cpp) kernel->machine_obstacle = "C++ lets no jump pass a declaration";
    if (count_suspend_points(kernel->entry) > CLSAN_MOST_SUSPEND_POINTS)
        kernel->machine_obstacle = "it has too many barriers";
    EACH_NODE (node, kernel)
        if (!kernel->machine_obstacle) kernel->machine_obstacle = obstacle_in(kernel, function, node);
}
