#include "rewriter/explain/term.h"

#include <math.h>

const struct type term_long = {.kind = TYPE_INTEGER, .is_signed = true, .size = 8, .name = "long"};
const struct type term_int = {.kind = TYPE_INTEGER, .is_signed = true, .size = 4, .name = "int"};

static const struct number unknown;
static GPtrArray *allocated;

void *terms_allocate(size_t size) {
    if (!allocated) allocated = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(allocated, g_malloc0(size));
    return allocated->pdata[allocated->len - 1];
}

void terms_clear(void) {
    if (allocated) g_ptr_array_set_size(allocated, 0);
}

unsigned term_new_visit(void) {
    static unsigned visits;
    return ++visits;
}

struct term *term_new(struct term term) {
    for (int i = 0; i < 2; i++) {
        const struct term *operand = i ? term.b : term.a;
        term.varies |= operand ? operand->varies : 0;
        term.wants |= operand && !term.number.is_known ? operand->wants : 0;
    }
    struct term *made = terms_allocate(sizeof term);
    *made = term;
    return made;
}

static struct number integer_in(const struct type *type, uint64_t bits) {
    int spare = type->kind == TYPE_INTEGER && type->size < 8 ? 64 - 8 * (int)type->size : 0;
    bits <<= spare;
    return (struct number){true, .integer = type->is_signed ? (int64_t)bits >> spare : (int64_t)(bits >> spare)};
}

static struct number real_in(const struct type *type, double real) {
    return (struct number){true, .real = type->size == sizeof(double) ? real : (float)real};
}

static struct number truth(bool holds) { return (struct number){true, .integer = holds}; }

struct term *term_integer(const struct type *type, int64_t value) {
    return term_new((struct term){TERM_CONSTANT, .type = type, .number = integer_in(type, (uint64_t)value)});
}

struct term *term_opaque(const struct type *type, struct spot spot, struct term *a, struct term *b) {
    return term_new((struct term){TERM_OPAQUE, .type = type, .spot = spot, .a = a, .b = b, .varies = WITH_DATA});
}

bool is_comparison(int op) { return op >= CXBinaryOperator_LT && op <= CXBinaryOperator_NE; }

static bool is_nonzero(const struct type *type, struct number number) {
    return is_real(type) ? number.real != 0 : number.integer != 0;
}

bool term_is_true(const struct term *term) { return is_nonzero(term->type, term->number); }

struct term *term_core(struct term *term) {
    while (term->kind == TERM_NAMED || term->kind == TERM_CONVERT) term = term->a;
    return term;
}

static struct number converted(const struct type *to, const struct type *from, struct number number) {
    if (to->kind == TYPE_BOOL) return truth(is_nonzero(from, number));
    if ((to->kind == TYPE_POINTER) != (from->kind == TYPE_POINTER)) return unknown;
    if (is_real(to) && is_real(from)) return real_in(to, number.real);
    if (is_real(to)) return real_in(to, from->is_signed ? (double)number.integer : (double)(uint64_t)number.integer);
    if (!is_real(from)) return integer_in(to, (uint64_t)number.integer);
    if (!(fabs(number.real) < 0x1p62)) return unknown;
    struct number whole = integer_in(to, (uint64_t)(int64_t)number.real);
    return whole.integer == (int64_t)number.real ? whole : unknown;
}

static struct number compared(int op, bool is_less, bool is_equal, bool is_greater) {
    switch (op) {
    case CXBinaryOperator_LT: return truth(is_less);
    case CXBinaryOperator_GT: return truth(is_greater);
    case CXBinaryOperator_LE: return truth(is_less || is_equal);
    case CXBinaryOperator_GE: return truth(is_greater || is_equal);
    case CXBinaryOperator_EQ: return truth(is_equal);
    case CXBinaryOperator_NE: return truth(!is_equal);
    default: return unknown;
    }
}

static struct number on_reals(int op, const struct type *type, double a, double b) {
    switch (op) {
    case CXBinaryOperator_Add: return real_in(type, a + b);
    case CXBinaryOperator_Sub: return real_in(type, a - b);
    case CXBinaryOperator_Mul: return real_in(type, a * b);
    case CXBinaryOperator_Div: return real_in(type, a / b);
    case OPERATOR_MIN: return real_in(type, fmin(a, b));
    case OPERATOR_MAX: return real_in(type, fmax(a, b));
    default: return compared(op, isless(a, b), a == b, isgreater(a, b));
    }
}

static struct number on_integers(int op, const struct type *type, int64_t a, int64_t b) {
    uint64_t x = (uint64_t)a, y = (uint64_t)b, count = y & (uint64_t)(8 * type->size - 1);
    bool is_signed = type->is_signed || type->kind == TYPE_POINTER, is_less = is_signed ? a < b : x < y;
    bool divides = b && !(a == INT64_MIN && b == -1);
    switch (op) {
    case CXBinaryOperator_Add: return integer_in(type, x + y);
    case CXBinaryOperator_Sub: return integer_in(type, x - y);
    case CXBinaryOperator_Mul: return integer_in(type, x * y);
    case CXBinaryOperator_Div: return divides ? integer_in(type, is_signed ? (uint64_t)(a / b) : x / y) : unknown;
    case CXBinaryOperator_Rem: return divides ? integer_in(type, is_signed ? (uint64_t)(a % b) : x % y) : unknown;
    case CXBinaryOperator_Shl: return integer_in(type, x << count);
    case CXBinaryOperator_Shr: return integer_in(type, is_signed ? (uint64_t)(a >> count) : x >> count);
    case CXBinaryOperator_And: return integer_in(type, x & y);
    case CXBinaryOperator_Or: return integer_in(type, x | y);
    case CXBinaryOperator_Xor: return integer_in(type, x ^ y);
    case OPERATOR_MIN: return integer_in(type, is_less ? x : y);
    case OPERATOR_MAX: return integer_in(type, is_less ? y : x);
    default: return compared(op, is_less, a == b, !is_less && a != b);
    }
}

/* One known operand may decide `&&` or `||`. */
static struct number on_truths(const struct term *term, struct number a, struct number b) {
    bool decisive = term->op == CXBinaryOperator_LOr;
    if (a.is_known && is_nonzero(term->a->type, a) == decisive) return truth(decisive);
    if (b.is_known && is_nonzero(term->b->type, b) == decisive) return truth(decisive);
    return a.is_known && b.is_known ? truth(!decisive) : unknown;
}

struct number term_apply(const struct term *term, struct number a, struct number b) {
    if (term_has(term, CXBinaryOperator_LAnd) || term_has(term, CXBinaryOperator_LOr)) return on_truths(term, a, b);
    if (!a.is_known || term->kind == TERM_NAMED) return a;
    if (term->kind == TERM_CONVERT) return converted(term->type, term->a->type, a);
    if (!b.is_known || is_real(term->a->type) != is_real(term->b->type)) return unknown;
    const struct type *type = is_comparison(term->op) ? term->a->type : term->type;
    if (is_real(type) != is_real(term->a->type)) return unknown;
    return is_real(type) ? on_reals(term->op, type, a.real, b.real) : on_integers(term->op, type, a.integer, b.integer);
}

struct term *term_lanes(const struct type *vector) {
    return term_new((struct term){TERM_LANES, .type = vector,
                                  .lanes = terms_allocate((size_t)vector->count * sizeof(struct term *))});
}

struct term *term_lane(struct term *term, int lane) {
    if (term->type->kind != TYPE_VECTOR) return term;
    if (term->kind == TERM_LANES && lane < term->type->count) return term->lanes[lane];
    return term_opaque(term->type->element, term->spot, term, NULL);
}

static bool is_scalar(const struct type *type) {
    return type_is_integer(type) || is_real(type) || type->kind == TYPE_POINTER;
}

struct term *term_convert(const struct type *type, struct spot spot, struct term *a) {
    if (type->kind == TYPE_VECTOR) {
        if (a->type->kind == TYPE_VECTOR && a->type->count != type->count) return term_opaque(type, spot, a, NULL);
        struct term *vector = term_lanes(type);
        for (int i = 0; i < type->count; i++) vector->lanes[i] = term_convert(type->element, spot, term_lane(a, i));
        return vector;
    }
    if (type->kind == a->type->kind && type->size == a->type->size && type->is_signed == a->type->is_signed) return a;
    if (!is_scalar(type) || !is_scalar(a->type)) return term_opaque(type, spot, a, NULL);
    struct term term = {TERM_CONVERT, .type = type, .spot = spot, .a = a};
    term.object = type->kind == TYPE_POINTER ? a->object : NULL;
    term.number = term_apply(&term, a->number, unknown);
    return term_new(term);
}

struct term *term_operator(int op, const struct type *type, struct spot spot, struct term *a, struct term *b) {
    if (type->kind == TYPE_VECTOR) {
        bool is_truth = is_comparison(op) || op == CXBinaryOperator_LAnd || op == CXBinaryOperator_LOr;
        struct term *vector = term_lanes(type);
        for (int i = 0; i < type->count; i++) {
            struct term *lane = term_operator(op, type->element, spot, term_lane(a, i), term_lane(b, i));
            vector->lanes[i] =
                is_truth ? term_operator(CXBinaryOperator_Sub, lane->type, spot, term_integer(lane->type, 0), lane)
                         : lane;
        }
        return vector;
    }
    if (!is_scalar(a->type) || !is_scalar(b->type)) return term_opaque(type, spot, a, b);
    struct term term = {TERM_OPERATOR, op, .type = type, .spot = spot, .a = a, .b = b};
    term.number = term_apply(&term, a->number, b->number);
    return term_new(term);
}

struct term *term_chosen(struct term *term, unsigned varies) {
    if (!(varies & ~term->varies) || !is_scalar(term->type)) return term;
    return term_new((struct term){TERM_CONVERT, .varies = varies, .type = term->type, .number = term->number, .a = term,
                                  .object = term->object});
}

struct term *term_advance(struct term *pointer, struct term *index, int64_t scale) {
    const struct spot nowhere = {0};
    struct term *bytes = term_convert(&term_long, nowhere, index);
    if (scale != 1)
        bytes = term_operator(CXBinaryOperator_Mul, &term_long, nowhere, bytes, term_integer(&term_long, scale));
    struct term *moved = term_operator(CXBinaryOperator_Add, pointer->type, nowhere, pointer, bytes);
    moved->object = pointer->object;
    return moved;
}

static bool are_same(struct number a, struct number b) { return a.is_known && b.is_known && a.integer == b.integer; }

static struct number recompute(struct term *term, unsigned visit) {
    if (!term) return truth(false);
    if (term->visit == visit) return term->memo;
    struct number a = recompute(term->a, visit), b = recompute(term->b, visit);
    bool is_unchanged = (!term->a || are_same(a, term->a->number) || (!a.is_known && !term->a->number.is_known)) &&
                        (!term->b || are_same(b, term->b->number) || (!b.is_known && !term->b->number.is_known));
    term->visit = visit;
    return term->memo = is_unchanged ? term->number : is_computed(term) ? term_apply(term, a, b) : unknown;
}

struct number term_what_if(struct term *term, struct term *const *changed, const int64_t *values, size_t count) {
    unsigned visit = term_new_visit();
    for (size_t i = 0; i < count; i++) {
        changed[i]->visit = visit;
        changed[i]->memo = integer_in(changed[i]->type, (uint64_t)values[i]);
    }
    return recompute(term, visit);
}

static void forget_rounds(struct term *term, unsigned visit) {
    if (!term || term->visit == visit) return;
    term->visit = visit;
    term->number.is_known &= !(term->varies & WITH_ROUND);
    for (int i = 0; term->kind == TERM_LANES && i < term->type->count; i++) forget_rounds(term->lanes[i], visit);
    forget_rounds(term->a, visit);
    forget_rounds(term->b, visit);
}

void term_forget_rounds(struct term *term) { forget_rounds(term, term_new_visit()); }

void term_solve(struct term *term, int64_t value) {
    if (term->number.is_known || is_real(term->type) || integer_in(term->type, (uint64_t)value).integer != value)
        return;
    term->number = (struct number){true, .integer = value};
    if (!is_computed(term) || is_real(term->a->type)) return;
    if (term->kind != TERM_OPERATOR) {
        if (term->a->type->size <= term->type->size) term_solve(term->a, value);
        return;
    }
    bool has_a = term->a->number.is_known;
    if (has_a == term->b->number.is_known) return;
    struct term *open = has_a ? term->b : term->a;
    int64_t given = (has_a ? term->a : term->b)->number.integer;
    int op = term->op;
    if (op == CXBinaryOperator_Shl && !has_a && given >= 0 && given < 8 * term->type->size - 1)
        op = CXBinaryOperator_Mul, given = INT64_C(1) << given;
    if (op == CXBinaryOperator_Add)
        term_solve(open, on_integers(CXBinaryOperator_Sub, term->type, value, given).integer);
    if (op == CXBinaryOperator_Sub)
        term_solve(open, (has_a ? on_integers(CXBinaryOperator_Sub, term->type, given, value)
                                : on_integers(CXBinaryOperator_Add, term->type, value, given))
                             .integer);
    if (op == CXBinaryOperator_Mul && given && value != INT64_MIN && value % given == 0)
        term_solve(open, value / given);
}
