/* Adding a multiple of a fact to a form can only raise it, so the sum's greatest value bounds the form too. The search
 * is greedy: it keeps adding whichever fact lowers that bound most. */
#include "layer/proof/bounds.h"

enum { MOST_FACTS = 32, MOST_ADDITIONS = 10 };

struct search {
    struct work *work;
    const struct path *facts[MOST_FACTS];
    int count;
    int64_t goal;
};

/* The form in question is at most `form` / `scale`. */
struct majorant {
    struct form form;
    int64_t scale;
};

/* By how much the greatest value of `form` changes if `multiple` * `fact` is added. It only guides the search. */
static double change_by(struct form form, double multiple, struct form fact) {
    double change = multiple * (double)fact.constant;
    for (int i = 0, j = 0; j < fact.count; j++) {
        const struct symbol *symbol = fact.terms[j].symbol;
        while (i < form.count && form.terms[i].symbol->id < symbol->id) i++;
        double before = i < form.count && form.terms[i].symbol == symbol ? (double)form.terms[i].factor : 0;
        double after = before + multiple * (double)fact.terms[j].factor;
        change += ((after > 0 ? after : 0) - (before > 0 ? before : 0)) * (double)symbol->most;
    }
    return change;
}

/* Adds the multiple of `fact` that cancels `pivot`, which is one of its terms. The result may be wild. */
static struct majorant cancel(struct work *work, struct majorant from, struct form fact, struct term pivot) {
    int64_t own = form_factor_of(from.form, pivot.symbol), divisor = common_divisor(own, pivot.factor);
    int64_t scale = magnitude(pivot.factor) / divisor, multiple = (pivot.factor < 0 ? own : -own) / divisor;
    struct majorant sum = {form_add(work, form_times(work, from.form, scale), multiple, fact), 1};
    if (__builtin_mul_overflow(from.scale, scale, &sum.scale)) sum.form = form_wild();
    return sum;
}

static bool improve(const struct search *search, struct majorant *majorant) {
    const struct path *best = NULL;
    const struct term *pivot = NULL;
    double best_change = -1e-6;
    for (int i = 0; i < search->count; i++) {
        const struct path *fact = search->facts[i];
        work_spend(search->work, 2L * fact->form.count);
        for (const struct term *term = fact->form.terms; term < fact->form.terms + fact->form.count; term++) {
            int64_t own = form_factor_of(majorant->form, term->symbol);
            if (!own || (!fact->is_equality && (own < 0) == (term->factor < 0))) continue;
            double change = change_by(majorant->form, -(double)own / (double)term->factor, fact->form);
            if (change >= best_change) continue;
            best_change = change;
            best = fact;
            pivot = term;
        }
    }
    if (best) *majorant = cancel(search->work, *majorant, best->form, *pivot);
    return best != NULL;
}

static int64_t descend(const struct search *search, struct majorant majorant) {
    int64_t bound = INT64_MAX;
    for (int i = 0; i < MOST_ADDITIONS && !form_is_wild(majorant.form); i++) {
        bound = lesser(bound, floor_divide(form_span(majorant.form).most, majorant.scale));
        if (bound <= search->goal || !improve(search, &majorant)) break;
    }
    return bound;
}

/* An equality may help only by leading to other facts, which a greedy search would not see. */
static int64_t descend_through(const struct search *search, struct form form, struct form equality) {
    const struct term *pivot = NULL;
    for (const struct term *term = equality.terms; term < equality.terms + equality.count; term++)
        if (form_factor_of(form, term->symbol) && (!pivot || magnitude(term->factor) > magnitude(pivot->factor)))
            pivot = term;
    return pivot ? descend(search, cancel(search->work, (struct majorant){form, 1}, equality, *pivot)) : INT64_MAX;
}

static bool is_constrained(struct form form) {
    for (int i = 0; i < form.count; i++)
        if (form.terms[i].symbol->is_constrained) return true;
    return false;
}

int64_t bound_above(struct work *work, struct path *path, struct form form, int64_t goal) {
    int64_t bound = form_span(form).most;
    if (bound <= goal) return bound;
    form = form_current(work, form);
    if (!is_constrained(form)) return bound;

    struct search search;
    search.work = work;
    search.goal = goal;
    search.count = 0;
    for (; path && search.count < MOST_FACTS; path = path->before) {
        work_spend(work, 1);
        path->form = form_current(work, path->form);
        if (path->form.count > 0) search.facts[search.count++] = path;
    }
    bound = descend(&search, (struct majorant){form, 1});
    for (int i = 0; i < search.count && bound > goal; i++)
        if (search.facts[i]->is_equality) bound = lesser(bound, descend_through(&search, form, search.facts[i]->form));
    /* On a path that nothing takes, any bound holds. */
    bound = greater(bound, -FORM_LIMIT);
    int64_t stride = form_stride(form);
    return form.constant + floor_divide(bound - form.constant, stride) * stride;
}

int64_t bound_below(struct work *work, struct path *path, struct form form, int64_t goal) {
    int64_t bound = form_span(form).least;
    if (bound >= goal) return bound;
    form = form_current(work, form);
    if (!is_constrained(form)) return bound;
    return -bound_above(work, path, form_times(work, form, -1), -goal);
}

struct span bounds_of(struct work *work, struct path *path, struct form form) {
    return (struct span){bound_below(work, path, form, INT64_MAX), bound_above(work, path, form, INT64_MIN)};
}

bool bounds_within(struct work *work, struct path *path, struct form form, struct span span) {
    return !form_is_wild(form) && bound_below(work, path, form, span.least) >= span.least &&
           bound_above(work, path, form, span.most) <= span.most;
}
