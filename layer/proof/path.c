#include "layer/proof/path.h"

#include "layer/proof/bounds.h"

enum { MOST_REPEATED = 32 };

struct path *path_start(struct work *work) {
    struct path *path = work_take(work, sizeof *path);
    *path = (struct path){.kind = FACT_KNOWN};
    return path;
}

struct path *path_extend(struct work *work, struct path *path, struct path fact) {
    fact.before = path;
    fact.depth = path->depth + 1;
    fact.last_varying = fact.varies ? fact.depth : path->last_varying;
    fact.last_gap = fact.kind == FACT_GAP ? fact.depth : path->last_gap;
    fact.last_narrowing = fact.kind == FACT_GAP || fact.kind == FACT_CONDITION ? fact.depth : path->last_narrowing;
    fact.affine = affine_current(work, fact.affine);
    for (int i = 0; i < fact.affine.count; i++) fact.affine.terms[i].symbol->is_constrained = true;
    struct path *longer = work_take(work, sizeof *longer);
    *longer = fact;
    return longer;
}

struct path *path_with_gap(struct work *work, struct path *path, bool varies) {
    return path_extend(work, path, (struct path){.kind = FACT_GAP, .varies = varies});
}

struct path *path_repeat(struct work *work, struct path *path, const struct path *base, const struct path *end) {
    if (end->depth - base->depth > MOST_REPEATED) return path_with_gap(work, path, path_varies_since(end, base));
    return end == base ? path : path_extend(work, path_repeat(work, path, base, end->before), *end);
}

/* An expression with the same sign, in lowest terms. It leaves out the terms that vary within a group if they cannot
 * tip it: a limit on the global id that falls between two groups is a limit on the group. */
static struct affine simplest_with_sign(struct work *work, struct affine affine) {
    struct term terms[MOST_TERMS];
    int count = 0;
    int64_t stride = 0;
    struct span rest = {affine.constant, affine.constant};
    for (int i = 0; i < affine.count; i++) {
        struct term term = affine.terms[i];
        if (!term.symbol->varies) stride = common_divisor(term.factor, stride);
        else if (term.factor < 0) rest.least += term.factor * term.symbol->most;
        else rest.most += term.factor * term.symbol->most;
    }
    bool is_uniform = stride && floor_divide(rest.least, stride) == floor_divide(rest.most, stride);
    if (!is_uniform) stride = affine_stride(affine);
    if (stride <= 1) return affine;
    for (int i = 0; i < affine.count; i++)
        if (!is_uniform || !affine.terms[i].symbol->varies)
            terms[count++] = (struct term){affine.terms[i].symbol, affine.terms[i].factor / stride};
    return affine_from(work, floor_divide(affine.constant, stride), terms, count);
}

static struct path *with_condition(struct work *work, struct path *path, struct affine affine, bool is_equality) {
    if (affine_is_top(affine)) return path_with_gap(work, path, true);
    if (!is_equality) affine = simplest_with_sign(work, affine_current(work, affine));
    struct path fact = {
        .kind = FACT_CONDITION, .affine = affine, .is_equality = is_equality, .varies = affine_varies(affine)};
    return path_extend(work, path, fact);
}

static struct affine opposite(struct work *work, struct affine affine) {
    return affine_add(work, affine_constant(-1), -1, affine);
}

void path_part_by_sign(struct work *work, struct path *path, struct affine affine, struct path *parts[2]) {
    parts[0] = parts[1] = NULL;
    struct span span = affine_span(affine);
    if (span.least >= 0 || span.most < 0) parts[span.least >= 0] = path;
    else if (bound_below(work, path, affine, 0) >= 0) parts[1] = path;
    else if (bound_above(work, path, affine, -1) < 0) parts[0] = path;
    else {
        parts[0] = with_condition(work, path, opposite(work, affine), false);
        parts[1] = with_condition(work, path, affine, false);
    }
}

void path_part_by_zero(struct work *work, struct path *path, struct affine affine, struct path *parts[2]) {
    struct span span = bounds_of(work, path, affine);
    parts[0] = parts[1] = NULL;
    if (span.least > 0 || span.most < 0 || (affine.count > 0 && affine.constant % affine_stride(affine)))
        parts[0] = path;
    else if (span.least == span.most) parts[1] = path;
    else if (!span.least || !span.most) {
        struct affine at_most_zero = span.most ? affine_times(work, affine, -1) : affine;
        parts[0] = with_condition(work, path, opposite(work, at_most_zero), false);
        parts[1] = with_condition(work, path, at_most_zero, false);
    } else {
        parts[0] = path_with_gap(work, path, affine_varies(affine));
        parts[1] = with_condition(work, path, affine, true);
    }
}

struct path *path_common(struct path *a, struct path *b) {
    while (a != b) {
        if (a->depth > b->depth) a = a->before;
        else b = b->before;
    }
    return a;
}

bool path_passes(const struct path *path, const struct path *ancestor) {
    while (path->depth > ancestor->depth) path = path->before;
    return path == ancestor;
}
