/* Each integer operator, at each width and signedness, against C's own at every point of a path. A result may bring new
 * symbols and facts. It is right if those symbols have values that meet the facts and give the true result. */
#include "layer/proof/integers.h"
#include "tests/arithmetic/grid.h"
#include "tests/support/check.h"

enum { TRIALS = 1200, MOST_NEW_SYMBOLS = 32 };

static const int counts[AXES] = {8, 1, 3, 1};

static struct work work;
static struct grid grid;

struct experiment {
    enum step_op op;
    struct integer_type type;
    int exact_count; /* of results that depend on the axes, and on nothing unknown */
};

struct outcome {
    struct integer_type type;
    struct affine affine;
    const struct path *path;
    const struct symbol *symbols[MOST_NEW_SYMBOLS]; /* by rising id, so each depends only on earlier ones */
    int symbol_count;
    wide a, b, truth; /* at the present point */
};

static wide modulus(struct integer_type type) { return (wide)1 << type.bits; }
static wide lowest(struct integer_type type) { return type.is_signed ? -modulus(type) / 2 : 0; }
static wide wrapped(wide value, struct integer_type type) {
    return ((value - lowest(type)) & (modulus(type) - 1)) + lowest(type);
}

/* False where OpenCL C gives no particular result. */
static bool compute(enum step_op op, struct integer_type type, wide a, wide b, wide *result) {
    int places = (int)(b & (type.bits - 1));
    if ((op == STEP_DIVIDE || op == STEP_REMAINDER) && (!b || (b == -1 && a == lowest(type)))) return false;
    switch (op) {
    case STEP_ADD: *result = a + b; break;
    case STEP_SUBTRACT: *result = a - b; break;
    case STEP_MULTIPLY: *result = (wide)((unsigned __int128)a * (unsigned __int128)b % ((wide)1 << 64)); break;
    case STEP_DIVIDE: *result = a / b; break;
    case STEP_REMAINDER: *result = a % b; break;
    case STEP_SHIFT_LEFT: *result = a * ((wide)1 << places); break;
    case STEP_SHIFT_RIGHT: *result = a >> places; break;
    case STEP_AND: *result = a & b; break;
    case STEP_OR: *result = a | b; break;
    case STEP_XOR: *result = a ^ b; break;
    case STEP_MIN: *result = a < b ? a : b; break;
    default: *result = a > b ? a : b; break;
    }
    *result = wrapped(*result, type);
    return true;
}

static void collect_symbols(struct outcome *outcome, struct affine affine) {
    for (int i = 0; i < affine.count; i++) {
        const struct symbol *root = affine.terms[i].symbol->root;
        bool is_new = root->role == ROLE_UNKNOWN || root->role == ROLE_DEFINED;
        for (int j = 0; j < outcome->symbol_count; j++) is_new &= outcome->symbols[j] != root;
        if (!is_new) continue;
        EXPECT(outcome->symbol_count < MOST_NEW_SYMBOLS);
        int at = outcome->symbol_count++;
        for (; at && outcome->symbols[at - 1]->id > root->id; at--) outcome->symbols[at] = outcome->symbols[at - 1];
        outcome->symbols[at] = root;
    }
}

static struct outcome outcome_of(struct integer_type type, struct affine affine, const struct path *path) {
    struct outcome outcome = {.type = type, .affine = affine, .path = path};
    collect_symbols(&outcome, affine);
    for (; path; path = path->before) collect_symbols(&outcome, path->affine);
    return outcome;
}

/* The value of a symbol that stands for a quotient or a remainder; -1 for any other. */
static wide value_by_definition(const struct path *path, const struct symbol *symbol) {
    for (; path; path = path->before) {
        const struct division *division = path->division;
        if (!division) continue;
        int64_t dividend = (int64_t)affine_value(division->dividend), divisor = division->divisor;
        int64_t rest = (dividend % divisor + divisor) % divisor, stride = affine_factor_of(division->remainder, symbol);
        if (stride) return (rest - division->remainder.constant) / stride;
        if (affine_factor_of(division->quotient, symbol))
            return (dividend - rest) / divisor - division->quotient.constant;
    }
    return -1;
}

/* A new symbol is defined by a division, or stands for an operand that may have wrapped, or for the result. */
static bool can_be_true(const struct outcome *outcome, int next) {
    wide shortfall = (outcome->truth - affine_value(outcome->affine)) & (modulus(outcome->type) - 1);
    if (next == outcome->symbol_count) return !shortfall && path_admits(outcome->path);
    const struct symbol *symbol = outcome->symbols[next];
    wide defined = value_by_definition(outcome->path, symbol), least = lowest(outcome->type);
    if (defined >= 0) return symbol_assign(symbol, defined) && can_be_true(outcome, next + 1);
    wide candidates[] = {shortfall, outcome->a - least, outcome->b - least};
    for (int i = 0; i < COUNT(candidates); i++)
        if (symbol_assign(symbol, candidates[i]) && can_be_true(outcome, next + 1)) return true;
    symbol_assign(symbol, 0);
    return false;
}

static bool is_exact(const struct outcome *outcome) {
    for (int i = 0; i < outcome->symbol_count; i++)
        if (outcome->symbols[i]->role == ROLE_UNKNOWN) return false;
    return !affine_is_top(outcome->affine);
}

/* Near zero, near where the type wraps, or near the limit of affine expressions. */
static struct linear draw_operand(struct integer_type type, bool is_constant) {
    int64_t half = (int64_t)(((uint64_t)1 << (type.bits - 1)) - 1), whole = (int64_t)((uint64_t)half * 2 + 1);
    const int64_t near[] = {0, 0, 0, 4, 8, 16, 24, 60, -16, half, -half, whole, half / 2, AFFINE_LIMIT};
    const int64_t strides[] = {1, 1, 1, 2, 4, 8, lesser(half / 16 + 1, 1L << 50), lesser(half / 128 + 1, 1L << 40)};
    int64_t constant = (int64_t)((uint64_t)ANY_OF(near) + (uint64_t)(draw(0, 1) ? draw(-9, 9) : 0));
    struct linear linear = linear_draw(constant, is_constant ? 0 : 3);
    for (int axis = 0; axis < AXES; axis++) linear.factors[axis] *= ANY_OF(strides);
    return linear;
}

static void try_operator(void *data) {
    struct experiment *experiment = data;
    struct integer_type type = experiment->type;
    struct region region;
    grid_start(&grid, &work, counts);
    region_draw(&region, &grid, 2);
    struct linear a = draw_operand(type, !draw(0, 5)), b = draw_operand(type, draw(0, 2));
    struct affine first = linear_form(&grid, a), second = linear_form(&grid, b);
    struct reckoning at = {.work = &work, .path = &region.path};
    /* The second time, a division is recalled and symbols have been split. */
    if (experiment->op < STEP_MIN && !draw(0, 3)) integer_apply(&at, experiment->op, type, first, second);
    struct affine result = integer_apply(&at, experiment->op, type, first, second);
    if (affine_is_top(result)) return;

    struct outcome outcome = outcome_of(type, result, region.path);
    experiment->exact_count += is_exact(&outcome) && !affine_is_constant(result);
    wide agreed = 0;
    int64_t group = -1;
    for (int i = 0; i < grid.point_count; i++) {
        outcome.a = wrapped(linear_value(a, grid.points[i]), type);
        outcome.b = wrapped(linear_value(b, grid.points[i]), type);
        if (!region.holds[i] || !compute(experiment->op, type, outcome.a, outcome.b, &outcome.truth)) continue;
        grid_visit(&grid, grid.points[i]);
        EXPECT(can_be_true(&outcome, 0));
        EXPECT(affine_varies(result) || group != grid.points[i].at[2] || outcome.truth == agreed);
        group = grid.points[i].at[2];
        agreed = outcome.truth;
    }
}

/* These two give the value itself, and not only one that is congruent to it. */
static void try_conversion(void *data) {
    struct experiment *experiment = data;
    struct integer_type type = experiment->type, narrow = {8 << draw(0, 2), draw(0, 1)};
    struct region region;
    grid_start(&grid, &work, counts);
    region_draw(&region, &grid, 2);
    struct linear a = draw_operand(type, !draw(0, 5));
    struct reckoning at = {.work = &work, .path = &region.path};
    struct affine affine = linear_form(&grid, a);
    affine = experiment->op == STEP_FIT ? integer_if_fits(&at, affine, type, narrow) : integer_exact(&at, affine, type);
    if (affine_is_top(affine)) return;

    struct outcome outcome = outcome_of(type, affine, region.path);
    experiment->exact_count += is_exact(&outcome) && !affine_is_constant(affine);
    for (int i = 0; i < grid.point_count; i++) {
        if (!region.holds[i]) continue;
        wide value = linear_value(a, grid.points[i]);
        outcome.a = outcome.truth = wrapped(value, type);
        grid_visit(&grid, grid.points[i]);
        EXPECT(can_be_true(&outcome, 0) && affine_value(affine) == outcome.truth);
        EXPECT(experiment->op != STEP_FIT || wrapped(outcome.truth, narrow) == outcome.truth);
        EXPECT(integer_wrap((uint64_t)value, type) == (int64_t)outcome.truth);
    }
}

int main(void) {
    static const char *const names[] = {"widen", "fit", "+", "-", "*", "/",   "%",
                                        "<<",    ">>",  "&", "|", "^", "min", "max"};
    _Static_assert(COUNT(names) == STEP_MAX - STEP_EXTEND + 1, "every operator is tried");
    for (enum step_op op = STEP_EXTEND; op <= STEP_MAX; op++) {
        for (int i = 0; i < 8; i++) {
            struct experiment experiment = {.op = op, .type = {8 << i / 2, i % 2}};
            char name[32];
            snprintf(name, sizeof name, "%s on %sint%d", names[op - STEP_EXTEND], i % 2 ? "" : "u", 8 << i / 2);
            run_trials(name, TRIALS, &work, op < STEP_ADD ? try_conversion : try_operator, &experiment);
            printf("%s: %d of %d exact\n", name, experiment.exact_count, TRIALS);
            /* Knowing nothing is always right. */
            CHECK(experiment.exact_count > TRIALS / 50);
        }
    }
    return 0;
}
