#include "layer/proof/form.h"

#include <string.h>

int64_t common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return magnitude(a);
}

static bool is_tame(int64_t value) { return value >= -FORM_LIMIT && value <= FORM_LIMIT; }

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

struct form form_from(struct work *work, int64_t constant, const struct term *terms, int count) {
    if (!count) return form_constant(constant);
    if (!stays_tame(constant, terms, count)) return form_wild();
    size_t size = (size_t)count * sizeof *terms;
    work_spend(work, count);
    return (struct form){constant, memcpy(work_take(work, size), terms, size), count};
}

struct form form_fresh(struct work *work, struct span span, enum role role, bool varies) {
    if (span.least >= span.most) return form_constant(span.least);
    if (!is_tame(span.least) || !is_tame(span.most)) return form_wild();
    struct symbol *symbol = work_take(work, sizeof *symbol);
    *symbol = (struct symbol){
        .id = ++work->symbol_count, .role = role, .most = span.most - span.least, .varies = varies, .root = symbol};
    return form_from(work, span.least, &(struct term){symbol, 1}, 1);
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

struct form form_current(struct work *work, struct form form) {
    bool is_stale = false;
    for (int i = 0; i < form.count; i++) is_stale |= form.terms[i].symbol->low != NULL;
    if (!is_stale) return form;
    struct term terms[MOST_TERMS];
    int count = 0;
    for (int i = 0; i < form.count; i++)
        if (!insert(terms, &count, form.terms[i].symbol, form.terms[i].factor)) work_abandon(work);
    return form_from(work, form.constant, terms, count);
}

struct form form_plus(struct form form, int64_t constant) {
    if (form_is_wild(form) || __builtin_add_overflow(form.constant, constant, &form.constant)) return form_wild();
    return !form.count || stays_tame(form.constant, form.terms, form.count) ? form : form_wild();
}

struct form form_add(struct work *work, struct form a, int64_t factor, struct form b) {
    int64_t constant;
    if (!factor) return a;
    if (form_is_wild(a) || form_is_wild(b) || __builtin_mul_overflow(factor, b.constant, &constant)) return form_wild();
    if (!b.count) return form_plus(a, constant);
    if (__builtin_add_overflow(a.constant, constant, &constant)) return form_wild();
    a = form_current(work, a);
    b = form_current(work, b);
    struct term terms[2 * MOST_TERMS];
    int count = 0, i = 0;
    for (int j = 0; j < b.count; j++) {
        struct term term = b.terms[j];
        if (__builtin_mul_overflow(term.factor, factor, &term.factor) || !is_tame(term.factor)) return form_wild();
        while (i < a.count && a.terms[i].symbol->id < term.symbol->id) terms[count++] = a.terms[i++];
        if (i < a.count && a.terms[i].symbol == term.symbol) term.factor += a.terms[i++].factor;
        if (term.factor) terms[count++] = term;
    }
    while (i < a.count) terms[count++] = a.terms[i++];
    return form_from(work, constant, terms, count);
}

struct form form_times(struct work *work, struct form form, int64_t factor) {
    return factor == 1 ? form : form_add(work, form_constant(0), factor, form);
}

struct span form_span(struct form form) {
    if (form_is_wild(form)) return (struct span){INT64_MIN, INT64_MAX};
    struct span span = {form.constant, form.constant};
    for (int i = 0; i < form.count; i++) {
        int64_t extreme = form.terms[i].factor * form.terms[i].symbol->most;
        if (extreme < 0) span.least += extreme;
        else span.most += extreme;
    }
    return span;
}

bool form_varies(struct form form) {
    for (int i = 0; i < form.count; i++)
        if (form.terms[i].symbol->varies) return true;
    return form_is_wild(form);
}

bool form_has_same_terms(struct form a, struct form b) {
    if (a.count != b.count || form_is_wild(a)) return false;
    return !a.count || a.terms == b.terms || !memcmp(a.terms, b.terms, (size_t)a.count * sizeof *a.terms);
}

int64_t form_factor_of(struct form form, const struct symbol *symbol) {
    for (int i = 0; i < form.count; i++)
        if (form.terms[i].symbol == symbol) return form.terms[i].factor;
    return 0;
}

int64_t form_stride(struct form form) {
    int64_t stride = 0;
    for (int i = 0; i < form.count && stride != 1; i++) stride = common_divisor(form.terms[i].factor, stride);
    return stride;
}
