/* Whether two expressions spell one address, through casts, variables that are set once, and helpers' parameters. A
 * variable that both use must not be set in the text between them. */
#include "rewriter/analyse/analyse.h"

#include <string.h>

enum { MOST_DEPTH = 32 };

static bool is_zero(const struct node *node) { return node->is_constant && !node->value; }

/* Leaves out what changes no address, and does not tell a pointer from the lvalue that it points to. */
static const struct node *plain(const struct node *node) {
    for (;;) {
        bool is_cast = node->kind == NODE_CAST && node->type->size >= node->kids[0]->type->size;
        if (is_cast || node->kind == NODE_ADDRESS || node->kind == NODE_DEREFERENCE) node = node->kids[0];
        else if (node->kind == NODE_SUBSCRIPT && is_zero(index_operand(node))) node = base_operand(node);
        else return node;
    }
}

static bool is_element(const struct node *node) {
    return node->kind == NODE_SUBSCRIPT ||
           (node->kind == NODE_BINARY && node->op == CXBinaryOperator_Add && node->type->kind == TYPE_POINTER);
}

static bool are_alike(const struct kernel *kernel, const struct node *a, const struct node *b, int depth);

/* Whether `a` reads a variable that stands for something like `b`. */
static bool stands_for(const struct kernel *kernel, const struct node *a, const struct node *b, int depth) {
    const struct variable *variable = a->kind == NODE_LOAD ? a->kids[0]->variable : NULL;
    if (!variable || variable->assigned || variable->address_taken) return false;
    if (variable->initialiser) return are_alike(kernel, variable->initialiser, b, depth + 1);
    if (variable->parameter < 0) return false;
    EACH_NODE (call, kernel)
        if (call->kind == NODE_CALL && call->callee == variable->function &&
            are_alike(kernel, call->kids[variable->parameter], b, depth + 1))
            return true;
    return false;
}

static bool is_set_between(const struct variable *variable, int one, int other) {
    EACH (struct node, node, variable->function->nodes)
        if ((node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE) && lvalue_variable(node->kids[0]) == variable &&
            node->first > MIN(one, other) && node->first < MAX(one, other))
            return true;
    return false;
}

static bool have_one_shape(const struct kernel *kernel, const struct node *a, const struct node *b, int depth) {
    if (a->is_constant || b->is_constant) return a->is_constant && b->is_constant && a->value == b->value;
    if (is_element(a) && is_element(b))
        return are_alike(kernel, base_operand(a), base_operand(b), depth + 1) &&
               are_alike(kernel, index_operand(a), index_operand(b), depth + 1);
    if (a->kind != b->kind || a->op != b->op || a->count != b->count || a->variable != b->variable ||
        a->value != b->value || (a->kind != NODE_MEMBER && g_strcmp0(a->name, b->name) != 0))
        return false;
    bool is_own = a->kind == NODE_VARIABLE && a->variable->function && !variable_is_shared(kernel, a->variable);
    if (is_own && is_set_between(a->variable, a->first, b->first)) return false;
    for (int i = 0; i < a->count; i++)
        if (!are_alike(kernel, a->kids[i], b->kids[i], depth + 1)) return false;
    return true;
}

static bool are_alike(const struct kernel *kernel, const struct node *a, const struct node *b, int depth) {
    a = plain(a);
    b = plain(b);
    return depth < MOST_DEPTH && (have_one_shape(kernel, a, b, depth) || stands_for(kernel, a, b, depth + 4) ||
                                  stands_for(kernel, b, a, depth + 4));
}

bool spell_one_address(const struct kernel *kernel, const struct node *a, const struct node *b) {
    return are_alike(kernel, a, b, 0);
}
