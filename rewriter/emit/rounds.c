/* Fills in rounds.cl: tells apart the rounds of the loops that are made with goto, in the state machine. */
#include "rewriter/emit/printer.h"

static bool goes_to(const struct function *function, const struct node *jump, const struct node *label) {
    if (jump->kind != NODE_GOTO || label->kind != NODE_LABEL) return false;
    g_autofree char *wanted = token_text(unit_token(function->unit, jump->first + 1));
    return token_is(unit_token(function->unit, label->first), wanted);
}

static const struct node *label_of(const struct function *function, const struct node *jump) {
    EACH (struct node, label, function->nodes)
        if (goes_to(function, jump, label)) return label;
    return jump;
}

/* The first statement after the node, in its block, that surely leaves the block or holds `goal`; or NULL. */
static const struct node *next_exit(const struct node *node, const struct node *goal) {
    for (int i = 0; node->parent->kind == NODE_BLOCK && i < node->parent->count; i++) {
        const struct node *next = node->parent->kids[i];
        if (next->first <= node->last) continue;
        while (next->kind == NODE_LABEL || next->kind == NODE_CASE) next = next->kids[next->count - 1];
        if (node_within(goal, next) || next->kind >= NODE_GOTO) return next;
    }
    return NULL;
}

/* Whether a work-item can get from the node to a later one by going only forwards. */
static bool leads_to(const struct function *function, const struct node *node, const struct node *goal) {
    while (!node_within(goal, node) && node->parent && node->first < goal->first) {
        const struct node *next = next_exit(node, goal), *parent = node->parent;
        if (parent->kind == NODE_IF && node != parent->kids[0] && node_within(goal, parent)) return false;
        if (!next) node = parent;
        else if (node_within(goal, next)) return true;
        else if (next->kind != NODE_GOTO) node = jump_target(next);
        else if ((node = label_of(function, next))->first <= next->first) return false;
        else if (!node_within(goal, node) && node->kids[0]->kind >= NODE_GOTO) return false;
        if (next && node_within(goal, node)) return next->kind == NODE_GOTO;
    }
    return node_within(goal, node);
}

/* Whether the jump goes back to the label from a meeting: from `place`, or from any if that is NULL. */
static bool repeats(const struct function *function, const struct node *jump, const struct node *label,
                    const struct node *place) {
    if (jump->first < label->first || !goes_to(function, jump, label)) return false;
    EACH (struct node, node, function->nodes)
        if (is_suspend_point(node) && (!place || node == place) && node->first > label->first &&
            leads_to(function, node, jump))
            return true;
    return false;
}

/* The last of the jumps that do so, or NULL. */
static const struct node *last_repeat(const struct function *function, const struct node *label,
                                      const struct node *place) {
    const struct node *end = NULL;
    EACH (struct node, jump, function->nodes)
        if (repeats(function, jump, label, place)) end = jump;
    return end;
}

/* NULL unless the node is the label of a loop that has meetings. */
static const struct node *end_of_loop(const struct function *function, const struct node *label) {
    static GHashTable *known;
    if (label->kind != NODE_LABEL) return NULL;
    if (!known) known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, label))
        g_hash_table_insert(known, (void *)label, (void *)last_repeat(function, label, NULL));
    return g_hash_table_lookup(known, label);
}

void put_round_counters(struct printer *printer) {
    EACH (struct node, label, printer->function->nodes)
        if (end_of_loop(printer->function, label))
            put_template(printer, "round_counter", HOLES(NUMBER("loop", label->id)));
}

void put_round_changes(struct printer *printer, const struct node *node) {
    const struct function *function = printer->function;
    if (node->kind == NODE_LABEL) {
        if (end_of_loop(function, node)) put_template(printer, "first_round", HOLES(NUMBER("loop", node->id)));
        return;
    }
    const struct node *target = label_of(function, node);
    EACH (struct node, label, function->nodes) {
        const struct node *end = end_of_loop(function, label);
        if (!end) continue;
        bool is_from_inside = node->first > label->first && node->first <= end->first;
        bool goes_inside = target->first >= label->first && target->first <= end->first;
        if (is_from_inside ? repeats(function, node, label, NULL) : goes_inside)
            put_template(printer, is_from_inside ? "next_round" : "enter_rounds",
                         HOLES(NUMBER("loop", label->id), NUMBER("is_at_head", target == label)));
    }
}

const char *trail_at(const struct printer *printer, const struct node *place, const char *trail) {
    EACH (struct node, label, printer->function->nodes)
        if (end_of_loop(printer->function, label) && last_repeat(printer->function, label, place))
            trail = filled_in("trail_with_rounds", HOLES(TEXT("trail", trail), NUMBER("loop", label->id)));
    return trail;
}
