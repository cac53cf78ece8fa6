/* Which means of ordering a kernel uses. The twin carries only the parts of the race check that these need. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"

#include <string.h>

enum { ORDER_RELAXED = 0, MOST_BARRIERS = 1 << 20 };

static bool is_builtin(const struct node *node, enum builtin_kind kind) {
    return node->kind == NODE_BUILTIN && node->builtin->kind == kind;
}

static bool is_relaxed(const struct node *call) {
    const struct node *order = call->builtin->order < 0 ? NULL : without_casts(call->kids[call->builtin->order]);
    return order && order->is_constant && order->value == ORDER_RELAXED;
}

static void count_barriers(struct function *function) {
    bool jumps = false;
    EACH (struct node, node, function->nodes) {
        jumps |= node->kind == NODE_GOTO;
        int64_t count = node->kind == NODE_CALL ? node->callee->barrier_bound : is_builtin(node, BUILTIN_BARRIER);
        for (struct node *outer = node; count && outer; outer = outer->parent) {
            outer->has_barriers = function->has_barriers = true;
            if (outer->kind == NODE_LOOP) count = MOST_BARRIERS;
        }
        function->barrier_bound = MIN(function->barrier_bound + count, MOST_BARRIERS);
    }
    if (jumps && function->has_barriers) function->barrier_bound = MOST_BARRIERS;
}

void find_ordering(struct kernel *kernel) {
    struct kernel_traits *traits = &kernel->traits;
    bool has_fences = false, has_global_barriers = false, has_global_atomics = false;
    EACH_NODE (node, kernel) {
        if (node->kind != NODE_BUILTIN) continue;
        traits->has_sub_group_barriers |= is_builtin(node, BUILTIN_SUB_GROUP_BARRIER);
        traits->has_async_copies |= is_builtin(node, BUILTIN_COPY);
        traits->uses_groups |=
            strstr(node->name, "group") || strstr(node->name, "_local_") || is_builtin(node, BUILTIN_BARRIER);
        traits->unseen_orders |=
            g_str_has_prefix(node->name, "__") &&
            (strstr(node->name, "bar") || strstr(node->name, "sync") || strstr(node->name, "fence"));
        has_fences |= (is_builtin(node, BUILTIN_FENCE) || node->builtin->is_c11) && !is_relaxed(node);
        has_global_atomics |= is_builtin(node, BUILTIN_ATOMIC) && node->kids[0]->type->element->space != AS_LOCAL;
        if (!is_builtin(node, BUILTIN_BARRIER)) continue;
        const struct node *flags = node->kids[0];
        traits->weak_barriers |= ~(flags->is_constant ? flags->value : 0) & (FENCES_LOCAL | FENCES_GLOBAL);
        has_global_barriers |= !flags->is_constant || (flags->value & FENCES_GLOBAL);
    }
    traits->has_handovers = (traits->uses_atomics && has_fences) || (has_global_atomics && has_global_barriers);
    EACH (struct function, function, kernel->functions) count_barriers(function);
    traits->barrier_bound = kernel->entry->barrier_bound < MOST_BARRIERS ? kernel->entry->barrier_bound : -1;
}
