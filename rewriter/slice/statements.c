/* Lowers statements, and notes which variables each loop carries from round to round. */
#include "rewriter/slice/slicer.h"

void note_change(struct slicer *slicer, struct variable *variable, bool scales) {
    bool is_own = variable->function == slicer->function->source;
    if (!is_own && !g_ptr_array_find(slicer->function->changed, variable, NULL))
        g_ptr_array_add(slicer->function->changed, variable);
    for (struct open_loop *loop = slicer->loop; loop; loop = loop->outer) {
        const struct node *body = loop->node->body, *test = loop->node->test;
        if (is_own && variable->token >= body->first && variable->token <= body->last) break;
        if (!g_ptr_array_find(loop->carried, variable, NULL)) g_ptr_array_add(loop->carried, variable);
        if (scales && test && node_mentions(test, variable)) loop->traits |= LOOP_IS_GEOMETRIC;
    }
}

word emit_assignment(struct slicer *slicer, struct variable *variable, int lane, word value, bool scales) {
    note_change(slicer, variable, scales);
    return emit_set(slicer, slot_of(slicer, variable) + lane, value);
}

static word emit_plain(struct slicer *slicer, enum step_op op, word a) {
    return emit(slicer, (struct step){.op = op, .a = a});
}

static word lower_all(struct slicer *slicer, struct node *const *nodes, int count) {
    word steps = 0;
    while (count--) steps = emit_then(slicer, lower_value(slicer, nodes[count]), steps);
    return steps;
}

static word lower_define(struct slicer *slicer, const struct node *node) {
    if (has_elements(slicer, node->variable))
        return lower_array_start(slicer, node->variable, node->count ? node->kids[0] : NULL);
    word value = node->count ? lower_value(slicer, node->kids[0]) : emit_plain(slicer, STEP_UNKNOWN, 0);
    return has_slot(node->variable) ? emit_set(slicer, slot_of(slicer, node->variable), value)
                                    : emit_then(slicer, value, lower_lane_stores(slicer, node));
}

static word lower_if(struct slicer *slicer, const struct node *node) {
    return emit(slicer, (struct step){.op = STEP_CHOOSE,
                                      .a = lower_condition(slicer, node->kids[0]),
                                      .b = lower_value(slicer, node->kids[1]),
                                      .c = node->count > 2 ? lower_value(slicer, node->kids[2]) : 0});
}

/* `do ... while (0)` is only something to break out of. */
static word lower_single_round(struct slicer *slicer, const struct node *node) {
    word body = emit_plain(slicer, STEP_BODY, lower_value(slicer, node->body));
    return emit_plain(slicer, STEP_SWITCH,
                      emit(slicer, (struct step){.op = STEP_CASE, .a = emit_constant(slicer, 1), .b = body}));
}

static word lower_loop(struct slicer *slicer, const struct node *node) {
    if (node->tests_last && node->test->is_constant && !node->test->value) return lower_single_round(slicer, node);
    word init = node->init ? lower_value(slicer, node->init) : 0;
    struct open_loop loop = {slicer->loop, node, g_ptr_array_new(), 0};
    slicer->loop = &loop;
    word test = node->test ? lower_condition(slicer, node->test) : 0;
    word body = emit_plain(slicer, STEP_BODY, lower_value(slicer, node->body));
    word ending = node->step ? lower_value(slicer, node->step) : 0;
    slicer->loop = loop.outer;
    if (node->tests_last)
        ending = emit(slicer, (struct step){.op = STEP_CHOOSE, .a = test, .c = emit_plain(slicer, STEP_BREAK, 0)});

    struct step step = {
        .op = STEP_LOOP, .a = node->tests_last ? 0 : test, .b = emit_then(slicer, body, ending), .value = loop.traits};
    EACH (struct variable, variable, loop.carried)
        for (int i = 0; i < slot_count(variable); i++)
            step.c = emit_typed(slicer, slot_type(variable),
                                (struct step){.op = STEP_CARRIED, .c = step.c, .value = variable->slot + i});
    return emit_then(slicer, init, emit(slicer, step));
}

/* As a balanced tree, since the depth of a proof is limited. */
static word emit_any(struct slicer *slicer, const struct step *cases, unsigned count) {
    if (count <= 1) return count && cases->a ? cases->a : emit_constant(slicer, 0);
    return emit(slicer, (struct step){.op = STEP_EITHER,
                                      .a = emit_any(slicer, cases, count / 2),
                                      .b = emit_any(slicer, cases + count / 2, count - count / 2)});
}

static word lower_range(struct slicer *slicer, const struct node *label, word selector, const struct type *type) {
    word is_below = emit_operator(slicer, STEP_LESS, type, selector, lower_value(slicer, label->kids[0])),
         is_above = emit_operator(slicer, STEP_GREATER, type, selector, lower_value(slicer, label->kids[1]));
    return emit_plain(slicer, STEP_NOT, emit(slicer, (struct step){.op = STEP_EITHER, .a = is_below, .b = is_above}));
}

/* Appends a step for each label in the statement, with no condition for `default`, and returns what they label. */
static const struct node *add_cases(struct slicer *slicer, GArray *cases, const struct node *node, word slot,
                                    const struct type *type) {
    for (; node->kind == NODE_CASE; node = node->kids[node->count - 1]) {
        struct step step = {.op = STEP_CASE};
        if (node->count == 2)
            step.a = emit_operator(slicer, STEP_EQUAL, type, emit_get(slicer, slot, type),
                                   lower_value(slicer, node->kids[0]));
        if (node->count == 3) step.a = lower_range(slicer, node, emit_get(slicer, slot, type), type);
        g_array_append_val(cases, step);
    }
    return node;
}

static word lower_switch(struct slicer *slicer, const struct node *node) {
    const struct node *selector = node->kids[0], *body = node->kids[1];
    bool is_block = body->kind == NODE_BLOCK, has_default = false;
    word slot = ++slicer->slots, first = 0;
    GArray *cases = g_array_new(false, true, sizeof(struct step));
    for (int i = 0; i < (is_block ? body->count : 1); i++) {
        const struct node *statement = add_cases(slicer, cases, is_block ? body->kids[i] : body, slot, selector->type);
        if (!cases->len) continue;
        struct step *last = &g_array_index(cases, struct step, cases->len - 1);
        last->b = emit_then(slicer, last->b, lower_value(slicer, statement));
    }
    for (unsigned i = 0; i < cases->len; i++) has_default |= !g_array_index(cases, struct step, i).a;
    if (!has_default) g_array_append_val(cases, ((struct step){.op = STEP_CASE}));

    word otherwise = emit_plain(slicer, STEP_NOT, emit_any(slicer, &g_array_index(cases, struct step, 0), cases->len));
    for (unsigned i = cases->len; i--;) {
        struct step step = g_array_index(cases, struct step, i);
        first = emit(slicer, (struct step){.op = STEP_CASE, .a = step.a ? step.a : otherwise, .b = step.b, .c = first});
    }
    return emit_then(slicer, emit_set(slicer, slot, lower_value(slicer, selector)),
                     emit_plain(slicer, STEP_SWITCH, first));
}

static word lower_return(struct slicer *slicer, const struct node *node) {
    const struct type *type = slicer->function->source->result;
    word steps = node->count ? lower_value(slicer, node->kids[0]) : 0, slot = slicer->function->result_slot;
    if (steps && !has_followed_lanes(type)) steps = emit_set(slicer, slot, steps);
    for (int lane = 0; node->count && has_followed_lanes(type) && lane < type->count; lane++)
        steps = emit_then(slicer, steps, emit_set(slicer, slot + lane, lower_lane(slicer, node->kids[0], lane)));
    return emit_then(slicer, steps, emit_plain(slicer, STEP_RETURN, 0));
}

word lower_statement(struct slicer *slicer, const struct node *node) {
    switch (node->kind) {
    case NODE_DEFINE: return lower_define(slicer, node);
    case NODE_IF: return lower_if(slicer, node);
    case NODE_LOOP: return lower_loop(slicer, node);
    case NODE_SWITCH: return lower_switch(slicer, node);
    case NODE_BREAK: return emit_plain(slicer, STEP_BREAK, 0);
    case NODE_CONTINUE: return emit_plain(slicer, STEP_CONTINUE, 0);
    case NODE_RETURN: return lower_return(slicer, node);
    default:
        g_assert(node->kind == NODE_BLOCK || node->kind == NODE_DECLARATION || node->kind == NODE_LABEL);
        return lower_all(slicer, node->kids, node->count);
    }
}
