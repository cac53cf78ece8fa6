#include "layer/proof/integers.h"

#include "layer/proof/bounds.h"
#include "layer/proof/trace.h"

enum { MOST_WRAPS = 4, MOST_MASK_EDGES = 4, MOST_RECALLED = 64 };

int64_t integer_wrap(uint64_t value, struct integer_type type) {
    int spare = 64 - type.bits;
    return type.is_signed ? (int64_t)(value << spare) >> spare : (int64_t)(value << spare >> spare);
}

static struct span span_of_type(struct integer_type type) {
    if (type.bits == 64) return (struct span){type.is_signed ? -INT64_MAX : 0, INT64_MAX};
    int64_t count = (int64_t)1 << type.bits, least = type.is_signed ? -count / 2 : 0;
    return (struct span){least, least + count - 1};
}

struct affine integer_unknown(struct work *work, struct integer_type type, bool varies) {
    return affine_fresh(work, span_of_type(type), ROLE_UNKNOWN, varies);
}

/* A result of which only the range is known. */
static struct affine widen(const struct reckoning *at, struct span span, struct affine a, struct affine b) {
    affine_wants_rounds_apart(a);
    affine_wants_rounds_apart(b);
    return affine_fresh(at->work, span, ROLE_UNKNOWN, affine_varies(a) || affine_varies(b));
}

/* Splits symbols so that each term is a multiple of the divisor or stays below it, where that can be done. */
static struct affine in_digits(struct work *work, struct affine affine, int64_t divisor) {
    affine = affine_current(work, affine);
    for (int i = 0, count = affine.count; i < affine.count && count < MOST_TERMS / 2; i++) {
        struct symbol *symbol = affine.terms[i].symbol;
        int64_t factor = magnitude(affine.terms[i].factor), radix = divisor / factor;
        if (radix < 2 || divisor % factor || symbol->most < radix || (symbol->most + 1) % radix) continue;
        symbol_split(work, symbol, radix);
        count++;
    }
    return affine_current(work, affine);
}

/* Succeeds if the terms that the divisor does not divide never carry. */
static bool divide_by_terms(const struct reckoning *at, struct division *division) {
    struct affine affine = division->dividend;
    struct term high[MOST_TERMS], low[MOST_TERMS];
    int high_count = 0, low_count = 0;
    for (int i = 0; i < affine.count; i++) {
        struct term term = affine.terms[i];
        if (term.factor % division->divisor) low[low_count++] = term;
        else high[high_count++] = (struct term){term.symbol, term.factor / division->divisor};
    }
    struct affine rest = affine_from(at->work, affine.constant, low, low_count);
    struct span span = affine_span(rest);
    if (floor_divide(span.least, division->divisor) != floor_divide(span.most, division->divisor))
        span = bounds_of(at->work, *at->path, rest);
    int64_t carry = floor_divide(span.least, division->divisor);
    if (carry != floor_divide(span.most, division->divisor)) return false;
    division->quotient = affine_from(at->work, carry, high, high_count);
    division->remainder = affine_plus(rest, -carry * division->divisor);
    return true;
}

static bool recall(const struct reckoning *at, struct division *division) {
    const struct path *path = *at->path;
    for (int i = 0; path && i < MOST_RECALLED; i++, path = path->before) {
        const struct division *known = path->division;
        if (!known || known->divisor != division->divisor || known->dividend.constant != division->dividend.constant ||
            !affine_has_same_terms(affine_current(at->work, known->dividend), division->dividend))
            continue;
        *division = *known;
        return true;
    }
    return false;
}

static void define(const struct reckoning *at, struct division *division) {
    struct work *work = at->work;
    struct span span = bounds_of(work, *at->path, division->dividend);
    int64_t divisor = division->divisor, stride = common_divisor(divisor, affine_stride(division->dividend));
    int64_t residue = division->dividend.constant - floor_divide(division->dividend.constant, stride) * stride;
    bool varies = affine_varies(division->dividend);
    span = (struct span){floor_divide(span.least, divisor), floor_divide(span.most, divisor)};
    division->quotient = affine_fresh(work, span, ROLE_DEFINED, varies);
    struct affine strides = affine_fresh(work, (struct span){0, divisor / stride - 1}, ROLE_DEFINED, varies);
    division->remainder = affine_add(work, affine_constant(residue), stride, strides);

    struct affine rest = affine_add(work, division->dividend, -divisor, division->quotient);
    struct path fact = {.kind = FACT_DEFINITION, .is_equality = true};
    fact.affine = affine_add(work, rest, -1, division->remainder);
    if (affine_is_top(fact.affine)) return;
    struct division *kept = work_take(work, sizeof *kept);
    *kept = *division;
    fact.division = kept;
    *at->path = path_extend(work, *at->path, fact);
}

/* Rounds down, so the remainder is never negative. The divisor is positive. */
static struct division divide(const struct reckoning *at, struct affine dividend, int64_t divisor) {
    if (affine_is_top(dividend) || divisor > AFFINE_LIMIT)
        return (struct division){dividend, affine_top(), affine_top(), 0};
    struct division division = {.dividend = in_digits(at->work, dividend, divisor), .divisor = divisor};
    if (!recall(at, &division) && !divide_by_terms(at, &division)) define(at, &division);
    return division;
}

struct affine integer_exact(const struct reckoning *at, struct affine affine, struct integer_type type) {
    if (affine_is_constant(affine)) {
        affine.constant = integer_wrap((uint64_t)affine.constant, type);
        return affine.constant < span_of_type(type).least ? affine_top() : affine;
    }
    if (affine_is_top(affine)) return integer_unknown(at->work, type, true);
    struct span allowed = span_of_type(type), span = affine_span(affine);
    if (at->ignores_wrap || bounds_within(at->work, *at->path, affine, allowed)) return affine;
    if (type.bits == 64) return affine_top();
    if ((span.most - span.least) >> type.bits >= MOST_WRAPS) return widen(at, allowed, affine, affine);
    struct division division = divide(at, affine_plus(affine, -allowed.least), (int64_t)1 << type.bits);
    return affine_plus(division.remainder, allowed.least);
}

struct affine integer_if_fits(const struct reckoning *at, struct affine affine, struct integer_type type,
                              struct integer_type narrow) {
    affine = integer_exact(at, affine, type);
    return at->ignores_wrap || bounds_within(at->work, *at->path, affine, span_of_type(narrow)) ? affine : affine_top();
}

static struct affine fold_division(enum step_op op, struct integer_type type, int64_t a, int64_t b) {
    if (!b || (type.is_signed && b == -1)) return affine_top();
    if (type.is_signed) return affine_constant(op == STEP_DIVIDE ? a / b : a % b);
    return affine_constant((int64_t)(op == STEP_DIVIDE ? (uint64_t)a / (uint64_t)b : (uint64_t)a % (uint64_t)b));
}

static struct affine fold(enum step_op op, struct integer_type type, int64_t a, int64_t b) {
    a = integer_wrap((uint64_t)a, type);
    b = integer_wrap((uint64_t)b, type);
    uint64_t x = (uint64_t)a, y = (uint64_t)b, count = y & (uint64_t)(type.bits - 1), result;
    bool is_less = type.is_signed ? a < b : x < y;
    switch (op) {
    case STEP_ADD: result = x + y; break;
    case STEP_SUBTRACT: result = x - y; break;
    case STEP_MULTIPLY: result = x * y; break;
    case STEP_SHIFT_LEFT: result = x << count; break;
    case STEP_SHIFT_RIGHT: result = type.is_signed ? (uint64_t)(a >> count) : x >> count; break;
    case STEP_AND: result = x & y; break;
    case STEP_OR: result = x | y; break;
    case STEP_XOR: result = x ^ y; break;
    case STEP_MIN: result = is_less ? x : y; break;
    case STEP_MAX: result = is_less ? y : x; break;
    default: return fold_division(op, type, a, b);
    }
    return affine_constant(integer_wrap(result, type));
}

static struct affine multiply(const struct reckoning *at, struct integer_type type, struct affine a, struct affine b) {
    struct integer_type nearest_zero = {type.bits, true};
    if (affine_is_constant(a)) return affine_times(at->work, b, integer_wrap((uint64_t)a.constant, nearest_zero));
    if (affine_is_constant(b)) return affine_times(at->work, a, integer_wrap((uint64_t)b.constant, nearest_zero));
    if (affine_is_top(a) || affine_is_top(b)) return affine_top();
    struct span x = bounds_of(at->work, *at->path, a), y = bounds_of(at->work, *at->path, b);
    struct span span = {INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        int64_t product;
        if (__builtin_mul_overflow(corner & 1 ? x.most : x.least, corner & 2 ? y.most : y.least, &product))
            return affine_top();
        span = (struct span){lesser(span.least, product), greater(span.most, product)};
    }
    return widen(at, span, a, b);
}

static struct affine quotient_or_remainder(const struct reckoning *at, enum step_op op, struct integer_type type,
                                           struct affine a, struct affine b) {
    struct span divisor = bounds_of(at->work, *at->path, b);
    if (divisor.least <= 0) return affine_top();
    bool may_be_negative = type.is_signed && bound_below(at->work, *at->path, a, 0) < 0;
    if (affine_is_constant(b) && !may_be_negative && !affine_is_top(a)) {
        struct division division = divide(at, a, b.constant);
        return op == STEP_DIVIDE ? division.quotient : division.remainder;
    }
    if (op == STEP_REMAINDER)
        return widen(at, (struct span){may_be_negative ? 1 - divisor.most : 0, divisor.most - 1}, a, b);
    struct span span = bounds_of(at->work, *at->path, a);
    span = (struct span){lesser(span.least / divisor.least, 0), greater(span.most / divisor.least, 0)};
    return affine_is_top(a) ? a : widen(at, span, a, b);
}

static struct affine shift(const struct reckoning *at, enum step_op op, struct integer_type type, struct affine a,
                           struct affine count) {
    if (affine_is_constant(count)) {
        int places = (int)(count.constant & (type.bits - 1));
        if (places > 62) return affine_top();
        if (op == STEP_SHIFT_LEFT) return affine_times(at->work, a, (int64_t)1 << places);
        a = integer_exact(at, a, type);
        if (!affine_is_top(a) || type.is_signed || !places) return divide(at, a, (int64_t)1 << places).quotient;
        return widen(at, (struct span){0, (int64_t)(UINT64_MAX >> places)}, a, a);
    }
    a = integer_exact(at, a, type);
    if (op == STEP_SHIFT_LEFT || affine_is_top(a)) return widen(at, span_of_type(type), a, count);
    struct span span = bounds_of(at->work, *at->path, a);
    return widen(at, (struct span){lesser(span.least, 0), greater(span.most, 0)}, a, count);
}

/* The least number of the shape 2^n - 1 that is not below `value`, which is not negative. */
static int64_t filled(int64_t value) { return value ? (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)value)) : 0; }

/* Each run of ones in the mask is the difference of two remainders. */
static struct affine masked(const struct reckoning *at, struct affine affine, int64_t mask) {
    struct span span = affine_span(affine);
    if (span.least >= 0) mask &= filled(span.most);
    uint64_t edges = (uint64_t)mask ^ (uint64_t)mask << 1;
    if (affine_is_top(affine) || __builtin_popcountll(edges) > MOST_MASK_EDGES || edges > AFFINE_LIMIT)
        return mask < 0 ? affine_top() : widen(at, (struct span){0, mask}, affine, affine);
    struct affine result = mask < 0 ? affine : affine_constant(0);
    for (edges &= ~(uint64_t)1; edges; edges &= edges - 1) {
        int64_t bit = (int64_t)(edges & -edges);
        result = affine_add(at->work, result, mask & bit ? -1 : 1, divide(at, affine, bit).remainder);
    }
    return result;
}

/* Whether `low` lies wholly below the lowest bit that `high` can have. */
static bool lies_below(const struct reckoning *at, struct affine low, struct affine high) {
    if (affine_is_top(high)) return false;
    uint64_t bits = (uint64_t)high.constant | (uint64_t)affine_stride(high);
    return bounds_within(at->work, *at->path, low, (struct span){0, (int64_t)((bits & -bits) - 1)});
}

static struct affine bitwise(const struct reckoning *at, enum step_op op, struct integer_type type, struct affine a,
                             struct affine b) {
    if (affine_is_constant(a)) return bitwise(at, op, type, b, a);
    a = integer_exact(at, a, type);
    if (affine_is_constant(a) && affine_is_constant(b)) return fold(op, type, a.constant, b.constant);
    int64_t overlaps = op == STEP_XOR ? -2 : -1;
    if (affine_is_constant(b)) {
        struct affine both = masked(at, a, integer_wrap((uint64_t)b.constant, (struct integer_type){type.bits, true}));
        if (op == STEP_AND) return both;
        if (both.count != 1 || both.terms[0].symbol->role != ROLE_UNKNOWN)
            return affine_add(at->work, affine_add(at->work, a, 1, b), overlaps, both);
    }
    b = integer_exact(at, b, type);
    if (op != STEP_AND && (lies_below(at, a, b) || lies_below(at, b, a))) return affine_add(at->work, a, 1, b);
    struct span x = bounds_of(at->work, *at->path, a), y = bounds_of(at->work, *at->path, b);
    if (op == STEP_AND && (x.least >= 0 || y.least >= 0))
        return widen(at, (struct span){0, lesser(x.least < 0 ? y.most : x.most, y.least < 0 ? x.most : y.most)}, a, b);
    if (x.least < 0 || y.least < 0) return affine_top();
    return widen(at, (struct span){0, filled(greater(greater(x.most, y.most), 0))}, a, b);
}

static void note_not_negative(const struct reckoning *at, struct affine affine) {
    if (affine_span(affine).least < 0 && !affine_is_top(affine))
        *at->path = path_extend(at->work, *at->path, (struct path){.kind = FACT_KNOWN, .affine = affine});
}

static struct affine extreme(const struct reckoning *at, enum step_op op, struct integer_type type, struct affine a,
                             struct affine b) {
    struct work *work = at->work;
    /* A top ulong may be above the most that a span can say. */
    if (op == STEP_MAX && (affine_is_top(a) || affine_is_top(b))) return affine_top();
    struct affine excess = affine_add(work, a, -1, b);
    if (bound_below(work, *at->path, excess, 0) >= 0) return op == STEP_MIN ? b : a;
    if (bound_above(work, *at->path, excess, 0) <= 0) return op == STEP_MIN ? a : b;
    struct span x = bounds_of(work, *at->path, a), y = bounds_of(work, *at->path, b);
    struct span span = op == STEP_MIN ? (struct span){lesser(x.least, y.least), lesser(x.most, y.most)}
                                      : (struct span){greater(x.least, y.least), greater(x.most, y.most)};
    if (!type.is_signed) span.least = greater(span.least, 0);
    struct affine result = affine_fresh(work, span, ROLE_UNKNOWN, affine_varies(a) || affine_varies(b));
    note_not_negative(at, op == STEP_MIN ? affine_add(work, a, -1, result) : affine_add(work, result, -1, a));
    note_not_negative(at, op == STEP_MIN ? affine_add(work, b, -1, result) : affine_add(work, result, -1, b));
    return result;
}

struct affine integer_apply(const struct reckoning *at, enum step_op op, struct integer_type type, struct affine a,
                            struct affine b) {
    if (affine_is_constant(a) && affine_is_constant(b)) return fold(op, type, a.constant, b.constant);
    switch (op) {
    case STEP_ADD: return affine_add(at->work, a, 1, b);
    case STEP_SUBTRACT: return affine_add(at->work, a, -1, b);
    case STEP_MULTIPLY: return multiply(at, type, a, b);
    case STEP_SHIFT_LEFT:
    case STEP_SHIFT_RIGHT: return shift(at, op, type, a, b);
    case STEP_AND:
    case STEP_OR:
    case STEP_XOR: return bitwise(at, op, type, a, b);
    default: break;
    }
    a = integer_exact(at, a, type);
    b = integer_exact(at, b, type);
    if (affine_is_constant(a) && affine_is_constant(b)) return fold(op, type, a.constant, b.constant);
    return op == STEP_MIN || op == STEP_MAX ? extreme(at, op, type, a, b) : quotient_or_remainder(at, op, type, a, b);
}
