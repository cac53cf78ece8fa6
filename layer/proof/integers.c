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

struct form integer_unknown(struct work *work, struct integer_type type, bool varies) {
    return form_fresh(work, span_of_type(type), ROLE_UNKNOWN, varies);
}

/* A result of which only the range is known. A loop whose counter is lost in it may do better unrolled. */
static struct form blur(const struct reckoning *at, struct span span, struct form a, struct form b) {
    for (int side = 0; side < 2; side++) {
        struct form operand = side ? b : a;
        for (int i = 0; i < operand.count; i++)
            if (operand.terms[i].symbol->rounds) operand.terms[i].symbol->rounds->are_blurred = true;
    }
    return form_fresh(at->work, span, ROLE_UNKNOWN, form_varies(a) || form_varies(b));
}

/* Splits symbols so that each term is a multiple of the divisor or stays below it, where that can be done. */
static struct form in_digits(struct work *work, struct form form, int64_t divisor) {
    form = form_current(work, form);
    for (int i = 0, count = form.count; i < form.count && count < MOST_TERMS / 2; i++) {
        struct symbol *symbol = form.terms[i].symbol;
        int64_t factor = magnitude(form.terms[i].factor), radix = divisor / factor;
        if (radix < 2 || divisor % factor || symbol->most < radix || (symbol->most + 1) % radix) continue;
        symbol_split(work, symbol, radix);
        count++;
    }
    return form_current(work, form);
}

/* Succeeds if the terms that the divisor does not divide never carry. */
static bool divide_by_terms(const struct reckoning *at, struct division *division) {
    struct form form = division->dividend;
    struct term high[MOST_TERMS], low[MOST_TERMS];
    int high_count = 0, low_count = 0;
    for (int i = 0; i < form.count; i++) {
        struct term term = form.terms[i];
        if (term.factor % division->divisor) low[low_count++] = term;
        else high[high_count++] = (struct term){term.symbol, term.factor / division->divisor};
    }
    struct form rest = form_from(at->work, form.constant, low, low_count);
    struct span span = form_span(rest);
    if (floor_divide(span.least, division->divisor) != floor_divide(span.most, division->divisor))
        span = bounds_of(at->work, *at->path, rest);
    int64_t carry = floor_divide(span.least, division->divisor);
    if (carry != floor_divide(span.most, division->divisor)) return false;
    division->quotient = form_from(at->work, carry, high, high_count);
    division->remainder = form_plus(rest, -carry * division->divisor);
    return true;
}

static bool recall(const struct reckoning *at, struct division *division) {
    const struct path *path = *at->path;
    for (int i = 0; path && i < MOST_RECALLED; i++, path = path->before) {
        const struct division *known = path->division;
        if (!known || known->divisor != division->divisor || known->dividend.constant != division->dividend.constant ||
            !form_has_same_terms(form_current(at->work, known->dividend), division->dividend))
            continue;
        *division = *known;
        return true;
    }
    return false;
}

static void define(const struct reckoning *at, struct division *division) {
    struct work *work = at->work;
    struct span span = bounds_of(work, *at->path, division->dividend);
    int64_t divisor = division->divisor, stride = common_divisor(divisor, form_stride(division->dividend));
    int64_t residue = division->dividend.constant - floor_divide(division->dividend.constant, stride) * stride;
    bool varies = form_varies(division->dividend);
    span = (struct span){floor_divide(span.least, divisor), floor_divide(span.most, divisor)};
    division->quotient = form_fresh(work, span, ROLE_DEFINED, varies);
    struct form strides = form_fresh(work, (struct span){0, divisor / stride - 1}, ROLE_DEFINED, varies);
    division->remainder = form_add(work, form_constant(residue), stride, strides);

    struct form rest = form_add(work, division->dividend, -divisor, division->quotient);
    struct path fact = {.kind = FACT_DEFINITION, .is_equality = true};
    fact.form = form_add(work, rest, -1, division->remainder);
    if (form_is_wild(fact.form)) return;
    struct division *kept = work_take(work, sizeof *kept);
    *kept = *division;
    fact.division = kept;
    *at->path = path_extend(work, *at->path, fact);
}

/* Rounds down, so the remainder is never negative. The divisor is positive. */
static struct division divide(const struct reckoning *at, struct form dividend, int64_t divisor) {
    if (form_is_wild(dividend) || divisor > FORM_LIMIT) return (struct division){dividend, form_wild(), form_wild(), 0};
    struct division division = {.dividend = in_digits(at->work, dividend, divisor), .divisor = divisor};
    if (!recall(at, &division) && !divide_by_terms(at, &division)) define(at, &division);
    return division;
}

struct form integer_exact(const struct reckoning *at, struct form form, struct integer_type type) {
    if (form_is_constant(form)) {
        form.constant = integer_wrap((uint64_t)form.constant, type);
        return form.constant < span_of_type(type).least ? form_wild() : form;
    }
    if (form_is_wild(form)) return integer_unknown(at->work, type, true);
    struct span allowed = span_of_type(type), span = form_span(form);
    if (at->ignores_wrap || bounds_within(at->work, *at->path, form, allowed)) return form;
    if (type.bits == 64) return form_wild();
    if ((span.most - span.least) >> type.bits >= MOST_WRAPS) return blur(at, allowed, form, form);
    struct division division = divide(at, form_plus(form, -allowed.least), (int64_t)1 << type.bits);
    return form_plus(division.remainder, allowed.least);
}

struct form integer_if_fits(const struct reckoning *at, struct form form, struct integer_type type,
                            struct integer_type narrow) {
    form = integer_exact(at, form, type);
    return at->ignores_wrap || bounds_within(at->work, *at->path, form, span_of_type(narrow)) ? form : form_wild();
}

static struct form fold_division(enum step_op op, struct integer_type type, int64_t a, int64_t b) {
    if (!b || (type.is_signed && b == -1)) return form_wild();
    if (type.is_signed) return form_constant(op == STEP_DIVIDE ? a / b : a % b);
    return form_constant((int64_t)(op == STEP_DIVIDE ? (uint64_t)a / (uint64_t)b : (uint64_t)a % (uint64_t)b));
}

static struct form fold(enum step_op op, struct integer_type type, int64_t a, int64_t b) {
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
    return form_constant(integer_wrap(result, type));
}

static struct form multiply(const struct reckoning *at, struct integer_type type, struct form a, struct form b) {
    struct integer_type nearest_zero = {type.bits, true};
    if (form_is_constant(a)) return form_times(at->work, b, integer_wrap((uint64_t)a.constant, nearest_zero));
    if (form_is_constant(b)) return form_times(at->work, a, integer_wrap((uint64_t)b.constant, nearest_zero));
    if (form_is_wild(a) || form_is_wild(b)) return form_wild();
    struct span x = bounds_of(at->work, *at->path, a), y = bounds_of(at->work, *at->path, b);
    struct span span = {INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        int64_t product;
        if (__builtin_mul_overflow(corner & 1 ? x.most : x.least, corner & 2 ? y.most : y.least, &product))
            return form_wild();
        span = (struct span){lesser(span.least, product), greater(span.most, product)};
    }
    return blur(at, span, a, b);
}

static struct form quotient_or_remainder(const struct reckoning *at, enum step_op op, struct integer_type type,
                                         struct form a, struct form b) {
    struct span divisor = bounds_of(at->work, *at->path, b);
    if (divisor.least <= 0) return form_wild();
    bool may_be_negative = type.is_signed && bound_below(at->work, *at->path, a, 0) < 0;
    if (form_is_constant(b) && !may_be_negative && !form_is_wild(a)) {
        struct division division = divide(at, a, b.constant);
        return op == STEP_DIVIDE ? division.quotient : division.remainder;
    }
    if (op == STEP_REMAINDER)
        return blur(at, (struct span){may_be_negative ? 1 - divisor.most : 0, divisor.most - 1}, a, b);
    struct span span = bounds_of(at->work, *at->path, a);
    span = (struct span){lesser(span.least / divisor.least, 0), greater(span.most / divisor.least, 0)};
    return form_is_wild(a) ? a : blur(at, span, a, b);
}

static struct form shift(const struct reckoning *at, enum step_op op, struct integer_type type, struct form a,
                         struct form count) {
    if (form_is_constant(count)) {
        int places = (int)(count.constant & (type.bits - 1));
        if (places > 62) return form_wild();
        if (op == STEP_SHIFT_LEFT) return form_times(at->work, a, (int64_t)1 << places);
        a = integer_exact(at, a, type);
        if (!form_is_wild(a) || type.is_signed || !places) return divide(at, a, (int64_t)1 << places).quotient;
        return blur(at, (struct span){0, (int64_t)(UINT64_MAX >> places)}, a, a);
    }
    a = integer_exact(at, a, type);
    if (op == STEP_SHIFT_LEFT || form_is_wild(a)) return blur(at, span_of_type(type), a, count);
    struct span span = bounds_of(at->work, *at->path, a);
    return blur(at, (struct span){lesser(span.least, 0), greater(span.most, 0)}, a, count);
}

/* The least number of the shape 2^n - 1 that is not below `value`, which is not negative. */
static int64_t filled(int64_t value) { return value ? (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)value)) : 0; }

/* Each run of ones in the mask is the difference of two remainders. */
static struct form masked(const struct reckoning *at, struct form form, int64_t mask) {
    struct span span = form_span(form);
    if (span.least >= 0) mask &= filled(span.most);
    uint64_t edges = (uint64_t)mask ^ (uint64_t)mask << 1;
    if (form_is_wild(form) || __builtin_popcountll(edges) > MOST_MASK_EDGES || edges > FORM_LIMIT)
        return mask < 0 ? form_wild() : blur(at, (struct span){0, mask}, form, form);
    struct form result = mask < 0 ? form : form_constant(0);
    for (edges &= ~(uint64_t)1; edges; edges &= edges - 1) {
        int64_t bit = (int64_t)(edges & -edges);
        result = form_add(at->work, result, mask & bit ? -1 : 1, divide(at, form, bit).remainder);
    }
    return result;
}

/* Whether `low` lies wholly below the lowest bit that `high` can have. */
static bool lies_below(const struct reckoning *at, struct form low, struct form high) {
    if (form_is_wild(high)) return false;
    uint64_t bits = (uint64_t)high.constant | (uint64_t)form_stride(high);
    return bounds_within(at->work, *at->path, low, (struct span){0, (int64_t)((bits & -bits) - 1)});
}

static struct form bitwise(const struct reckoning *at, enum step_op op, struct integer_type type, struct form a,
                           struct form b) {
    if (form_is_constant(a)) return bitwise(at, op, type, b, a);
    a = integer_exact(at, a, type);
    if (form_is_constant(a) && form_is_constant(b)) return fold(op, type, a.constant, b.constant);
    int64_t overlaps = op == STEP_XOR ? -2 : -1;
    if (form_is_constant(b)) {
        struct form both = masked(at, a, integer_wrap((uint64_t)b.constant, (struct integer_type){type.bits, true}));
        if (op == STEP_AND) return both;
        if (both.count != 1 || both.terms[0].symbol->role != ROLE_UNKNOWN)
            return form_add(at->work, form_add(at->work, a, 1, b), overlaps, both);
    }
    b = integer_exact(at, b, type);
    if (op != STEP_AND && (lies_below(at, a, b) || lies_below(at, b, a))) return form_add(at->work, a, 1, b);
    struct span x = bounds_of(at->work, *at->path, a), y = bounds_of(at->work, *at->path, b);
    if (op == STEP_AND && (x.least >= 0 || y.least >= 0))
        return blur(at, (struct span){0, lesser(x.least < 0 ? y.most : x.most, y.least < 0 ? x.most : y.most)}, a, b);
    if (x.least < 0 || y.least < 0) return form_wild();
    return blur(at, (struct span){0, filled(greater(greater(x.most, y.most), 0))}, a, b);
}

static void note_not_negative(const struct reckoning *at, struct form form) {
    if (form_span(form).least < 0 && !form_is_wild(form))
        *at->path = path_extend(at->work, *at->path, (struct path){.kind = FACT_KNOWN, .form = form});
}

static struct form extreme(const struct reckoning *at, enum step_op op, struct integer_type type, struct form a,
                           struct form b) {
    struct work *work = at->work;
    /* A wild ulong may be above the most that a span can say. */
    if (op == STEP_MAX && (form_is_wild(a) || form_is_wild(b))) return form_wild();
    struct form excess = form_add(work, a, -1, b);
    if (bound_below(work, *at->path, excess, 0) >= 0) return op == STEP_MIN ? b : a;
    if (bound_above(work, *at->path, excess, 0) <= 0) return op == STEP_MIN ? a : b;
    struct span x = bounds_of(work, *at->path, a), y = bounds_of(work, *at->path, b);
    struct span span = op == STEP_MIN ? (struct span){lesser(x.least, y.least), lesser(x.most, y.most)}
                                      : (struct span){greater(x.least, y.least), greater(x.most, y.most)};
    if (!type.is_signed) span.least = greater(span.least, 0);
    struct form result = form_fresh(work, span, ROLE_UNKNOWN, form_varies(a) || form_varies(b));
    note_not_negative(at, op == STEP_MIN ? form_add(work, a, -1, result) : form_add(work, result, -1, a));
    note_not_negative(at, op == STEP_MIN ? form_add(work, b, -1, result) : form_add(work, result, -1, b));
    return result;
}

struct form integer_apply(const struct reckoning *at, enum step_op op, struct integer_type type, struct form a,
                          struct form b) {
    if (form_is_constant(a) && form_is_constant(b)) return fold(op, type, a.constant, b.constant);
    switch (op) {
    case STEP_ADD: return form_add(at->work, a, 1, b);
    case STEP_SUBTRACT: return form_add(at->work, a, -1, b);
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
    if (form_is_constant(a) && form_is_constant(b)) return fold(op, type, a.constant, b.constant);
    return op == STEP_MIN || op == STEP_MAX ? extreme(at, op, type, a, b) : quotient_or_remainder(at, op, type, a, b);
}
