/* What keeps a kernel from being printed as the state machine of machine.c. */
#include "rewriter/emit/printer.h"

#include <string.h>

enum { MOST_STOPS = 2000 };

static bool is_statement(const struct node *node) { return node->kind >= NODE_BLOCK && node->kind != NODE_DEFINE; }

/* Whether the call can be made ahead of its statement: nothing in the statement decides it, or must come first. */
static bool can_go_ahead(const struct node *node) {
    for (const struct node *parent = node->parent; parent; node = parent, parent = node->parent) {
        bool is_sequenced = parent->kind == NODE_BINARY && parent->op >= CXBinaryOperator_LAnd;
        if ((is_sequenced || parent->kind == NODE_CONDITIONAL) && node != parent->kids[0]) return false;
        for (int i = 0; parent->kind == NODE_DECLARATION && parent->count > 1 && i < parent->count; i++)
            if (parent->kids[i]->count && parent->kids[i]->type->kind == TYPE_ARRAY) return false;
        if (is_statement(node) && !is_statement(parent)) return false;
    }
    return true;
}

static int64_t count_stops(const struct function *function) {
    int64_t count = 0;
    EACH (struct node, node, function->nodes)
        if (node->has_barriers && count <= MOST_STOPS)
            count += node->kind == NODE_CALL && is_stop(node) ? count_stops(node->callee)
                                                              : is_barrier(node) || node->kind == NODE_LOOP;
    return count;
}

static bool has_variable(const struct function *function, const char *name) {
    EACH (struct variable, variable, function->variables)
        if (!strcmp(variable->name, name)) return true;
    return false;
}

/* Printed in place, a function sees its callers' variables in front of the program's variables, types and constants. */
static bool is_hidden_from(const struct function *callee, const struct function *caller) {
    for (int at = callee->body->first; at <= callee->body->last; at++) {
        const struct token *token = unit_token(callee->unit, at);
        bool is_member = token_is(token - 1, ".") || (token_is(token - 1, ">") && token_is(token - 2, "-"));
        if (token->kind == TOKEN_WORD && !is_member && has_variable(caller, token_text(token)) &&
            !has_variable(callee, token_text(token)))
            return true;
    }
    EACH (struct node, node, callee->nodes)
        if (node->kind == NODE_CALL && is_stop(node) && is_hidden_from(node->callee, caller)) return true;
    return false;
}

static bool jumps_back_over_barriers(const struct function *function, const struct node *jump) {
    int target = jump->first;
    EACH (struct node, node, function->nodes)
        if (node->kind == NODE_LABEL &&
            tokens_equal(unit_token(function->unit, node->first), unit_token(function->unit, jump->first + 1)))
            target = node->first;
    EACH (struct node, node, function->nodes)
        if (is_stop(node) && node->first > target && node->first < jump->first) return true;
    return false;
}

const char *machine_obstacle(const struct kernel *kernel) {
    if (count_stops(kernel->entry) > MOST_STOPS) return "it has too many barriers";
    EACH (struct function, function, kernel->functions) {
        if (function->has_barriers && function->unit != kernel->entry->unit)
            return "a barrier is in another part of a linked program";
    }
    EACH_NODE (node, kernel) {
        if (node->kind == NODE_CALL && is_stop(node) && is_hidden_from(node->callee, function))
            return "a variable has a name that a helper with barriers uses for something else";
        if (is_stop(node) && !can_go_ahead(node)) return "a barrier is deep inside an expression";
        if (node->kind == NODE_GOTO && function->has_barriers && jumps_back_over_barriers(function, node))
            return "a goto makes a loop around a barrier";
        enum builtin_kind kind = node->builtin ? node->builtin->kind : BUILTIN_PURE;
        if (kind == BUILTIN_COLLECTIVE || kind == BUILTIN_WAIT || kind == BUILTIN_SUB_GROUP_BARRIER)
            return g_strdup_printf("it also uses %s", node->name);
    }
    return NULL;
}
