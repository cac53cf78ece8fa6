/* The plain load that seeds a compare-and-swap loop is harmless: a stale value only costs another try. It is a load
 * from the swapped address whose value flows, through variables, calls and puns, into the value that the swap expects.
 */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"

struct search {
    const struct kernel *kernel;
    const struct site *swap;
    GHashTable *seen; /* variables and functions */
};

static void follow_value(struct search *search, const struct node *node);

static void follow_variable(struct search *search, struct variable *variable) {
    if (!variable->function || !g_hash_table_add(search->seen, variable)) return;
    EACH (struct node, node, variable->function->nodes) {
        if (node->kind == NODE_DEFINE && node->variable == variable && node->count) follow_value(search, node->kids[0]);
        if (node->kind == NODE_ASSIGN && lvalue_variable(node->kids[0]) == variable)
            follow_value(search, node->kids[1]);
    }
    if (variable->parameter < 0) return;
    EACH_NODE (call, search->kernel)
        if (call->kind == NODE_CALL && call->callee == variable->function)
            follow_value(search, call->kids[variable->parameter]);
}

static void follow_contents(struct search *search, const struct node *place) {
    struct points_to points_to = points_to_of(place);
    EACH_POINTEE (object, points_to)
        if (object->object < 0 || object->facts.space == AS_PRIVATE) follow_variable(search, object);
}

static void follow_result(struct search *search, struct function *callee) {
    if (!g_hash_table_add(search->seen, callee)) return;
    EACH (struct node, node, callee->nodes)
        if (node->kind == NODE_RETURN && node->count) follow_value(search, node->kids[0]);
}

static void follow_value(struct search *search, const struct node *node) {
    if (node->type->kind == TYPE_POINTER) return;
    if (node->kind == NODE_CALL) follow_result(search, node->callee);
    if (node->kind == NODE_LOAD) {
        struct site *site = node->kids[0]->site;
        if (site && site->reaches_shared && spell_one_address(search->kernel, site->node, search->swap->node))
            site->facts.seeds_swap = true;
        else follow_contents(search, node->kids[0]);
    }
    if (node->kind == NODE_CALL || node->kind == NODE_LOAD || (node->builtin && node->builtin->kind != BUILTIN_PURE))
        return;
    for (int i = node->kind == NODE_ASSIGN; i < node->count; i++) follow_value(search, node->kids[i]);
}

static bool may_repeat(const struct kernel *kernel, const struct function *holder, const struct node *swap) {
    if (node_in_loop(swap)) return true;
    EACH_NODE (node, kernel) {
        if (function == holder && node->kind == NODE_GOTO) return true;
        if (node->kind == NODE_CALL && node->callee == holder && may_repeat(kernel, function, node)) return true;
    }
    return false;
}

void find_swap_seeds(struct kernel *kernel) {
    EACH_NODE (node, kernel) {
        if (node->kind != NODE_BUILTIN || !node->builtin->is_swap || !may_repeat(kernel, function, node)) continue;
        struct search search = {kernel, node->kids[0]->site, g_hash_table_new(NULL, NULL)};
        (node->builtin->expects_by_pointer ? follow_contents : follow_value)(&search, node->kids[1]);
    }
}
