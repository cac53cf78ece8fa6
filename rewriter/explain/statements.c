#include "rewriter/analyse/analyse.h"
#include "rewriter/explain/walk.h"

/* In evaluated nodes: for a loop that the site is not in, for all loops, and for the whole walk. */
enum { STEPS_ASIDE = 20000, STEPS_IN_LOOPS = 400000, MOST_STEPS = 1000000 };

static void forget_variable(struct walk *walk, const struct variable *variable, struct spot spot, struct term *cause) {
    struct storage *storage = walk_storage(walk, variable);
    storage_forget(storage);
    if (variable->type->kind == TYPE_RECORD || variable->type->kind == TYPE_ARRAY) return;
    struct term *value = term_opaque(variable->type, spot, NULL, NULL);
    value->wants = cause ? cause->wants : 0;
    walk_assign(walk, storage_address(storage, 0), value, spot, variable);
}

/* Makes unknown whatever the node could change, and returns the flows by which it could be left. */
static unsigned forget_effects(struct walk *walk, const struct node *node, struct term *cause) {
    unsigned flows = 0;
    walk->steps++;
    for (int i = 0; i < node->count; i++) flows |= forget_effects(walk, node->kids[i], cause);
    bool assigns = node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE;
    const struct variable *variable = assigns ? lvalue_variable(node->kids[0]) : NULL;
    if (variable) forget_variable(walk, variable, spot_of(walk, node), cause);
    bool may_write =
        assigns ? !variable : node->kind == NODE_CALL || node->kind == NODE_BUILTIN || node->kind == NODE_ASM;
    for (int i = 0; may_write && i < (assigns ? 1 : node->count); i++) {
        if (!assigns && node->kids[i]->type->kind != TYPE_POINTER && !node->kids[i]->is_lvalue) continue;
        struct points_to targets = points_to_of(node->kids[i]);
        EACH_POINTEE (object, targets)
            if (!variable_is_shared(walk->kernel, object) && object->type->space != AS_CONSTANT)
                storage_forget(walk_storage(walk, object));
        if (targets.unknown)
            storage_store(term_opaque(&term_long, (struct spot){0}, NULL, NULL), term_integer(&term_int, 0));
    }
    if (may_write && (node->kind != NODE_BUILTIN || node->site)) storages_forget_shared();
    switch (node->kind) {
    case NODE_BREAK: return FLOW_BREAK;
    case NODE_CONTINUE: return FLOW_CONTINUE;
    case NODE_RETURN: return flows | FLOW_RETURN;
    case NODE_GOTO: return FLOW_STOP;
    case NODE_LOOP: return flows & ~(unsigned)(FLOW_BREAK | FLOW_CONTINUE);
    case NODE_SWITCH: return flows & ~(unsigned)FLOW_BREAK;
    default: return flows;
    }
}

static bool may_jump(const struct node *node, const struct node *within) {
    for (int i = 0; i < node->count; i++)
        if (may_jump(node->kids[i], within)) return true;
    return node->kind >= NODE_BREAK && node->kind <= NODE_RETURN && !node_within(jump_target(node), within);
}

struct term *walk_condition(struct walk *walk, const struct node *node) {
    struct term *condition = walk_value(walk, node);
    g_hash_table_insert(walk->tested, (void *)node, condition);
    if (!condition->number.is_known) walk->wanted |= condition->wants;
    return condition;
}

void walk_pass(struct walk *walk, struct term *condition, bool holds) {
    struct guard *guard = terms_allocate(sizeof *guard);
    *guard = (struct guard){condition, holds, walk->guards};
    walk->guards = guard;
}

void walk_forget(struct walk *walk, const struct node *node, struct term *cause) {
    walk->doubts |= forget_effects(walk, node, cause);
    walk->has_stopped |= (walk->doubts & FLOW_STOP) != 0;
}

/* For code that may or may not run, as `condition` decides. */
static void walk_perhaps(struct walk *walk, const struct node *node, struct term *condition, bool holds) {
    const struct guard *guards = walk->guards;
    walk_pass(walk, condition, holds);
    if (walk_leads_to_site(walk, node)) walk_statement(walk, node);
    walk->guards = guards;
    if (!walk->has_stopped) walk_forget(walk, node, condition);
}

static bool always_jumps(const struct node *node) {
    while (node->kind == NODE_BLOCK && node->count) node = node->kids[node->count - 1];
    return node->kind >= NODE_BREAK && node->kind <= NODE_RETURN;
}

/* A branch that may leave guards all that follows it. */
static enum flow walk_if(struct walk *walk, const struct node *node) {
    const struct guard *guards = walk->guards;
    struct term *condition = walk_condition(walk, node->kids[0]);
    if (!condition->number.is_known) {
        for (int i = 1; i < node->count; i++) walk_perhaps(walk, node->kids[i], condition, i == 1);
        for (int i = 1; i < node->count; i++)
            if (always_jumps(node->kids[i])) walk_pass(walk, condition, i != 1);
        return FLOW_ON;
    }
    int arm = term_is_true(condition) ? 1 : 2;
    walk_pass(walk, condition, arm == 1);
    enum flow flow = arm < node->count ? walk_statement(walk, node->kids[arm]) : FLOW_ON;
    if (!may_jump(node, node)) walk->guards = guards;
    return flow;
}

/* One round that stands for all the rest. */
static void walk_any_round(struct walk *walk, const struct node *loop, struct term *cause) {
    const struct node *parts[] = {loop->test, loop->body, loop->step};
    const struct guard *guards = walk->guards;
    bool has_site = walk_leads_to_site(walk, loop);
    for (int pass = 0; pass <= has_site && !walk->has_stopped; pass++) {
        if (pass && loop->test) walk_pass(walk, walk_condition(walk, loop->test), true);
        if (pass && loop->tests_last) walk->guards = guards;
        if (pass) walk_statement(walk, loop->body);
        if (pass && loop->step) walk_statement(walk, loop->step);
        for (size_t i = 0; i < G_N_ELEMENTS(parts) && !walk->has_stopped; i++)
            if (parts[i]) walk_forget(walk, parts[i], cause);
    }
}

/* Returns how the loop was left, or FLOW_CONTINUE if it cannot be followed any further. */
static enum flow walk_rounds(struct walk *walk, const struct node *loop, struct term **condition) {
    const struct guard *guards = walk->guards;
    int64_t limit = walk_leads_to_site(walk, loop) ? STEPS_IN_LOOPS : MIN(walk->steps + STEPS_ASIDE, STEPS_IN_LOOPS);
    for (bool is_first = true; !walk->has_stopped; is_first = false) {
        walk->guards = guards;
        if (loop->test && !(is_first && loop->tests_last)) {
            *condition = walk_condition(walk, loop->test);
            if (!(*condition)->number.is_known) return FLOW_CONTINUE;
            if (!term_is_true(*condition)) return FLOW_BREAK;
            walk_pass(walk, *condition, true);
        }
        bool may_be_over = walk->doubts & (FLOW_BREAK | FLOW_RETURN) && !(*condition && (*condition)->varies);
        if (walk->steps > limit || walk->is_hurried || (may_be_over && !is_first)) return FLOW_CONTINUE;
        walk->round++;
        enum flow flow = walk_statement(walk, loop->body);
        if (flow != FLOW_ON && flow != FLOW_CONTINUE) return flow;
        if (walk->doubts & FLOW_CONTINUE && !walk->has_stopped) forget_effects(walk, loop->body, NULL);
        walk->doubts &= ~(unsigned)FLOW_CONTINUE;
        if (loop->step) walk_statement(walk, loop->step);
    }
    return FLOW_STOP;
}

static enum flow walk_loop(struct walk *walk, const struct node *loop) {
    const struct guard *guards = walk->guards;
    unsigned doubts = walk->doubts;
    struct term *condition = NULL;
    walk->doubts = 0;
    if (loop->init) walk_statement(walk, loop->init);
    uint64_t round = walk->round;
    walk->round *= 0x9e3779b97f4a7c15U;
    walk->loop_depth++;
    enum flow flow = walk_rounds(walk, loop, &condition);
    walk->guards = guards;
    if (flow == FLOW_CONTINUE) walk_any_round(walk, loop, condition);
    else if (walk->doubts & (FLOW_BREAK | FLOW_CONTINUE) && !walk->has_stopped) {
        walk_forget(walk, loop, condition);
        flow = FLOW_BREAK;
    }
    walk->loop_depth--;
    walk->round = round;
    walk->guards = guards;
    walk->doubts = doubts | (walk->doubts & FLOW_RETURN);
    return flow == FLOW_RETURN ? flow : FLOW_ON;
}

/* `label` is a statement of the switch's block, and may have several cases in front of it. */
static bool selects(const struct node *label, const struct term *value) {
    for (; label->kind == NODE_CASE; label = label->kids[label->count - 1]) {
        if (label->count == 1 && !value) return true;
        if (label->count > 1 && value && label->kids[0]->value <= value->number.integer &&
            value->number.integer <= label->kids[label->count - 2]->value)
            return true;
    }
    return false;
}

static enum flow walk_block(struct walk *walk, const struct node *block, int first) {
    enum flow flow = FLOW_ON;
    for (int i = first; i < block->count && flow == FLOW_ON; i++) flow = walk_statement(walk, block->kids[i]);
    return flow;
}

static enum flow walk_switch(struct walk *walk, const struct node *node) {
    const struct node *block = node->kids[1];
    struct term *value = walk_condition(walk, node->kids[0]);
    const struct guard *guards = walk->guards;
    unsigned doubts = walk->doubts;
    int first = 0;
    enum flow flow = FLOW_ON;
    walk->doubts &= ~(unsigned)FLOW_BREAK;
    if (!value->number.is_known || block->kind != NODE_BLOCK) {
        forget_effects(walk, block, value);
        for (int i = 0; i < block->count; i++) walk_perhaps(walk, block->kids[i], value, true);
    } else {
        while (first < block->count && !selects(block->kids[first], value)) first++;
        if (first == block->count)
            for (first = 0; first < block->count && !selects(block->kids[first], NULL);) first++;
        flow = walk_block(walk, block, first);
        if (walk->doubts & FLOW_BREAK && !walk->has_stopped) {
            walk_forget(walk, block, value);
            flow = FLOW_ON;
        }
    }
    walk->guards = guards;
    walk->doubts = doubts | (walk->doubts & ~(unsigned)FLOW_BREAK);
    return flow == FLOW_BREAK ? FLOW_ON : flow;
}

static void walk_define(struct walk *walk, const struct node *define) {
    struct storage *storage = walk_storage(walk, define->variable);
    if (!storage->is_shared) storage_forget(storage);
    if (!define->count) return;
    struct term *value = walk_value(walk, define->kids[0]);
    walk_assign(walk, storage_address(storage, 0), value, spot_of(walk, define), define->variable);
}

static enum flow walk_by_kind(struct walk *walk, const struct node *node) {
    switch (node->kind) {
    case NODE_BLOCK:
    case NODE_DECLARATION: return walk_block(walk, node, 0);
    case NODE_DEFINE: walk_define(walk, node); return FLOW_ON;
    case NODE_IF: return walk_if(walk, node);
    case NODE_LOOP: return walk_loop(walk, node);
    case NODE_SWITCH: return walk_switch(walk, node);
    case NODE_CASE:
    case NODE_LABEL: return walk_statement(walk, node->kids[node->count - 1]);
    case NODE_GOTO: return FLOW_STOP;
    case NODE_BREAK: return FLOW_BREAK;
    case NODE_CONTINUE: return FLOW_CONTINUE;
    case NODE_RETURN: walk->result = node->count ? walk_value(walk, node->kids[0]) : NULL; return FLOW_RETURN;
    case NODE_ASM:
        for (int i = 0; i < node->count; i++)
            if (node->kids[i]->is_lvalue && lvalue_variable(node->kids[i]))
                forget_variable(walk, lvalue_variable(node->kids[i]), spot_of(walk, node), NULL);
        forget_effects(walk, node, NULL);
        return FLOW_ON;
    default: walk_value(walk, node); return FLOW_ON;
    }
}

enum flow walk_statement(struct walk *walk, const struct node *node) {
    enum flow flow = walk->has_stopped || ++walk->steps > MOST_STEPS ? FLOW_STOP : walk_by_kind(walk, node);
    walk->has_stopped |= flow == FLOW_STOP;
    return walk->has_stopped ? FLOW_STOP : flow;
}
