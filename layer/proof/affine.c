#include "layer/proof/affine.h"

#include <string.h>

int64_t common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return magnitude(a);
}

static bool is_tame(int64_t value) { return value >= -AFFINE_LIMIT && value <= AFFINE_LIMIT; }

static bool stays_tame(int64_t constant, const struct term *terms, int count) {
    if (count > MOST_TERMS || !is_tame(constant)) return false;
    int64_t reach = magnitude(constant);
    for (int i = 0; i < count && is_tame(reach); i++) {
        int64_t product;
        if (__builtin_mul_overflow(terms[i].factor, terms[i].symbol->most, &product) || !is_tame(product)) return false;
        reach += magnitude(product);
    }
    return is_tame(reach);
}

struct affine affine_from(struct work *work, int64_t constant, const struct term *terms, int count) {
    if (!count) return affine_constant(constant);
    if (!stays_tame(constant, terms, count)) return affine_top();
    size_t size = (size_t)count * sizeof *terms;
    work_spend(work, count);
    return (struct affine){constant, memcpy(work_take(work, size), terms, size), count};
}

struct affine affine_fresh(struct work *work, struct span span, enum role role, bool varies) {
    if (span.least >= span.most) return affine_constant(span.least);
    if (!is_tame(span.least) || !is_tame(span.most)) return affine_top();
    struct symbol *symbol = work_take(work, sizeof *symbol);
    *symbol = (struct symbol){
        .id = ++work->symbol_count, .role = role, .most = span.most - span.least, .varies = varies, .root = symbol};
    return affine_from(work, span.least, &(struct term){symbol, 1}, 1);
}

static struct symbol *digit_of(struct work *work, const struct symbol *whole, int64_t most) {
    struct symbol *digit = work_take(work, sizeof *digit);
    *digit = *whole;
    digit->id = ++work->symbol_count;
    digit->most = most;
    return digit;
}

void symbol_split(struct work *work, struct symbol *symbol, int64_t radix) {
    struct symbol *low = digit_of(work, symbol, radix - 1), *high = digit_of(work, symbol, symbol->most / radix);
    symbol->low = low;
    symbol->high = high;
}

/* Keeps the terms in order and distinct. False if there is no room. */
static bool insert(struct term *terms, int *count, struct symbol *symbol, int64_t factor) {
    if (symbol->low)
        return insert(terms, count, symbol->low, factor) &&
               insert(terms, count, symbol->high, factor * (symbol->low->most + 1));
    if (*count == MOST_TERMS) return false;
    int at = (*count)++;
    for (; at > 0 && terms[at - 1].symbol->id > symbol->id; at--) terms[at] = terms[at - 1];
    terms[at] = (struct term){symbol, factor};
    return true;
}

struct affine affine_current(struct work *work, struct affine affine) {
    bool is_stale = false;
    for (int i = 0; i < affine.count; i++) is_stale |= affine.terms[i].symbol->low != NULL;
    if (!is_stale) return affine;
    struct term terms[MOST_TERMS];
    int count = 0;
    for (int i = 0; i < affine.count; i++)
        if (!insert(terms, &count, affine.terms[i].symbol, affine.terms[i].factor)) work_abandon(work);
    return affine_from(work, affine.constant, terms, count);
}

struct affine affine_plus(struct affine affine, int64_t constant) {
    if (affine_is_top(affine) || __builtin_add_overflow(affine.constant, constant, &affine.constant))
        return affine_top();
    return !affine.count || stays_tame(affine.constant, affine.terms, affine.count) ? affine : affine_top();
}

struct affine affine_add(struct work *work, struct affine a, int64_t factor, struct affine b) {
    int64_t constant;
    if (!factor) return a;
    if (affine_is_top(a) || affine_is_top(b) || __builtin_mul_overflow(factor, b.constant, &constant))
        return affine_top();
    if (!b.count) return affine_plus(a, constant);
    if (__builtin_add_overflow(a.constant, constant, &constant)) return affine_top();
    a = affine_current(work, a);
    b = affine_current(work, b);
    struct term terms[2 * MOST_TERMS];
    int count = 0, i = 0;
    for (int j = 0; j < b.count; j++) {
        struct term term = b.terms[j];
        if (__builtin_mul_overflow(term.factor, factor, &term.factor) || !is_tame(term.factor)) return affine_top();
        while (i < a.count && a.terms[i].symbol->id < term.symbol->id) terms[count++] = a.terms[i++];
        if (i < a.count && a.terms[i].symbol == term.symbol) term.factor += a.terms[i++].factor;
        if (term.factor) terms[count++] = term;
    }
    while (i < a.count) terms[count++] = a.terms[i++];
    return affine_from(work, constant, terms, count);
}

struct affine affine_times(struct work *work, struct affine affine, int64_t factor) {
    return factor == 1 ? affine : affine_add(work, affine_constant(0), factor, affine);
}

struct span affine_span(struct affine affine) {
    if (affine_is_top(affine)) return (struct span){INT64_MIN, INT64_MAX};
    struct span span = {affine.constant, affine.constant};
    for (int i = 0; i < affine.count; i++) {
        int64_t extreme = affine.terms[i].factor * affine.terms[i].symbol->most;
        if (extreme < 0) span.least += extreme;
        else span.most += extreme;
    }
    return span;
}

bool affine_varies(struct affine affine) {
    for (int i = 0; i < affine.count; i++)
        if (affine.terms[i].symbol->varies) return true;
    return affine_is_top(affine);
}

bool affine_has_same_terms(struct affine a, struct affine b) {
    if (a.count != b.count || affine_is_top(a)) return false;
    return !a.count || a.terms == b.terms || !memcmp(a.terms, b.terms, (size_t)a.count * sizeof *a.terms);
}

int64_t affine_factor_of(struct affine affine, const struct symbol *symbol) {
    for (int i = 0; i < affine.count; i++)
        if (affine.terms[i].symbol == symbol) return affine.terms[i].factor;
    return 0;
}

int64_t affine_stride(struct affine affine) {
    int64_t stride = 0;
    for (int i = 0; i < affine.count && stride != 1; i++) stride = common_divisor(affine.terms[i].factor, stride);
    return stride;
}
