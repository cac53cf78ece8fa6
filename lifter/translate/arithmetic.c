/* Operators, comparisons and conversions, lane by lane. */
#include "lifter/translate/kinds.h"
#include "lifter/translate/translator.h"

enum { SIGNED = 1, SWAPPED = 2, NEGATED = 4 };

static const struct operator{
    SpvOp opcode;
    enum op op;
    unsigned traits;
    const char *text;
}
operators[] = {
    {SpvOpIAdd, OP_ADD, 0, NULL},
    {SpvOpISub, OP_SUBTRACT, 0, NULL},
    {SpvOpIMul, OP_MULTIPLY, 0, NULL},
    {SpvOpUDiv, OP_DIVIDE, 0, NULL},
    {SpvOpSDiv, OP_DIVIDE, SIGNED, NULL},
    {SpvOpUMod, OP_REMAINDER, 0, NULL},
    {SpvOpSRem, OP_REMAINDER, SIGNED, NULL},
    {SpvOpShiftLeftLogical, OP_SHIFT_LEFT, 0, NULL},
    {SpvOpShiftRightLogical, OP_SHIFT_RIGHT, 0, NULL},
    {SpvOpShiftRightArithmetic, OP_SHIFT_RIGHT, SIGNED, NULL},
    {SpvOpBitwiseAnd, OP_AND, 0, NULL},
    {SpvOpBitwiseOr, OP_OR, 0, NULL},
    {SpvOpBitwiseXor, OP_XOR, 0, NULL},
    {SpvOpLogicalAnd, OP_AND, 0, NULL},
    {SpvOpLogicalOr, OP_OR, 0, NULL},
    {SpvOpLogicalEqual, OP_EQUAL, 0, NULL},
    {SpvOpLogicalNotEqual, OP_EQUAL, NEGATED, NULL},
    {SpvOpIEqual, OP_EQUAL, 0, NULL},
    {SpvOpINotEqual, OP_EQUAL, NEGATED, NULL},
    {SpvOpPtrEqual, OP_EQUAL, 0, NULL},
    {SpvOpPtrNotEqual, OP_EQUAL, NEGATED, NULL},
    {SpvOpULessThan, OP_LESS, 0, NULL},
    {SpvOpSLessThan, OP_LESS, SIGNED, NULL},
    {SpvOpUGreaterThan, OP_LESS, SWAPPED, NULL},
    {SpvOpSGreaterThan, OP_LESS, SIGNED | SWAPPED, NULL},
    {SpvOpULessThanEqual, OP_LESS, SWAPPED | NEGATED, NULL},
    {SpvOpSLessThanEqual, OP_LESS, SIGNED | SWAPPED | NEGATED, NULL},
    {SpvOpUGreaterThanEqual, OP_LESS, NEGATED, NULL},
    {SpvOpSGreaterThanEqual, OP_LESS, SIGNED | NEGATED, NULL},
    {SpvOpFAdd, OP_TEXT, 0, "$0 + $1"},
    {SpvOpFSub, OP_TEXT, 0, "$0 - $1"},
    {SpvOpFMul, OP_TEXT, 0, "$0 * $1"},
    {SpvOpVectorTimesScalar, OP_TEXT, 0, "$0 * $1"},
    {SpvOpFDiv, OP_TEXT, 0, "$0 / $1"},
    {SpvOpFRem, OP_TEXT, 0, "fmod($0, $1)"},
    {SpvOpFOrdEqual, OP_TEXT, 0, "$0 == $1"},
    {SpvOpFUnordNotEqual, OP_TEXT, 0, "$0 != $1"},
    {SpvOpFOrdNotEqual, OP_TEXT, 0, "islessgreater($0, $1)"},
    {SpvOpLessOrGreater, OP_TEXT, 0, "islessgreater($0, $1)"},
    {SpvOpFUnordEqual, OP_TEXT, NEGATED, "islessgreater($0, $1)"},
    {SpvOpFOrdLessThan, OP_TEXT, 0, "$0 < $1"},
    {SpvOpFOrdGreaterThan, OP_TEXT, 0, "$0 > $1"},
    {SpvOpFOrdLessThanEqual, OP_TEXT, 0, "$0 <= $1"},
    {SpvOpFOrdGreaterThanEqual, OP_TEXT, 0, "$0 >= $1"},
    {SpvOpFUnordLessThan, OP_TEXT, NEGATED, "$0 >= $1"},
    {SpvOpFUnordGreaterThan, OP_TEXT, NEGATED, "$0 <= $1"},
    {SpvOpFUnordLessThanEqual, OP_TEXT, NEGATED, "$0 > $1"},
    {SpvOpFUnordGreaterThanEqual, OP_TEXT, NEGATED, "$0 < $1"},
    {SpvOpOrdered, OP_TEXT, 0, "isordered($0, $1)"},
    {SpvOpUnordered, OP_TEXT, 0, "isunordered($0, $1)"},
};

static instruction fast_math_mode(const struct frame *frame) {
    return decoration_of(frame->module, frame->at[2], SpvDecorationFPFastMathMode);
}

/* OpenCL C fuses a product and a sum only within one expression, so only those that the module frees are put in one. */
static bool may_fuse(const struct frame *frame, SpvOp opcode) {
    instruction mode = fast_math_mode(frame);
    return (opcode == SpvOpFMul || opcode == SpvOpFAdd || opcode == SpvOpFSub) && mode &&
           word_at(mode, 3) & (SpvFPFastMathModeFastMask | SpvFPFastMathModeAllowContractFastINTELMask);
}

/* A driver reorders nothing in a function that is not to be optimised. */
static void count_relaxed(const struct frame *frame) {
    const uint32_t unsafe =
        SpvFPFastMathModeAllowReassocINTELMask | SpvFPFastMathModeAllowRecipMask | SpvFPFastMathModeNSZMask;
    instruction mode = fast_math_mode(frame);
    if (!frame->builder->is_as_written && mode &&
        (word_at(mode, 3) & SpvFPFastMathModeFastMask || (mode[3] & unsafe) == unsafe))
        relaxed_operations++;
    else strict_operations++;
}

/* An optimiser works out what no one may use, and so only code as written shows these faults. */
static bool shows(const struct frame *frame, enum kind kind) {

    return frame->builder->is_as_written && kinds_wanted & KIND_BIT(kind);
}

static bool must_not_wrap(const struct frame *frame) {
    return shows(frame, KIND_INTEGER_OVERFLOW) && decoration_of(frame->module, frame->at[2], SpvDecorationNoSignedWrap);
}

/* A compiler of OpenCL C masks each count. Of a constant that wraps, at most a zero is left. */
static struct value *shift_count(struct frame *frame, struct value *count, const struct type *type) {
    struct value *mask = constant(type, (uint64_t)(8 * type->size - 1));
    count = emit_resized(frame->builder, count, type->size, false);
    if (!shows(frame, KIND_SHIFT_WRAPS))
        return kinds_wanted & KIND_BIT(KIND_SHIFT_WRAPS) ? EMIT(frame->builder, OP_AND, type, count, mask) : count;
    if (!frame->module->is_opencl_c) return count;
    if (is_constant(count, 0)) kinds_hidden |= KIND_BIT(KIND_SHIFT_WRAPS);
    return count->op == OP_AND && type->size >= 4 && is_constant(count->operands[1], mask->number) ? count->operands[0]
                                                                                                   : count;
}

static struct value *apply(struct frame *frame, const struct operator* operator, const struct type * type,
                           int64_t lane) {
    bool is_swapped = operator->traits & SWAPPED;
    struct value *left = leaf_at(frame, 3 + is_swapped, lane), *right = leaf_at(frame, 4 - is_swapped, lane);
    bool is_shift = operator->op == OP_SHIFT_LEFT || operator->op == OP_SHIFT_RIGHT;
    if (type->kind == TYPE_FLOAT) count_relaxed(frame);
    if (is_shift) right = shift_count(frame, right, left->type);
    struct value model = {operator->op, type, .text = operator->text, .is_signed = operator->traits & SIGNED,
                          .may_fuse = may_fuse(frame, operator->opcode)};
    if (operator->op >= OP_ADD && operator->op <= OP_MULTIPLY)
        model.is_signed = model.has_own_line = must_not_wrap(frame);
    model.has_own_line |= is_shift && kinds_wanted & KIND_BIT(KIND_SHIFT_WRAPS);
    struct value *value = append(frame->builder, value_new(model, left, right, NULL));
    return operator->traits & NEGATED ? EMIT(frame->builder, OP_NOT, type, value) : value;
}

static struct value *convert(struct frame *frame, struct value *from, const struct type *type, bool from_signed,
                             bool to_signed, bool saturates) {
    static const char *const roundings[] = {"_rte", "_rtz", "_rtp", "_rtn"};
    instruction rounding = decoration_of(frame->module, frame->at[2], SpvDecorationFPRoundingMode);
    saturates |= decoration_of(frame->module, frame->at[2], SpvDecorationSaturatedConversion) != NULL;
    if (!saturates && from->type->kind == TYPE_INTEGER && type->kind == TYPE_INTEGER)
        return emit_resized(frame->builder, from, type->size, from_signed);
    const char *call = g_strdup_printf("convert_%s%s%s(%s)", to_signed ? type_signed_name(type) : type_name(type),
                                       saturates && type->kind == TYPE_INTEGER ? "_sat" : "",
                                       rounding ? roundings[word_at(rounding, 3) % G_N_ELEMENTS(roundings)] : "",
                                       from_signed ? as_signed(from->type, "$0") : "$0");
    return emit_text(frame, type, as_unsigned(type, call), from, NULL);
}

/* The remainder, with the sign of the divisor. */
static struct value *signed_modulus(struct builder *builder, struct value *left, struct value *right) {
    const struct type *type = left->type;
    struct value *zero = constant(type, 0), *rest = EMIT(builder, OP_REMAINDER, type, left, right);
    struct value *differ = EMIT(builder, OP_LESS, type_bool(), EMIT(builder, OP_XOR, type, rest, right), zero);
    rest->is_signed = differ->is_signed = true;
    struct value *mended = EMIT(builder, OP_SELECT, type, differ, EMIT(builder, OP_ADD, type, rest, right), rest);
    return EMIT(builder, OP_SELECT, type, EMIT(builder, OP_EQUAL, type_bool(), rest, zero), zero, mended);
}

static struct value *reversed(struct builder *builder, struct value *value) {
    const struct type *type = value->type;
    uint64_t mask = constant(type, UINT64_MAX)->number;
    for (uint64_t width = 4 * (uint64_t)type->size; width; width /= 2) {
        mask ^= mask << width;
        struct value *low = constant(type, mask), *by = constant(type, width);
        struct value *up = EMIT(builder, OP_SHIFT_LEFT, type, EMIT(builder, OP_AND, type, value, low), by);
        struct value *down = EMIT(builder, OP_AND, type, EMIT(builder, OP_SHIFT_RIGHT, type, value, by), low);
        value = EMIT(builder, OP_OR, type, up, down);
    }
    return value;
}

/* One lane of the result, or NULL if the opcode is none of these. */
static struct value *lane_of(struct frame *frame, SpvOp opcode, int64_t lane) {
#define TYPE type_lane(result_type(frame))
#define OPERAND leaf_at(frame, 3, lane)
    struct builder *builder = frame->builder;
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (operators[i].opcode == opcode) return apply(frame, &operators[i], TYPE, lane);
    switch (opcode) {
    case SpvOpSNegate: return EMIT(builder, OP_SUBTRACT, TYPE, constant(TYPE, 0), OPERAND);
    case SpvOpNot: return EMIT(builder, OP_XOR, TYPE, OPERAND, constant(TYPE, UINT64_MAX));
    case SpvOpLogicalNot: return EMIT(builder, OP_NOT, TYPE, OPERAND);
    case SpvOpSMod: return signed_modulus(builder, OPERAND, leaf_at(frame, 4, lane));
    case SpvOpBitReverse: return reversed(builder, OPERAND);
    case SpvOpBitCount: return emit_text(frame, TYPE, "popcount($0)", OPERAND, NULL);
    case SpvOpFNegate: return emit_text(frame, TYPE, "-$0", OPERAND, NULL);
    case SpvOpIsNan: return emit_text(frame, TYPE, "isnan($0)", OPERAND, NULL);
    case SpvOpIsInf: return emit_text(frame, TYPE, "isinf($0)", OPERAND, NULL);
    case SpvOpIsFinite: return emit_text(frame, TYPE, "isfinite($0)", OPERAND, NULL);
    case SpvOpIsNormal: return emit_text(frame, TYPE, "isnormal($0)", OPERAND, NULL);
    case SpvOpSignBitSet: return emit_text(frame, TYPE, "signbit($0)", OPERAND, NULL);
    case SpvOpConvertFToU:
    case SpvOpConvertUToF:
    case SpvOpUConvert:
    case SpvOpFConvert: return convert(frame, OPERAND, TYPE, false, false, false);
    case SpvOpConvertFToS:
    case SpvOpConvertSToF:
    case SpvOpSConvert: return convert(frame, OPERAND, TYPE, true, true, false);
    case SpvOpSatConvertSToU: return convert(frame, OPERAND, TYPE, true, false, true);
    case SpvOpSatConvertUToS: return convert(frame, OPERAND, TYPE, false, true, true);
    default: return NULL;
    }
#undef TYPE
#undef OPERAND
}

/* The result is a struct of the low half and the high. */
static struct item with_high_half(struct frame *frame, SpvOp opcode) {
    struct item item = item_new(result_type(frame));
    for (int64_t i = 0, lanes = item.type->leaves / 2; i < lanes; i++) {
        struct value *left = leaf_at(frame, 3, i), *right = leaf_at(frame, 4, i);
        const struct type *type = left->type;
        enum op op = opcode == SpvOpIAddCarry ? OP_ADD : opcode == SpvOpISubBorrow ? OP_SUBTRACT : OP_MULTIPLY;
        const char *high = opcode == SpvOpIAddCarry    ? "$2 < $0"
                           : opcode == SpvOpISubBorrow ? "$0 < $1"
                           : opcode == SpvOpUMulExtended
                               ? "mul_hi($0, $1)"
                               : g_strdup_printf("mul_hi(%s, %s)", as_signed(type, "$0"), as_signed(type, "$1"));
        item.leaves[i] = EMIT(frame->builder, op, type, left, right);
        item.leaves[lanes + i] = emit_text(frame, type, high, left, right, item.leaves[i], NULL);
    }
    return item;
}

static struct item across_lanes(struct frame *frame, enum op op) {
    struct value *all = leaf_at(frame, 3, 0);
    for (int64_t i = 1; i < item_at(frame, 3).type->leaves; i++)
        all = EMIT(frame->builder, op, all->type, all, leaf_at(frame, 3, i));
    return item_single(all);
}

bool translate_arithmetic(struct frame *frame, SpvOp opcode, struct item *result) {
    switch (opcode) {
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: *result = with_high_half(frame, opcode); return true;
    case SpvOpAny:
    case SpvOpAll: *result = across_lanes(frame, opcode == SpvOpAny ? OP_OR : OP_AND); return true;
    case SpvOpDot:
        *result = item_single(
            emit_text(frame, result_type(frame), "dot($0, $1)", value_at(frame, 3), value_at(frame, 4), NULL));
        return true;
    default: break;
    }
    struct value *first = lane_of(frame, opcode, 0);
    if (!first) return false;
    *result = item_new(result_type(frame));
    result->leaves[0] = first;
    for (int64_t i = 1; i < result->type->leaves; i++) result->leaves[i] = lane_of(frame, opcode, i);
    return true;
}
