/* What the tests of the prover's arithmetic share: a few symbols with so few values that all can be tried, and linear
 * expressions of them, which a test evaluates without the prover's help. */
#pragma once

#include "layer/proof/path.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define ANY_OF(array) ((array)[draw(0, COUNT(array) - 1)])
#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)

enum { AXES = 4, MOST_POINTS = 1024, MOST_SYMBOLS = 256 };

typedef __int128 wide;

struct point {
    int64_t at[AXES];
};

struct linear {
    int64_t constant, factors[AXES];
};

struct grid {
    struct work *work;
    struct affine axes[AXES];
    struct point points[MOST_POINTS];
    int point_count;
};

/* A condition on points, and the path of those that meet it. */
struct region {
    struct path *path;
    bool holds[MOST_POINTS];
};

/* Runs `trial` so many times, each with fresh memory and with its number as the seed of `draw`. */
void run_trials(const char *name, int count, struct work *work, void (*trial)(void *data), void *data);
/* Ends the test, and names the trial, unless the condition holds. */
void expect(bool holds, const char *condition, const char *file, int line);
int64_t draw(int64_t least, int64_t most);

/* Axis i has counts[i] values. The first two are local ids, the third is a group's id and the last a loop's counter. */
void grid_start(struct grid *grid, struct work *work, const int counts[AXES]);
/* Gives the axes' symbols the point's values, and takes every other symbol's away. */
void grid_visit(const struct grid *grid, struct point point);

/* With factors from -reach to reach, of which many are 0. */
struct linear linear_draw(int64_t constant, int reach);
wide linear_value(struct linear linear, struct point point);
struct affine linear_form(const struct grid *grid, struct linear linear);

/* All of the grid, narrowed by up to `conditions` drawn ones. It has a point. */
void region_draw(struct region *region, const struct grid *grid, int conditions);

/* Sets its digits too. False if the value is not one of the symbol's. */
bool symbol_assign(const struct symbol *symbol, wide value);
/* With the symbols' present values, and 0 for one that has none. */
wide affine_value(struct affine affine);
/* Whether the symbols' present values meet every fact of the path. */
bool path_admits(const struct path *path);
