#include "rewriter/analyse/unset_values.h"

struct known known_number(int64_t number, const struct type *type) {
    if (!type_is_integer(type) || type->size > 8) return known_nothing();
    unsigned spare = 64 - 8 * (unsigned)type->size;
    uint64_t top = (uint64_t)number << spare;
    number = type->kind == TYPE_BOOL ? number != 0 : type->is_signed ? (int64_t)top >> spare : (int64_t)(top >> spare);
    return (struct known){.kind = KNOWN_NUMBER, .at = number};
}

/* A pointer of another type may reach further than the bytes that this one stays within. */
struct known known_converted(struct known known, const struct type *type) {
    if (known.kind == KNOWN_NUMBER) return known_number(known.at, type);
    if (type->kind != TYPE_POINTER) return known_nothing();
    return known.kind == KNOWN_WITHIN ? known_moved(known, known_nothing(), 1) : known;
}

struct known known_either(struct known a, struct known b) {
    if (a.kind == b.kind && a.base == b.base && a.at == b.at && a.end == b.end) return a;
    return a.base && a.base == b.base ? known_moved(a, known_nothing(), 1) : known_nothing();
}

struct known known_moved(struct known pointer, struct known index, int64_t stride) {
    if (!pointer.base) return known_nothing();
    if (pointer.kind != KNOWN_ADDRESS || index.kind != KNOWN_NUMBER || index.at != (int32_t)index.at ||
        pointer.at != (int32_t)pointer.at)
        return (struct known){KNOWN_WITHIN, pointer.base, 0, pointer.base->type->size};
    pointer.at += index.at * stride;
    return pointer;
}

static struct known compared(int op, int order) {
    bool holds = op == CXBinaryOperator_LT   ? order < 0
                 : op == CXBinaryOperator_GT ? order > 0
                 : op == CXBinaryOperator_LE ? order <= 0
                 : op == CXBinaryOperator_GE ? order >= 0
                                             : (order == 0) == (op == CXBinaryOperator_EQ);
    return (struct known){.kind = KNOWN_NUMBER, .at = holds};
}

static struct known divided(int op, const struct type *type, int64_t a, int64_t b) {
    if (b <= 0 || (a < 0 && !type->is_signed)) return known_nothing();
    return known_number(op == CXBinaryOperator_Div ? a / b : a % b, type);
}

struct known known_applied(int op, const struct type *type, struct known a, struct known b) {
    bool compares = op >= CXBinaryOperator_LT && op <= CXBinaryOperator_NE;
    bool are_numbers = a.kind == KNOWN_NUMBER && b.kind == KNOWN_NUMBER && type_is_integer(type);
    uint64_t x = (uint64_t)a.at, y = (uint64_t)b.at;
    if (compares && are_numbers && !type->is_signed) return compared(op, (x > y) - (x < y));
    if (compares && (are_numbers || (a.kind == KNOWN_ADDRESS && b.kind == KNOWN_ADDRESS && a.base == b.base)))
        return compared(op, (a.at > b.at) - (a.at < b.at));
    if (!are_numbers) return known_nothing();
    unsigned count = y % (8 * (uint64_t)type->size);
    switch (op) {
    case CXBinaryOperator_Add: return known_number((int64_t)(x + y), type);
    case CXBinaryOperator_Sub: return known_number((int64_t)(x - y), type);
    case CXBinaryOperator_Mul: return known_number((int64_t)(x * y), type);
    case CXBinaryOperator_Div:
    case CXBinaryOperator_Rem: return divided(op, type, a.at, b.at);
    case CXBinaryOperator_Shl: return known_number((int64_t)(x << count), type);
    case CXBinaryOperator_Shr: return known_number(type->is_signed ? a.at >> count : (int64_t)(x >> count), type);
    case CXBinaryOperator_And: return known_number((int64_t)(x & y), type);
    case CXBinaryOperator_Or: return known_number((int64_t)(x | y), type);
    case CXBinaryOperator_Xor: return known_number((int64_t)(x ^ y), type);
    default: return known_nothing();
    }
}
