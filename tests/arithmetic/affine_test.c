/* Each operation on affine expressions against 128-bit arithmetic, at every point: it is right, or past the limit and
 * top. */
#include "tests/arithmetic/grid.h"
#include "tests/support/check.h"

static const int counts[AXES] = {6, 2, 4, 1};
static const int64_t small[] = {0, 1, -1, 2, 3, -4, 12, 1000};
static const int64_t large[] = {
    1,         -1,       1L << 31, -(1L << 32), AFFINE_LIMIT / 8, AFFINE_LIMIT - 3, AFFINE_LIMIT, -AFFINE_LIMIT,
    INT64_MAX, INT64_MIN};

static struct work work;
static struct grid grid;

/* `form` must be a + factor * b. */
static void check_sum(struct affine affine, struct linear a, int64_t factor, struct linear b) {
    wide least = 0, most = 0;
    for (int i = 0; i < grid.point_count; i++) {
        wide value = linear_value(a, grid.points[i]) + factor * linear_value(b, grid.points[i]);
        grid_visit(&grid, grid.points[i]);
        EXPECT(affine_value(affine) == value);
        if (!i || value < least) least = value;
        if (!i || value > most) most = value;
    }
    EXPECT(affine_span(affine).least == least && affine_span(affine).most == most);
    EXPECT(affine_is_constant(affine) == (least == most));
    EXPECT(affine_is_constant(affine) || (least >= -AFFINE_LIMIT && most <= AFFINE_LIMIT));
    for (int i = 1; i < affine.count; i++) EXPECT(affine.terms[i - 1].symbol->id < affine.terms[i].symbol->id);
}

static void try_small(void *unused) {
    (void)unused;
    grid_start(&grid, &work, counts);
    struct linear a = linear_draw(ANY_OF(small), 6), b = linear_draw(ANY_OF(small), 6), zero = {0};
    struct affine first = linear_form(&grid, a);
    if (draw(0, 1)) symbol_split(&work, grid.axes[0].terms[0].symbol, draw(2, 3));
    struct affine second = linear_form(&grid, b);
    int64_t factor = ANY_OF(small);
    check_sum(affine_add(&work, first, factor, second), a, factor, b);
    check_sum(affine_times(&work, first, factor), zero, factor, a);
    check_sum(affine_plus(first, factor), a, factor, (struct linear){.constant = 1});
    check_sum(affine_current(&work, first), a, 0, zero);
}

static void try_large(void *wild_count) {
    grid_start(&grid, &work, counts);
    struct linear a = linear_draw(ANY_OF(large), 2), b = linear_draw(draw(0, 1) ? ANY_OF(large) : 0, 2);
    int64_t factor = ANY_OF(large);
    struct affine sum = affine_add(&work, linear_form(&grid, a), factor, linear_form(&grid, b));
    if (!affine_is_top(sum)) check_sum(sum, a, factor, b);
    else EXPECT(affine_varies(sum) && affine_span(sum).least == INT64_MIN && affine_span(sum).most == INT64_MAX);
    *(int *)wild_count += affine_is_top(sum);
}

static void try_questions(void *unused) {
    (void)unused;
    grid_start(&grid, &work, counts);
    struct linear a = linear_draw(ANY_OF(small), 6), b = draw(0, 1) ? a : linear_draw(0, 6);
    struct affine affine = linear_form(&grid, a);
    bool is_same = true;
    int stride = 0;
    for (int axis = 0; axis < 3; axis++) {
        EXPECT(affine_factor_of(affine, grid.axes[axis].terms[0].symbol) == a.factors[axis]);
        is_same &= a.factors[axis] == b.factors[axis];
    }
    for (int each = 1; each <= 6 && !affine_is_constant(affine); each++)
        if (!(a.factors[0] % each || a.factors[1] % each || a.factors[2] % each)) stride = each;
    EXPECT(affine_stride(affine) == stride);
    EXPECT(affine_varies(affine) == (a.factors[0] || a.factors[1]));
    EXPECT(affine_has_same_terms(affine, affine_plus(linear_form(&grid, b), 5)) == is_same);
}

static void try_many_terms(void *unused) {
    (void)unused;
    struct affine sum = affine_constant(0);
    for (int count = 1; count <= MOST_TERMS + 1; count++) {
        sum = affine_add(&work, sum, 1, affine_fresh(&work, (struct span){0, 1}, ROLE_UNKNOWN, false));
        EXPECT(count > MOST_TERMS ? affine_is_top(sum) : affine_span(sum).most == count);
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
    run_trials("small affine expressions", TRIALS, &work, try_small, NULL);
    run_trials("questions", TRIALS, &work, try_questions, NULL);
    run_trials("many terms", 1, &work, try_many_terms, NULL);
    run_trials("large affine expressions", TRIALS, &work, try_large, &wild_count);
    CHECK(wild_count > TRIALS / 10 && wild_count < TRIALS - TRIALS / 10);
    return 0;
}
