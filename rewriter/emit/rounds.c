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

static bool is_jump(const struct node *node) {
    return node->kind == NODE_GOTO || node->kind == NODE_BREAK || node->kind == NODE_CONTINUE ||
           node->kind == NODE_RETURN;
}

static bool leads_to(const struct function *function, const struct node *node, const struct node *goal);

/* As leads_to, from the start of a statement. */
static bool start_leads_to(const struct function *function, const struct node *statement, const struct node *goal) {
    if (node_within(goal, statement)) return true;
    const struct node *inner = statement;
    while (inner->kind == NODE_LABEL || inner->kind == NODE_CASE) inner = inner->kids[inner->count - 1];
    if (!is_jump(inner)) return leads_to(function, statement, goal);
    if (inner->kind != NODE_GOTO)
        return !node_within(goal, jump_target(inner)) && leads_to(function, jump_target(inner), goal);
    const struct node *label = label_of(function, inner);
    return label->first > inner->first && start_leads_to(function, label, goal);
}

/* Whether a work-item can get from the end of the node to a later one by going only forwards. */
static bool leads_to(const struct function *function, const struct node *node, const struct node *goal) {
    const struct node *parent = node->parent;
    if (!parent || node->first > goal->first) return false;
    for (int i = 0; parent->kind == NODE_BLOCK && i + 1 < parent->count; i++)
        if (parent->kids[i] == node) return start_leads_to(function, parent->kids[i + 1], goal);
    if (!node_within(goal, parent)) return leads_to(function, parent, goal);
    return parent->kind != NODE_IF || node == parent->kids[0];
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
