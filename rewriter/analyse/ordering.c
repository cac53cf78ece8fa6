/* Which means of ordering a kernel uses. The twin carries only the parts of the race check that these need. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"

#include <string.h>

enum { MOST_BARRIERS = 1 << 20 };

static bool is_fence(const struct node *call) {
    return (is_builtin(call, BUILTIN_FENCE) || call->builtin->orders) &&
           constant_at(call, call->builtin->order, -1) != ORDER_RELAXED;
}

static void note_synchronising(struct function *function) {
    EACH (struct node, node, function->nodes) {
        node->synchronises = node->kind == NODE_CALL
                                 ? node->callee->synchronises
                                 : is_builtin(node, BUILTIN_BARRIER) || is_builtin(node, BUILTIN_SUB_GROUP_BARRIER) ||
                                       is_builtin(node, BUILTIN_WAIT) || is_builtin(node, BUILTIN_COLLECTIVE);
        for (int i = 0; i < node->count; i++) node->synchronises |= node->kids[i]->synchronises;
    }
    function->synchronises = function->body->synchronises;
}

static void count_barriers(struct function *function) {
    bool jumps = false;
    EACH (struct node, node, function->nodes) {
        jumps |= node->kind == NODE_GOTO;
        int64_t count = node->kind == NODE_CALL ? node->callee->barrier_bound : is_builtin(node, BUILTIN_BARRIER);
        for (struct node *outer = node; is_suspend_point(node) && outer; outer = outer->parent) {
            outer->has_barriers = function->has_barriers = true;
            if (count && outer->kind == NODE_LOOP) count = MOST_BARRIERS;
        }
        function->barrier_bound = MIN(function->barrier_bound + count, MOST_BARRIERS);
    }
    if (jumps && function->barrier_bound) function->barrier_bound = MOST_BARRIERS;
}

void find_ordering(struct kernel *kernel) {
    struct kernel_traits *traits = &kernel->traits;
    bool has_fences = false, has_global_barriers = false, has_global_atomics = false;
    EACH_NODE (node, kernel) {
        if (node->kind != NODE_BUILTIN) continue;
        traits->has_sub_group_barriers |= is_builtin(node, BUILTIN_SUB_GROUP_BARRIER);
        traits->has_async_copies |= is_builtin(node, BUILTIN_COPY) || is_builtin(node, BUILTIN_WAIT);
        traits->uses_groups |=
            strstr(node->name, "group") || strstr(node->name, "_local_") || is_builtin(node, BUILTIN_BARRIER);
        has_fences |= is_fence(node);
        traits->has_narrow_fences |= (is_fence(node) || is_builtin(node, BUILTIN_BARRIER)) && has_narrow_scope(node);
        has_global_atomics |= is_builtin(node, BUILTIN_ATOMIC) && node->kids[0]->type->element->space != AS_LOCAL;
        if (!is_builtin(node, BUILTIN_BARRIER)) continue;
        const struct node *flags = node->kids[0];
        traits->weak_barriers |= ~(flags->is_constant ? flags->value : 0) & (FENCES_LOCAL | FENCES_GLOBAL);
        has_global_barriers |= !flags->is_constant || (flags->value & FENCES_GLOBAL);
    }
    traits->has_release_acquire = (traits->uses_atomics && has_fences) || (has_global_atomics && has_global_barriers);
    kernel->orders_within_groups = (traits->uses_atomics && has_fences) || traits->has_sub_group_barriers;
    EACH (struct function, function, kernel->functions) {
        count_barriers(function);
        note_synchronising(function);
    }
    traits->barrier_bound = kernel->entry->barrier_bound < MOST_BARRIERS ? kernel->entry->barrier_bound : -1;
}
