/* The bounds of affine expressions on paths, against the least and greatest values at the points that take the path. */
#include "layer/proof/bounds.h"
#include "tests/arithmetic/grid.h"
#include "tests/support/check.h"

static const int counts[AXES] = {6, 3, 4, 2};

static struct work work;
static struct grid grid;

struct tally {
    int narrowed; /* the path makes a bound better than the symbols' own ranges do */
    int tight;    /* and it was found */
};

static struct span true_span(const struct region *region, struct linear linear) {
    struct span span = {INT64_MAX, INT64_MIN};
    for (int i = 0; i < grid.point_count; i++) {
        int64_t value = (int64_t)linear_value(linear, grid.points[i]);
        if (region->holds[i]) span = (struct span){lesser(span.least, value), greater(span.most, value)};
    }
    return span;
}

static void try_any_path(void *data) {
    struct tally *tally = data;
    struct region region;
    grid_start(&grid, &work, counts);
    region_draw(&region, &grid, 4);
    struct linear linear = linear_draw(draw(-9, 9), 5);
    struct affine affine = linear_form(&grid, linear);
    if (!draw(0, 3)) symbol_split(&work, grid.axes[0].terms[0].symbol, draw(2, 3));

    struct span truth = true_span(&region, linear), found = bounds_of(&work, region.path, affine);
    EXPECT(found.least <= truth.least && found.most >= truth.most);
    EXPECT(bound_above(&work, region.path, affine, truth.most + draw(-2, 2)) >= truth.most);
    EXPECT(bound_below(&work, region.path, affine, truth.least + draw(-2, 2)) <= truth.least);
    EXPECT(bounds_within(&work, region.path, affine, found));
    EXPECT(!bounds_within(&work, region.path, affine, (struct span){truth.least + 1, INT64_MAX}));
    EXPECT(!bounds_within(&work, region.path, affine, (struct span){-INT64_MAX, truth.most - 1}));
    if (truth.most == affine_span(affine).most) return;
    tally->narrowed++;
    tally->tight += found.most == truth.most;
}

/* What kernels rely on: behind `if (i < n)`, a multiple of i is bounded by that multiple of n - 1. */
static void try_guard(void *unused) {
    (void)unused;
    grid_start(&grid, &work, counts);
    struct affine id = affine_add(&work, grid.axes[0], counts[0], grid.axes[2]);
    int64_t limit = draw(1, (int64_t)counts[0] * counts[2] - 1), size = draw(1, 16);
    struct path *parts[2];
    path_part_by_sign(&work, path_start(&work), affine_plus(id, -limit), parts);
    EXPECT(bounds_of(&work, parts[0], affine_times(&work, id, size)).most == (limit - 1) * size);
    EXPECT(bounds_of(&work, parts[1], affine_times(&work, id, size)).least == limit * size);
    EXPECT(!bounds_within(&work, parts[0], affine_top(), (struct span){INT64_MIN, INT64_MAX}));
}

int main(void) {
    struct tally tally = {0};
    run_trials("any path", 10000, &work, try_any_path, &tally);
    run_trials("a guard", 500, &work, try_guard, NULL);
    printf("%d of %d bounds that a path narrows are the tightest\n", tally.tight, tally.narrowed);
    CHECK(tally.tight > tally.narrowed / 3);
    return 0;
}
