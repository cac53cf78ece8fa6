#include "tests/arithmetic/grid.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *trial_name;
static int trial_number;
static uint64_t chance;
static int64_t values[MOST_SYMBOLS]; /* by id */

void expect(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: does not hold in trial %d of %s: %s\n", file, line, trial_number, trial_name, condition);
    exit(EXIT_FAILURE);
}

void run_trials(const char *name, int count, struct work *work, void (*trial)(void *data), void *data) {
    trial_name = name;
    for (trial_number = 0; trial_number < count; trial_number++) {
        chance = (uint64_t)trial_number * 0x9e3779b97f4a7c15U;
        memset(work, 0, sizeof *work);
        EXPECT(work_try(work, LONG_MAX, trial, data));
        work_free(work);
    }
}

int64_t draw(int64_t least, int64_t most) {
    chance = chance * 6364136223846793005U + 1442695040888963407U;
    return least + (int64_t)((chance >> 33) % (uint64_t)(most - least + 1));
}

void grid_start(struct grid *grid, struct work *work, const int counts[AXES]) {
    static const enum role roles[AXES] = {ROLE_LOCAL_ID, ROLE_LOCAL_ID, ROLE_GROUP_ID, ROLE_COUNTER};
    grid->work = work;
    grid->point_count = 1;
    for (int axis = 0; axis < AXES; axis++) {
        grid->axes[axis] = affine_fresh(work, (struct span){0, counts[axis] - 1}, roles[axis], axis < 2);
        grid->point_count *= counts[axis];
    }
    EXPECT(grid->point_count <= MOST_POINTS);
    for (int i = 0; i < grid->point_count; i++)
        for (int axis = 0, rest = i; axis < AXES; rest /= counts[axis++])
            grid->points[i].at[axis] = rest % counts[axis];
}

void grid_visit(const struct grid *grid, struct point point) {
    EXPECT(grid->work->symbol_count < MOST_SYMBOLS);
    memset(values, 0, ((size_t)grid->work->symbol_count + 1) * sizeof *values);
    for (int axis = 0; axis < AXES; axis++)
        if (grid->axes[axis].count) EXPECT(symbol_assign(grid->axes[axis].terms[0].symbol, point.at[axis]));
}

struct linear linear_draw(int64_t constant, int reach) {
    struct linear linear = {.constant = constant};
    for (int axis = 0; axis < AXES; axis++) linear.factors[axis] = draw(0, 2) ? draw(-reach, reach) : 0;
    return linear;
}

wide linear_value(struct linear linear, struct point point) {
    wide sum = linear.constant;
    for (int axis = 0; axis < AXES; axis++) sum += (wide)linear.factors[axis] * point.at[axis];
    return sum;
}

struct affine linear_form(const struct grid *grid, struct linear linear) {
    struct affine affine = affine_constant(linear.constant);
    for (int axis = 0; axis < AXES; axis++)
        affine = affine_add(grid->work, affine, linear.factors[axis], grid->axes[axis]);
    return affine;
}

/* Each point must be admitted by its own part and, but for a gap, by no other. */
static void check_parts(const struct region *region, const struct grid *grid, struct path *parts[2],
                        const bool *sides) {
    for (int i = 0; i < grid->point_count; i++) {
        if (!region->holds[i]) continue;
        grid_visit(grid, grid->points[i]);
        const struct path *other = parts[!sides[i]];
        EXPECT(path_admits(parts[sides[i]]));
        EXPECT(!path_admits(other) || other->last_gap);
    }
}

void region_draw(struct region *region, const struct grid *grid, int conditions) {
    region->path = path_start(grid->work);
    for (int i = 0; i < grid->point_count; i++) region->holds[i] = true;
    int kept = (int)draw(0, grid->point_count - 1);
    for (int left = (int)draw(0, conditions); left > 0; left--) {
        struct linear test = linear_draw(0, 4);
        test.constant = draw(-1, 1) - (int64_t)linear_value(test, grid->points[draw(0, grid->point_count - 1)]);
        bool is_equality = !draw(0, 3), sides[MOST_POINTS] = {false};
        for (int i = 0; i < grid->point_count; i++) {
            wide value = linear_value(test, grid->points[i]);
            sides[i] = is_equality ? value == 0 : value >= 0;
        }
        struct path *parts[2];
        (is_equality ? path_part_by_zero : path_part_by_sign)(grid->work, region->path, linear_form(grid, test), parts);
        check_parts(region, grid, parts, sides);
        region->path = parts[sides[kept]];
        for (int i = 0; i < grid->point_count; i++) region->holds[i] &= sides[i] == sides[kept];
    }
}

bool symbol_assign(const struct symbol *symbol, wide value) {
    if (value < 0 || value > symbol->most) return false;
    int64_t narrow = values[symbol->id] = (int64_t)value;
    return !symbol->low || (symbol_assign(symbol->low, narrow % (symbol->low->most + 1)) &&
                            symbol_assign(symbol->high, narrow / (symbol->low->most + 1)));
}

wide affine_value(struct affine affine) {
    wide sum = affine.constant;
    for (int i = 0; i < affine.count; i++) sum += (wide)affine.terms[i].factor * values[affine.terms[i].symbol->id];
    return sum;
}

bool path_admits(const struct path *path) {
    for (const struct path *fact = path; fact; fact = fact->before) {
        wide value = affine_value(fact->affine);
        if (value < 0 || (fact->is_equality && value)) return false;
    }
    return path != NULL;
}
