/* Each operation on forms against 128-bit arithmetic, at every point: it is right, or past the limit and wild. */
#include "tests/arithmetic/grid.h"
#include "tests/support/check.h"

static const int counts[AXES] = {6, 2, 4, 1};
static const int64_t small[] = {0, 1, -1, 2, 3, -4, 12, 1000};
static const int64_t large[] = {1,          -1,          1L << 31,  -(1L << 32), FORM_LIMIT / 8, FORM_LIMIT - 3,
                                FORM_LIMIT, -FORM_LIMIT, INT64_MAX, INT64_MIN};

static struct work work;
static struct grid grid;

/* `form` must be a + factor * b. */
static void check_sum(struct form form, struct affine a, int64_t factor, struct affine b) {
    wide least = 0, most = 0;
    for (int i = 0; i < grid.point_count; i++) {
        wide value = affine_value(a, grid.points[i]) + factor * affine_value(b, grid.points[i]);
        grid_visit(&grid, grid.points[i]);
        EXPECT(form_value(form) == value);
        if (!i || value < least) least = value;
        if (!i || value > most) most = value;
    }
    EXPECT(form_span(form).least == least && form_span(form).most == most);
    EXPECT(form_is_constant(form) == (least == most));
    EXPECT(form_is_constant(form) || (least >= -FORM_LIMIT && most <= FORM_LIMIT));
    for (int i = 1; i < form.count; i++) EXPECT(form.terms[i - 1].symbol->id < form.terms[i].symbol->id);
}

static void try_small(void *unused) {
    (void)unused;
    grid_start(&grid, &work, counts);
    struct affine a = affine_draw(ANY_OF(small), 6), b = affine_draw(ANY_OF(small), 6), zero = {0};
    struct form first = affine_form(&grid, a);
    if (draw(0, 1)) symbol_split(&work, grid.axes[0].terms[0].symbol, draw(2, 3));
    struct form second = affine_form(&grid, b);
    int64_t factor = ANY_OF(small);
    check_sum(form_add(&work, first, factor, second), a, factor, b);
    check_sum(form_times(&work, first, factor), zero, factor, a);
    check_sum(form_plus(first, factor), a, factor, (struct affine){.constant = 1});
    check_sum(form_current(&work, first), a, 0, zero);
}

static void try_large(void *wild_count) {
    grid_start(&grid, &work, counts);
    struct affine a = affine_draw(ANY_OF(large), 2), b = affine_draw(draw(0, 1) ? ANY_OF(large) : 0, 2);
    int64_t factor = ANY_OF(large);
    struct form sum = form_add(&work, affine_form(&grid, a), factor, affine_form(&grid, b));
    if (!form_is_wild(sum)) check_sum(sum, a, factor, b);
    else EXPECT(form_varies(sum) && form_span(sum).least == INT64_MIN && form_span(sum).most == INT64_MAX);
    *(int *)wild_count += form_is_wild(sum);
}

static void try_questions(void *unused) {
    (void)unused;
    grid_start(&grid, &work, counts);
    struct affine a = affine_draw(ANY_OF(small), 6), b = draw(0, 1) ? a : affine_draw(0, 6);
    struct form form = affine_form(&grid, a);
    bool is_same = true;
    int stride = 0;
    for (int axis = 0; axis < 3; axis++) {
        EXPECT(form_factor_of(form, grid.axes[axis].terms[0].symbol) == a.factors[axis]);
        is_same &= a.factors[axis] == b.factors[axis];
    }
    for (int each = 1; each <= 6 && !form_is_constant(form); each++)
        if (!(a.factors[0] % each || a.factors[1] % each || a.factors[2] % each)) stride = each;
    EXPECT(form_stride(form) == stride);
    EXPECT(form_varies(form) == (a.factors[0] || a.factors[1]));
    EXPECT(form_has_same_terms(form, form_plus(affine_form(&grid, b), 5)) == is_same);
}

static void try_many_terms(void *unused) {
    (void)unused;
    struct form sum = form_constant(0);
    for (int count = 1; count <= MOST_TERMS + 1; count++) {
        sum = form_add(&work, sum, 1, form_fresh(&work, (struct span){0, 1}, ROLE_UNKNOWN, false));
        EXPECT(count > MOST_TERMS ? form_is_wild(sum) : form_span(sum).most == count);
    }
}

static void check_rounding(void) {
    for (int64_t a = -20; a <= 20; a++) {
        for (int64_t divisor = 1; divisor <= 7; divisor++) {
            int64_t down = floor_divide(a, divisor) * divisor, up = ceiling_divide(a, divisor) * divisor;
            CHECK(down <= a && a < down + divisor);
            CHECK(up >= a && a > up - divisor);
        }
    }
}

int main(void) {
    enum { TRIALS = 5000 };
    int wild_count = 0;
    check_rounding();
    run_trials("small forms", TRIALS, &work, try_small, NULL);
    run_trials("questions", TRIALS, &work, try_questions, NULL);
    run_trials("many terms", 1, &work, try_many_terms, NULL);
    run_trials("large forms", TRIALS, &work, try_large, &wild_count);
    CHECK(wild_count > TRIALS / 10 && wild_count < TRIALS - TRIALS / 10);
    return 0;
}
