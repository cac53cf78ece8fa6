/* Adding a multiple of a fact to an expression can only raise it, so the sum's greatest value bounds the expression
 * too. The search is greedy: it keeps adding whichever fact lowers that bound most. */
#include "layer/proof/bounds.h"

enum { MOST_FACTS = 32, MOST_ADDITIONS = 10 };

struct search {
    struct work *work;
    const struct path *facts[MOST_FACTS];
    int count;
    int64_t goal;
};

/* The expression in question is at most `affine` / `scale`. */
struct majorant {
    struct affine affine;
    int64_t scale;
};

/* By how much the greatest value of `affine` changes if `multiple` * `fact` is added. It only guides the search. */
static double change_by(struct affine affine, double multiple, struct affine fact) {
    double change = multiple * (double)fact.constant;
    for (int i = 0, j = 0; j < fact.count; j++) {
        const struct symbol *symbol = fact.terms[j].symbol;
        while (i < affine.count && affine.terms[i].symbol->id < symbol->id) i++;
        double before = i < affine.count && affine.terms[i].symbol == symbol ? (double)affine.terms[i].factor : 0;
        double after = before + multiple * (double)fact.terms[j].factor;
        change += ((after > 0 ? after : 0) - (before > 0 ? before : 0)) * (double)symbol->most;
    }
    return change;
}

/* Adds the multiple of `fact` that cancels `pivot`, which is one of its terms. The result may be top. */
static struct majorant cancel(struct work *work, struct majorant from, struct affine fact, struct term pivot) {
    int64_t own = affine_factor_of(from.affine, pivot.symbol), divisor = common_divisor(own, pivot.factor);
    int64_t scale = magnitude(pivot.factor) / divisor, multiple = (pivot.factor < 0 ? own : -own) / divisor;
    struct majorant sum = {affine_add(work, affine_times(work, from.affine, scale), multiple, fact), 1};
    if (__builtin_mul_overflow(from.scale, scale, &sum.scale)) sum.affine = affine_top();
    return sum;
}

static bool improve(const struct search *search, struct majorant *majorant) {
    const struct path *best = NULL;
    const struct term *pivot = NULL;
    double best_change = -1e-6;
    for (int i = 0; i < search->count; i++) {
        const struct path *fact = search->facts[i];
        work_spend(search->work, 2L * fact->affine.count);
        for (const struct term *term = fact->affine.terms; term < fact->affine.terms + fact->affine.count; term++) {
            int64_t own = affine_factor_of(majorant->affine, term->symbol);
            if (!own || (!fact->is_equality && (own < 0) == (term->factor < 0))) continue;
            double change = change_by(majorant->affine, -(double)own / (double)term->factor, fact->affine);
            if (change >= best_change) continue;
            best_change = change;
            best = fact;
            pivot = term;
        }
    }
    if (best) *majorant = cancel(search->work, *majorant, best->affine, *pivot);
    return best != NULL;
}

static int64_t descend(const struct search *search, struct majorant majorant) {
    int64_t bound = INT64_MAX;
    for (int i = 0; i < MOST_ADDITIONS && !affine_is_top(majorant.affine); i++) {
        bound = lesser(bound, floor_divide(affine_span(majorant.affine).most, majorant.scale));
        if (bound <= search->goal || !improve(search, &majorant)) break;
    }
    return bound;
}

/* An equality may help only by leading to other facts, which a greedy search would not see. */
static int64_t descend_through(const struct search *search, struct affine affine, struct affine equality) {
    const struct term *pivot = NULL;
    for (const struct term *term = equality.terms; term < equality.terms + equality.count; term++)
        if (affine_factor_of(affine, term->symbol) && (!pivot || magnitude(term->factor) > magnitude(pivot->factor)))
            pivot = term;
    return pivot ? descend(search, cancel(search->work, (struct majorant){affine, 1}, equality, *pivot)) : INT64_MAX;
}

static bool is_constrained(struct affine affine) {
    for (int i = 0; i < affine.count; i++)
        if (affine.terms[i].symbol->is_constrained) return true;
    return false;
}

int64_t bound_above(struct work *work, struct path *path, struct affine affine, int64_t goal) {
    int64_t bound = affine_span(affine).most;
    if (bound <= goal) return bound;
    affine = affine_current(work, affine);
    if (!is_constrained(affine)) return bound;

    struct search search;
    search.work = work;
    search.goal = goal;
    search.count = 0;
    for (; path && search.count < MOST_FACTS; path = path->before) {
        work_spend(work, 1);
        path->affine = affine_current(work, path->affine);
        if (path->affine.count > 0) search.facts[search.count++] = path;
    }
    bound = descend(&search, (struct majorant){affine, 1});
    for (int i = 0; i < search.count && bound > goal; i++)
        if (search.facts[i]->is_equality)
            bound = lesser(bound, descend_through(&search, affine, search.facts[i]->affine));
    /* On a path that nothing takes, any bound holds. */
    bound = greater(bound, -AFFINE_LIMIT);
    int64_t stride = affine_stride(affine);
    return affine.constant + floor_divide(bound - affine.constant, stride) * stride;
}

int64_t bound_below(struct work *work, struct path *path, struct affine affine, int64_t goal) {
    int64_t bound = affine_span(affine).least;
    if (bound >= goal) return bound;
    affine = affine_current(work, affine);
    if (!is_constrained(affine)) return bound;
    return -bound_above(work, path, affine_times(work, affine, -1), -goal);
}

struct span bounds_of(struct work *work, struct path *path, struct affine affine) {
    return (struct span){bound_below(work, path, affine, INT64_MAX), bound_above(work, path, affine, INT64_MIN)};
}

bool bounds_within(struct work *work, struct path *path, struct affine affine, struct span span) {
    return !affine_is_top(affine) && bound_below(work, path, affine, span.least) >= span.least &&
           bound_above(work, path, affine, span.most) <= span.most;
}
