/* The plain load that seeds a compare-and-swap loop is harmless: a stale value only costs another try. It is a load
 * from the swapped object whose value flows, within one function, into the value that the swap expects. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"

struct search {
    const struct function *function;
    const struct site *swap;
    GHashTable *seen; /* variables */
};

static bool share_object(const struct site *a, const struct site *b) {
    EACH_ORIGIN (object, a->origins)
        if (b->origins.objects && g_ptr_array_find(b->origins.objects, object, NULL)) return true;
    return a->origins.unknown && b->origins.unknown;
}

static void follow_value(struct search *search, const struct node *node);

static void follow_variable(struct search *search, struct variable *variable) {
    if (!g_hash_table_add(search->seen, variable)) return;
    EACH (struct node, node, search->function->nodes) {
        if (node->kind == NODE_DEFINE && node->variable == variable && node->count) follow_value(search, node->kids[0]);
        if (node->kind == NODE_ASSIGN && lvalue_variable(node->kids[0]) == variable)
            follow_value(search, node->kids[1]);
    }
}

static void follow_value(struct search *search, const struct node *node) {
    if (node->kind == NODE_LOAD || node->kind == NODE_ADDRESS) {
        struct site *site = node->kids[0]->site;
        struct variable *variable = lvalue_variable(node->kids[0]);
        if (node->kind == NODE_LOAD && site && share_object(site, search->swap)) site->facts.seeds_swap = true;
        else if (variable) follow_variable(search, variable);
        return;
    }
    if (node->kind == NODE_BUILTIN && node->builtin->kind != BUILTIN_PURE) return;
    for (int i = node->kind == NODE_ASSIGN; i < node->count; i++) follow_value(search, node->kids[i]);
}

void find_swap_seeds(struct kernel *kernel) {
    EACH_NODE (node, kernel) {
        if (node->kind != NODE_BUILTIN || !node->builtin->is_swap || !node_in_loop(node)) continue;
        struct search search = {function, node->kids[0]->site, g_hash_table_new(NULL, NULL)};
        follow_value(&search, node->kids[1]);
    }
}
