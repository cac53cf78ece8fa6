/* The places where a pointer goes into memory or an integer, which do not keep its provenance. One that has left its
 * object may lie in another, and look-ups have to be told. */
#include "rewriter/analyse/analyse.h"

static bool is_memory(const struct node *lvalue) {
    return lvalue->kind != NODE_VARIABLE || !variable_is_tracked(lvalue->variable);
}

bool is_moved_in_memory(const struct node *node) {
    return node->kind == NODE_UPDATE && node->type->kind == TYPE_POINTER && is_memory(node->kids[0]);
}

/* A variable's initialiser has to stay constant unless the variable is private. */
static bool initialises_memory(const struct node *value) {
    const struct node *define = value->parent;
    while (define->kind == NODE_LIST) define = define->parent;
    if (define->kind == NODE_COMPOUND) return define != value->parent && define->type->kind == TYPE_RECORD;
    return define->kind == NODE_DEFINE && (define->type->space == AS_PRIVATE || define->type->space == AS_NONE) &&
           !variable_is_tracked(define->variable);
}

bool is_put_in_memory(const struct kernel *kernel, const struct node *node) {
    if (kernel->traits.lookup_count < 2 || node->type->kind != TYPE_POINTER || node->type->is_reference ||
        node->is_lvalue || node->kind == NODE_LIST || node->kind == NODE_DEFINE || !node->parent)
        return false;
    if (is_moved_in_memory(node)) return true;
    struct points_to points_to = points_to_of(node);
    if (!points_to.objects && !points_to.unknown) return false;
    if (node->parent->kind == NODE_CAST) return node->parent->type->kind == TYPE_INTEGER;
    return node->parent->kind == NODE_ASSIGN ? is_memory(node->parent->kids[0]) : initialises_memory(node);
}

bool is_put_in_shared_memory(const struct node *node) {
    const struct node *store = is_moved_in_memory(node) ? node : node->parent;
    if (store->kind != NODE_UPDATE && store->kind != NODE_ASSIGN) return false;
    return store->kids[0]->site && store->kids[0]->site->reaches_shared;
}

void keep_pointer_steps(struct kernel *kernel) {
    EACH_NODE (node, kernel)
        if (is_moved_in_memory(node) && node->count > 1 && is_put_in_memory(kernel, node))
            node->kids[1]->is_kept = true;
}
