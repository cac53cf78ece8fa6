/* Folds integers, truths and lanes. */
#include "lifter/simplify/passes.h"

static bool is_number(const struct value *value) { return value->op == OP_CONSTANT && !value->text; }

static bool is_all_ones(const struct value *value) {
    return is_number(value) && value->number == constant(value->type, UINT64_MAX)->number;
}

/* NULL if the result is undefined, which is left for the checks to see. */
static struct value *compute(const struct value *value, const struct value *left, const struct value *right) {
    uint64_t a = value->is_signed ? (uint64_t)constant_signed(left) : left->number;
    uint64_t b = value->is_signed ? (uint64_t)constant_signed(right) : right->number;
    uint64_t count = b & (uint64_t)(8 * left->type->size - 1);
    const struct type *type = value->type;
    if ((value->op == OP_DIVIDE || value->op == OP_REMAINDER) && (!b || (value->is_signed && b == UINT64_MAX)))
        return NULL;
    switch (value->op) {
    case OP_ADD: return constant(type, a + b);
    case OP_SUBTRACT: return constant(type, a - b);
    case OP_MULTIPLY: return constant(type, a * b);
    case OP_DIVIDE: return constant(type, value->is_signed ? (uint64_t)((int64_t)a / (int64_t)b) : a / b);
    case OP_REMAINDER: return constant(type, value->is_signed ? (uint64_t)((int64_t)a % (int64_t)b) : a % b);
    case OP_SHIFT_LEFT: return constant(type, a << count);
    case OP_SHIFT_RIGHT: return constant(type, value->is_signed ? (uint64_t)((int64_t)a >> count) : a >> count);
    case OP_AND: return constant(type, a & b);
    case OP_OR: return constant(type, a | b);
    case OP_XOR: return constant(type, a ^ b);
    case OP_EQUAL: return constant(type, a == b);
    case OP_LESS: return constant(type, value->is_signed ? (int64_t)a < (int64_t)b : a < b);
    case OP_NOT: return constant(type, !a);
    case OP_RESIZE: return constant(type, a);
    case OP_BITCAST: return type->kind < TYPE_POINTER ? constant(type, a) : NULL;
    default: return NULL;
    }
}

static bool chooses_numbers(const struct value *value) {
    return value->op == OP_SELECT && is_number(current(value->operands[1])) && is_number(current(value->operands[2]));
}

/* A truth that was kept in a byte comes back as a choice of numbers, which is then compared. */
static struct value *compute_both(struct builder *builder, struct value *value) {
    struct value *choice = value->operands[0], *other = value->operands[value->count - 1], *results[2];
    for (int i = 0; i < 2; i++) {
        struct value *number = current(choice->operands[1 + i]);
        results[i] = compute(value, number, other == choice ? number : other);
        if (!results[i]) return value;
    }
    return EMIT(builder, OP_SELECT, value->type, choice->operands[0], results[0], results[1]);
}

static struct value *fold_select(struct builder *builder, struct value *value) {
    struct value *condition = value->operands[0], *yes = value->operands[1], *no = value->operands[2];
    if (condition->op == OP_CONSTANT) return condition->number ? yes : no;
    if (values_are_same(yes, no) || no->op == OP_NOTHING) return yes;
    if (yes->op == OP_NOTHING) return no;
    if (value->type->kind != TYPE_BOOL) return value;
    if (no->op == OP_CONSTANT)
        return no->number ? EMIT(builder, OP_OR, value->type, EMIT(builder, OP_NOT, value->type, condition), yes)
                          : EMIT(builder, OP_AND, value->type, condition, yes);
    if (yes->op != OP_CONSTANT) return value;
    return yes->number ? EMIT(builder, OP_OR, value->type, condition, no)
                       : EMIT(builder, OP_AND, value->type, EMIT(builder, OP_NOT, value->type, condition), no);
}

static struct value *fold_vector(struct value *value) {
    struct value *first = value->operands[0], *whole = first->op == OP_LANE ? current(first->operands[0]) : NULL;
    for (int i = 0; whole && i < value->count; i++) {
        const struct value *lane = value->operands[i];
        if (lane->op != OP_LANE || current(lane->operands[0]) != whole || lane->number != (uint64_t)i) return value;
    }
    return whole && whole->type == value->type ? whole : value;
}

/* An optimiser widens an int by two shifts, which the prover would take for an overflow. */
static struct value *fold_widening(struct builder *builder, struct value *value) {
    enum { HALF = 32 };
    struct value *left = value->operands[0], *count = value->operands[1];
    if (!value->is_signed || value->type->size != 8 || !is_number(count) || count->number > HALF ||
        left->op != OP_SHIFT_LEFT || !is_constant(current(left->operands[1]), HALF))
        return value;
    struct value *wide = emit_resized(builder, emit_resized(builder, left->operands[0], 4, false), 8, true);
    return EMIT(builder, OP_MULTIPLY, value->type, wide, constant(value->type, (uint64_t)1 << (HALF - count->number)));
}

static struct value *fold_identity(struct builder *builder, struct value *value) {
    struct value *left = value->operands[0], *right = value->operands[value->count - 1];
    bool commutes = value->op == OP_ADD || value->op == OP_MULTIPLY || (value->op >= OP_AND && value->op <= OP_EQUAL);
    if (commutes && is_number(left)) left = right, right = value->operands[0];
    struct value *inner = left->count ? current(left->operands[0]) : left;
    switch (value->op) {
    case OP_SHIFT_RIGHT: return is_constant(right, 0) ? left : fold_widening(builder, value);
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_SHIFT_LEFT:
    case OP_XOR: return is_constant(right, 0) ? left : value;
    case OP_MULTIPLY: return is_constant(right, 0) ? right : is_constant(right, 1) ? left : value;
    case OP_DIVIDE: return is_constant(right, 1) ? left : value;
    case OP_AND: return is_constant(right, 0) ? right : is_all_ones(right) ? left : value;
    case OP_OR: return is_constant(right, 0) ? left : is_all_ones(right) ? right : value;
    case OP_EQUAL:
        if (left->type->kind != TYPE_BOOL || !is_number(right)) return value;
        return right->number ? left : EMIT(builder, OP_NOT, value->type, left);
    case OP_NOT: return left->op == OP_NOT ? inner : value;
    case OP_RESIZE:
        return left->op == OP_RESIZE && inner->type == value->type && left->type->size > value->type->size ? inner
                                                                                                           : value;
    case OP_BITCAST: return left->op == OP_BITCAST ? emit_reinterpreted(builder, inner, value->type) : value;
    default: return value;
    }
}

struct value *fold_number(struct builder *builder, struct value *value) {
    if (value->op == OP_SELECT) return fold_select(builder, value);
    if (value->op == OP_VECTOR) return fold_vector(value);
    if (value->op == OP_LANE && value->operands[0]->op == OP_VECTOR) return value->operands[0]->operands[value->number];
    if (value->op < OP_ADD || value->op > OP_BITCAST) return value;
    struct value *left = value->operands[0], *right = value->operands[value->count - 1];
    struct value *computed = is_number(left) && is_number(right) ? compute(value, left, right) : NULL;
    if (computed) return computed;
    if (chooses_numbers(left) && (value->count == 1 || is_number(right))) return compute_both(builder, value);
    return fold_identity(builder, value);
}
