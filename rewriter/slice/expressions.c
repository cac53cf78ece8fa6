/* Lowers expressions. Steps follow scalar integers and pointers; of anything else they keep only the effects. */
#include "rewriter/analyse/unset.h"
#include "rewriter/slice/slicer.h"

static const struct type int_type = {.kind = TYPE_INTEGER, .is_signed = true, .size = 4};

bool is_uniform(const struct node *node) { return !(node->varies & (VARIES_WITH_DATA | VARIES_WITH_ITEM)); }

word emit_unknown(struct slicer *slicer, const struct node *node) {
    return emit_typed(slicer, node->type, (struct step){.op = STEP_UNKNOWN, .value = is_uniform(node)});
}

word lower_opaque(struct slicer *slicer, const struct node *node) {
    word steps = emit_unknown(slicer, node);
    for (int i = node->count - 1; i >= 0; i--) {
        const struct node *kid = node->kids[i];
        steps = emit_then(slicer, kid->is_lvalue ? lower_address(slicer, kid) : lower_value(slicer, kid), steps);
    }
    return steps;
}

static word emit_not(struct slicer *slicer, word condition) {
    return emit(slicer, (struct step){.op = STEP_NOT, .a = condition});
}

static word emit_is_zero(struct slicer *slicer, word value, const struct type *type) {
    return emit_operator(slicer, STEP_EQUAL, type, value, emit_constant(slicer, 0));
}

word lower_condition(struct slicer *slicer, const struct node *node) {
    word value = lower_value(slicer, node), op = g_array_index(slicer->steps, struct step, value).op;
    if (node->type->kind == TYPE_POINTER || (op >= STEP_LESS && op <= STEP_EITHER)) return value;
    if (type_is_integer(node->type)) return emit_not(slicer, emit_is_zero(slicer, value, node->type));
    return emit_then(slicer, value,
                     emit(slicer, (struct step){.op = STEP_UNKNOWN, .bits = 1, .value = is_uniform(node)}));
}

word lower_converted(struct slicer *slicer, word value, const struct type *from, const struct type *to) {
    if (to->kind == TYPE_BOOL && from->kind != TYPE_BOOL) return emit_not(slicer, emit_is_zero(slicer, value, from));
    return to->size > from->size ? emit_operator(slicer, STEP_EXTEND, from, value, 0) : value;
}

static word lower_cast(struct slicer *slicer, const struct node *node) {
    const struct node *operand = node->kids[0];
    if (node->type->kind == TYPE_POINTER && operand->type->kind == TYPE_POINTER) return lower_value(slicer, operand);
    if (!type_is_integer(node->type) || !type_is_integer(operand->type)) return lower_opaque(slicer, node);
    return lower_converted(slicer, lower_value(slicer, operand), operand->type, node->type);
}

static word lower_unary(struct slicer *slicer, const struct node *node) {
    const struct node *operand = node->kids[0];
    if (!type_is_integer(node->type)) return lower_opaque(slicer, node);
    switch (node->op) {
    case CXUnaryOperator_LNot: return emit_not(slicer, lower_condition(slicer, operand));
    case CXUnaryOperator_Plus: return lower_value(slicer, operand);
    case CXUnaryOperator_Minus:
    case CXUnaryOperator_Not: {
        word from = emit_constant(slicer, node->op == CXUnaryOperator_Not ? -1 : 0);
        return emit_tested(slicer, node, STEP_SUBTRACT, node->type, from, lower_value(slicer, operand));
    }
    default: return lower_opaque(slicer, node);
    }
}

enum step_op arithmetic_op(int op) {
    switch (op) {
    case CXBinaryOperator_Add: return STEP_ADD;
    case CXBinaryOperator_Sub: return STEP_SUBTRACT;
    case CXBinaryOperator_Mul: return STEP_MULTIPLY;
    case CXBinaryOperator_Div: return STEP_DIVIDE;
    case CXBinaryOperator_Rem: return STEP_REMAINDER;
    case CXBinaryOperator_Shl: return STEP_SHIFT_LEFT;
    case CXBinaryOperator_Shr: return STEP_SHIFT_RIGHT;
    case CXBinaryOperator_And: return STEP_AND;
    case CXBinaryOperator_Or: return STEP_OR;
    case CXBinaryOperator_Xor: return STEP_XOR;
    default: return STEP_NOTHING;
    }
}

static bool is_shift(const struct node *node) {
    return node->op == CXBinaryOperator_Shl || node->op == CXBinaryOperator_Shr;
}

static bool scales(int op) {
    enum step_op step = arithmetic_op(op);
    return step == STEP_MULTIPLY || step == STEP_DIVIDE || step == STEP_SHIFT_LEFT || step == STEP_SHIFT_RIGHT;
}

/* The right operand of a binary operator or of an update. */
static word lower_right(struct slicer *slicer, const struct node *node) {
    return node->count < 2 ? emit_constant(slicer, 1) : lower_value(slicer, node->kids[1]);
}

static word lower_comparison(struct slicer *slicer, const struct node *node) {
    const struct node *left = node->kids[0], *right = node->kids[1];
    bool is_equality = node->op == CXBinaryOperator_EQ || node->op == CXBinaryOperator_NE;
    bool is_negated =
        node->op == CXBinaryOperator_NE || node->op == CXBinaryOperator_LE || node->op == CXBinaryOperator_GE;
    word a = lower_value(slicer, left), b = lower_value(slicer, right), holds;
    if (is_equality && left->type->kind == TYPE_POINTER && is_null_pointer(right)) holds = emit_not(slicer, a);
    else if (is_equality) holds = emit_operator(slicer, STEP_EQUAL, left->type, a, b);
    else if (node->op == CXBinaryOperator_LT || node->op == CXBinaryOperator_GE)
        holds = emit_operator(slicer, STEP_LESS, left->type, a, b);
    else holds = emit_operator(slicer, STEP_GREATER, left->type, a, b);
    return is_negated ? emit_not(slicer, holds) : holds;
}

static word lower_pointer_sum(struct slicer *slicer, const struct node *node) {
    const struct node *base = base_operand(node), *index = index_operand(node);
    int64_t size = base->type->element->size;
    if (node->type->kind == TYPE_POINTER)
        return emit_element(slicer, lower_value(slicer, base), lower_value(slicer, index), index->type,
                            node->op == CXBinaryOperator_Sub ? -size : size);
    word bytes = emit_operator(slicer, STEP_SUBTRACT, NULL, lower_value(slicer, node->kids[0]),
                               lower_value(slicer, node->kids[1]));
    return emit_operator(slicer, STEP_DIVIDE, NULL, bytes, emit_constant(slicer, size));
}

static word lower_binary(struct slicer *slicer, const struct node *node) {
    const struct node *left = node->kids[0], *right = node->kids[1];
    if (node->op == CXBinaryOperator_Comma)
        return emit_then(slicer, lower_value(slicer, left), lower_value(slicer, right));
    if (!is_followed(node->type)) return lower_opaque(slicer, node);
    if (node->op == CXBinaryOperator_LAnd || node->op == CXBinaryOperator_LOr)
        return emit(slicer, (struct step){.op = node->op == CXBinaryOperator_LAnd ? STEP_BOTH : STEP_EITHER,
                                          .a = lower_condition(slicer, left),
                                          .b = lower_condition(slicer, right)});
    if (!is_followed(left->type) || !is_followed(right->type)) return lower_opaque(slicer, node);
    if (!arithmetic_op(node->op)) return lower_comparison(slicer, node);
    if (left->type->kind == TYPE_POINTER || right->type->kind == TYPE_POINTER) return lower_pointer_sum(slicer, node);
    return emit_tested(slicer, node, arithmetic_op(node->op), node->type, lower_value(slicer, left),
                       lower_right(slicer, node));
}

/* A vector's `?:` evaluates both sides, and `a ?: b` has no middle. */
static word lower_conditional(struct slicer *slicer, const struct node *node) {
    if (node->kids[0]->type->kind == TYPE_VECTOR) return lower_opaque(slicer, node);
    struct step step = {.op = STEP_CHOOSE,
                        .a = lower_condition(slicer, node->kids[0]),
                        .c = lower_value(slicer, node->kids[node->count - 1])};
    step.b = node->count == 3 ? lower_value(slicer, node->kids[1]) : emit_unknown(slicer, node);
    return emit_typed(slicer, node->type, step);
}

static struct variable *variable_with_slot(const struct node *lvalue) {
    return lvalue->kind == NODE_VARIABLE && has_slot(lvalue->variable) ? lvalue->variable : NULL;
}

/* The right side comes first, as in clang. */
static word lower_store(struct slicer *slicer, const struct node *node) {
    word right = lower_right(slicer, node);
    word poke = lower_poke(slicer, node->kids[0], node->kind == NODE_ASSIGN ? right : emit_nowhere(slicer, right));
    if (poke) return emit_then(slicer, poke, emit_unknown(slicer, node));
    word store = emit_then(slicer, lower_access(slicer, node->kids[0]), lower_lane_stores(slicer, node));
    return emit_then(slicer, right, emit_then(slicer, store, emit_unknown(slicer, node)));
}

static word lower_assign(struct slicer *slicer, const struct node *node) {
    struct variable *variable = variable_with_slot(node->kids[0]);
    if (!variable) return lower_store(slicer, node);
    const struct node *value = without_casts(node->kids[1]);
    bool is_scaled = false;
    for (int i = 0; value->kind == NODE_BINARY && scales(value->op) && i < 2; i++) {
        const struct node *operand = without_casts(value->kids[i]);
        is_scaled |= operand->kind == NODE_LOAD && operand->kids[0]->variable == variable;
    }
    return emit_assignment(slicer, variable, 0, lower_value(slicer, node->kids[1]), is_scaled);
}

static const struct type *promoted(const struct type *type) { return type->size < int_type.size ? &int_type : type; }

static const struct type *common_type(const struct type *a, const struct type *b) {
    a = promoted(a);
    b = promoted(b);
    if (a->size != b->size) return a->size > b->size ? a : b;
    return a->is_signed ? b : a;
}

static word emit_updated(struct slicer *slicer, const struct node *node, enum step_op op, word old, word right) {
    const struct type *type = node->kids[0]->type, *right_type = node->count == 2 ? node->kids[1]->type : &int_type;
    if (type->kind == TYPE_POINTER)
        return emit_element(slicer, old, right, right_type,
                            op == STEP_ADD ? type->element->size : -type->element->size);
    if (!type_is_integer(right_type)) return emit_then(slicer, right, emit_unknown(slicer, node));
    const struct type *common = is_shift(node) ? promoted(type) : common_type(type, right_type);
    if (!is_shift(node)) right = lower_converted(slicer, right, right_type, common);
    return lower_converted(
        slicer, emit_tested(slicer, node, op, common, lower_converted(slicer, old, type, common), right), common, type);
}

static word lower_update(struct slicer *slicer, const struct node *node) {
    struct variable *variable = variable_with_slot(node->kids[0]);
    if (!variable) return lower_store(slicer, node);
    word old = emit_get(slicer, slot_of(slicer, variable), variable->type);
    word value = emit_updated(slicer, node, arithmetic_op(node->op), old, lower_right(slicer, node));
    word assignment = emit_assignment(slicer, variable, 0, value, scales(node->op));
    if (node->count == 2 || !node->is_postfix) return assignment;
    word slot = ++slicer->slots;
    return emit_then(slicer, emit_set(slicer, slot, old),
                     emit_then(slicer, assignment, emit_get(slicer, slot, variable->type)));
}

static word lower_by_kind(struct slicer *slicer, const struct node *node) {
    if (node->is_constant && node->is_drivers_own) return emit_unknown(slicer, node);
    if (node->is_constant) return emit_constant(slicer, node->value);
    switch (node->kind) {
    case NODE_LOAD: return lower_load(slicer, node);
    case NODE_ADDRESS: return lower_address(slicer, node->kids[0]);
    case NODE_ASSIGN: return lower_assign(slicer, node);
    case NODE_UPDATE: return lower_update(slicer, node);
    case NODE_CAST: return lower_cast(slicer, node);
    case NODE_UNARY: return lower_unary(slicer, node);
    case NODE_BINARY: return lower_binary(slicer, node);
    case NODE_CONDITIONAL: return lower_conditional(slicer, node);
    case NODE_CALL: return lower_call(slicer, node);
    case NODE_BUILTIN: return lower_builtin(slicer, node);
    case NODE_ASM: return lower_assembly(slicer, node);
    case NODE_OPAQUE:
    case NODE_LIST:
    case NODE_COMPOUND:
    case NODE_CLOSURE:
    case NODE_STATEMENTS:
    /* Parts of a value. An lvalue gets here only as an operand that is not read. */
    case NODE_TEMPORARY:
    case NODE_VARIABLE:
    case NODE_DEREFERENCE:
    case NODE_SUBSCRIPT:
    case NODE_MEMBER:
    case NODE_SWIZZLE: return lower_opaque(slicer, node);
    case NODE_BLOCK:
    case NODE_DECLARATION:
    case NODE_DEFINE:
    case NODE_IF:
    case NODE_LOOP:
    case NODE_SWITCH:
    case NODE_CASE:
    case NODE_LABEL:
    case NODE_GOTO:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN: return lower_statement(slicer, node);
    }
    g_assert_not_reached();
}

word lower_value(struct slicer *slicer, const struct node *node) {
    word value = lower_by_kind(slicer, node);
    for (const struct site *site = node->preconditions; site && type_is_integer(node->type); site = site->next)
        value = emit_precondition(slicer, node->type, site, value);
    EACH_SUSPECT (variable, node)
        if (variable->unset.site) value = emit_then(slicer, emit_doubt(slicer, variable->unset.site), value);
    if (!node->operation || g_hash_table_contains(slicer->tested, node)) return value;
    return emit_then(slicer, emit_doubt(slicer, node->operation), value);
}
