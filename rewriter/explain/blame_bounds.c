#include "rewriter/analyse/analyse.h"
#include "rewriter/explain/blame.h"

enum { MOST_ZEROED = 16, MOST_TERMS = 400 };

/* `lesser` was seen to be below `greater`, or perhaps equal to it. */
struct order {
    struct term *test, *lesser, *greater;
    bool admits_equal;
};

struct inquiry {
    struct side side;
    struct term *root;
    GArray *orders;   /* from the tests that the access stands under */
    GArray *tested;   /* of struct comparison: those, and the others that may have limited its address */
    GPtrArray *terms; /* the nearest of those that the address is computed from */
    struct term *zeroed[MOST_ZEROED];
    size_t zeroed_count, visited;
};

/* An address of the form `row * stride + column`. */
struct grid {
    struct term *product, *row, *stride, *column;
    int64_t width;            /* how far the column ranges */
    const struct order *test; /* that says so, or NULL */
};

static bool is_known_integer(const struct term *term) { return term->number.is_known && type_is_integer(term->type); }
static bool is_uniform(const struct term *term) { return !term->varies && is_known_integer(term); }

static struct term *unconverted(struct term *term) {
    while (term->kind == TERM_CONVERT) term = term->a;
    return term;
}

static void list_orders(struct inquiry *inquiry) {
    for (unsigned i = 0; i < inquiry->tested->len; i++) {
        struct comparison test = g_array_index(inquiry->tested, struct comparison, i);
        struct term *term = test.term;
        if (!test.is_decided || term->kind != TERM_OPERATOR || term->op < CXBinaryOperator_LT ||
            term->op > CXBinaryOperator_GE)
            continue;
        bool rises = (term->op == CXBinaryOperator_LT || term->op == CXBinaryOperator_LE) == test.holds;
        struct order order = {term, unconverted(rises ? term->a : term->b), unconverted(rises ? term->b : term->a),
                              (term->op == CXBinaryOperator_LE || term->op == CXBinaryOperator_GE) == test.holds};
        g_array_append_val(inquiry->orders, order);
    }
}

/* Whether the statement may leave, or set a variable that the address is made from. */
static bool bears_on_address(const struct inquiry *inquiry, const struct node *node) {
    const struct variable *set =
        node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE ? lvalue_variable(node->kids[0]) : NULL;
    EACH (struct term, term, inquiry->terms)
        if (set && term->kind == TERM_NAMED && (!term->variable || term->variable == set)) return true;
    for (int i = 0; i < node->count; i++)
        if (bears_on_address(inquiry, node->kids[i])) return true;
    return node->kind >= NODE_GOTO && node->kind <= NODE_RETURN;
}

static struct inquiry inquire(struct side side) {
    struct inquiry inquiry = {side, side.arrival->root, g_array_new(false, false, sizeof(struct order)),
                              g_array_new(false, false, sizeof(struct comparison)), .terms = g_ptr_array_new()};
    g_ptr_array_add(inquiry.terms, inquiry.root);
    for (unsigned i = 0; i < inquiry.terms->len && i < MOST_TERMS; i++) {
        struct term *term = inquiry.terms->pdata[i], *operands[] = {term->a, term->b};
        for (size_t k = 0; is_computed(term) && k < 2; k++)
            if (operands[k] && operands[k]->varies && !g_ptr_array_find(inquiry.terms, operands[k], NULL))
                g_ptr_array_add(inquiry.terms, operands[k]);
    }
    for (const struct guard *guard = side.arrival->guards; guard; guard = guard->outer)
        comparisons_in(guard->condition, guard->holds, true, inquiry.tested);
    list_orders(&inquiry);
    GHashTableIter each;
    void *node = NULL, *condition = NULL;
    for (g_hash_table_iter_init(&each, side.walk->tested); g_hash_table_iter_next(&each, &node, &condition);) {
        const struct node *owner = ((const struct node *)node)->parent;
        if (owner->kind == NODE_CONDITIONAL || bears_on_address(&inquiry, owner))
            comparisons_in(condition, false, false, inquiry.tested);
    }
    return inquiry;
}

static bool fits_if(const struct inquiry *inquiry, struct term *changed, int64_t value) {
    return is_inside(inquiry->side, term_what_if(inquiry->root, &changed, &value, 1));
}

/* Of a sum or a product with one operand that varies and one that does not: the former. */
static struct term *varying_operand(const struct term *term) {
    if (term->kind != TERM_OPERATOR || is_uniform(term->a) == is_uniform(term->b)) return NULL;
    return is_uniform(term->a) ? term->b : term->a;
}

/* How far the term ranges, by a test or by the launch's sizes; 0 if that is not known. */
static int64_t range_of(const struct inquiry *inquiry, struct term *term, const struct order **test) {
    for (unsigned i = 0; i < inquiry->orders->len; i++) {
        const struct order *order = &g_array_index(inquiry->orders, struct order, i);
        if (order->lesser != term || !is_uniform(order->greater)) continue;
        *test = order;
        return CLAMP(order->greater->number.integer, 0, INT32_MAX) + order->admits_equal;
    }
    if (term->kind == TERM_NAMED || term->kind == TERM_CONVERT) return range_of(inquiry, term->a, test);
    if (term->kind == TERM_QUERY && (term->op == QUERY_GLOBAL_ID || term->op == QUERY_LOCAL_ID)) {
        const char *key = term->op == QUERY_GLOBAL_ID ? "global_size" : "local_size";
        return json_integer_value(json_array_get(json_object_get(inquiry->side.walk->launch, key), (size_t)term->lane));
    }
    struct term *inner = term->varies & WITH_ROUND ? NULL : varying_operand(term);
    if (inner && term->op == CXBinaryOperator_Add) return range_of(inquiry, inner, test);
    if (!inner || term->op != CXBinaryOperator_Mul) return 0;
    int64_t factor = (inner == term->a ? term->b : term->a)->number.integer, range = 0;
    return __builtin_mul_overflow(range_of(inquiry, inner, test), factor, &range) ? 0 : range;
}

static struct term *product_in(struct term *term) {
    term = term_core(term);
    struct term *inner = varying_operand(term);
    if (inner && term->op == CXBinaryOperator_Add && !(term->varies & WITH_ROUND)) return product_in(inner);
    return inner && term->op == CXBinaryOperator_Mul && term->spot.node && is_known_integer(inner) ? term : NULL;
}

static bool find_grid(const struct inquiry *inquiry, struct term *sum, bool is_swapped, struct grid *grid) {
    if (!term_has(sum, CXBinaryOperator_Add) || !sum->spot.node) return false;
    *grid = (struct grid){product_in(is_swapped ? sum->b : sum->a), .column = is_swapped ? sum->a : sum->b};
    if (!grid->product || !grid->column->varies || !is_known_integer(grid->column)) return false;
    grid->row = varying_operand(grid->product);
    grid->stride = grid->row == grid->product->a ? grid->product->b : grid->product->a;
    grid->width = range_of(inquiry, grid->column, &grid->test);
    /* Where both are products, the row is the one with the longer stride. */
    struct term *rival = product_in(grid->column);
    int64_t step = rival ? (is_uniform(rival->a) ? rival->a : rival->b)->number.integer : 1;
    return grid->width > 0 && grid->stride->number.integer > step;
}

static json_t *loose_bound(struct term *test, struct term *admitted) {
    return json_pack("{ss so* so* so* so*}", "kind", "loose-bound", "place", story_place(test->spot), "text",
                     story_text(test->spot), "name", story_name(admitted), "value", story_number(admitted));
}

static json_t *wrong_stride(const struct grid *grid, int64_t rows) {
    if (!rows && grid->test && grid->width == grid->stride->number.integer + 1)
        return loose_bound(grid->test->test, grid->test->lesser);
    return json_pack("{ss so* so* so* sI so* sI sI}", "kind", "wrong-stride", "place", story_place(grid->product->spot),
                     "text", story_text(grid->product->spot), "name", story_name(grid->stride), "stride",
                     (json_int_t)grid->stride->number.integer, "column_name", story_name(grid->column), "width",
                     (json_int_t)grid->width, "rows", (json_int_t)rows);
}

static bool leaves_row(const struct grid *grid) {
    return grid->width > grid->stride->number.integer && grid->column->number.integer >= grid->stride->number.integer;
}

/* The object has room for just the rows there are, if they are as far apart as they are long. */
static int64_t rows_that_fill(const struct inquiry *inquiry, const struct grid *grid) {
    const struct order *test = NULL;
    int64_t rows = range_of(inquiry, grid->row, &test);
    if (rows < 2 || grid->stride->number.integer <= grid->width) return 0;
    struct term *changed[] = {grid->stride, grid->row, grid->column};
    struct number last = term_what_if(inquiry->root, changed, (int64_t[]){grid->width, rows - 1, grid->width - 1}, 3);
    struct number next = term_what_if(inquiry->root, changed, (int64_t[]){grid->width, rows, 0}, 3);
    return is_inside(inquiry->side, last) && next.is_known && !is_inside(inquiry->side, next) ? rows : 0;
}

static json_t *blame_stride(const struct inquiry *inquiry) {
    struct grid grid;
    for (unsigned i = 0; i < 2 * inquiry->terms->len; i++) {
        if (!find_grid(inquiry, inquiry->terms->pdata[i / 2], i % 2, &grid)) continue;
        int64_t rows = rows_that_fill(inquiry, &grid);
        if (rows || (grid.test && leaves_row(&grid) && fits_if(inquiry, grid.column, grid.stride->number.integer - 1) &&
                     !fits_if(inquiry, grid.column, grid.stride->number.integer)))
            return wrong_stride(&grid, rows);
    }
    return NULL;
}

/* A test or a limit lets its own end through, and one step back from there is inside. */
static json_t *blame_loose_bound(const struct inquiry *inquiry) {
    for (unsigned i = 0; i < inquiry->orders->len; i++) {
        const struct order *order = &g_array_index(inquiry->orders, struct order, i);
        if (!order->admits_equal || !is_known_integer(order->lesser) || !is_known_integer(order->greater) ||
            order->lesser->number.integer != order->greater->number.integer ||
            order->lesser->number.integer == INT64_MIN || order->lesser->number.integer == INT64_MAX)
            continue;
        if (order->lesser->varies && fits_if(inquiry, order->lesser, order->lesser->number.integer - 1))
            return loose_bound(order->test, order->lesser);
        if (order->greater->varies && fits_if(inquiry, order->greater, order->greater->number.integer + 1))
            return loose_bound(order->test, order->greater);
    }
    EACH (struct term, term, inquiry->terms) {
        if (!term_has(term, OPERATOR_MIN) || !is_known_integer(term) || !varying_operand(term) ||
            term->number.integer <= 0)
            continue;
        const struct term *limit = is_uniform(term->a) ? term->a : term->b;
        if (limit->number.integer == term->number.integer && fits_if(inquiry, term, term->number.integer - 1))
            return loose_bound(term, term);
    }
    return NULL;
}

static bool is_tested(const struct inquiry *inquiry, struct term *term) {
    for (unsigned i = 0; i < inquiry->tested->len; i++) {
        struct term *test = g_array_index(inquiry->tested, struct comparison, i).term;
        bool are_of_ids = !((test->varies | term->varies) & WITH_DATA);
        if ((are_of_ids && test->varies & term->varies & ~(unsigned)WITH_ROUND) || terms_share(test, term)) return true;
    }
    return false;
}

static bool limits(const struct term *term) {
    return term->kind == TERM_OPERATOR && (term->op == CXBinaryOperator_And || term->op == CXBinaryOperator_Rem ||
                                           term->op >= OPERATOR_MIN || is_comparison(term->op));
}

/* A loop's counter has its test, and what is not followed may have one. */
static bool may_be_limited(const struct term *term) {
    bool counts = term->kind == TERM_NAMED && term->varies & WITH_ROUND && term->spot.node->kind != NODE_DEFINE &&
                  term->spot.node->kind != NODE_CALL;
    return counts || limits(term) || term->kind == TERM_OPAQUE || term->kind == TERM_CONSTANT;
}

static bool is_free(struct term *term, unsigned visit) {
    if (!term || !term->varies || term->visit == visit) return true;
    term->visit = visit;
    return !may_be_limited(term) && (!is_computed(term) || (is_free(term->a, visit) && is_free(term->b, visit)));
}

static bool runs_outside(struct inquiry *inquiry, struct term *term) {
    struct number alone =
        term_what_if(inquiry->root, inquiry->zeroed, (int64_t[MOST_ZEROED]){0}, inquiry->zeroed_count);
    return alone.is_known && !is_inside(inquiry->side, alone) && is_free(term, term_new_visit()) &&
           !is_tested(inquiry, term);
}

/* The variable, id or loaded value that nothing limits, and that takes the address outside without the help of the
 * others that vary. `name` is the last variable on the way here. */
static struct term *unbounded(struct inquiry *inquiry, struct term *term, struct term *name) {
    if (!term || !term->varies || may_be_limited(term) || ++inquiry->visited > MOST_TERMS) return NULL;
    if (term->kind == TERM_NAMED && term->type->kind != TYPE_POINTER) name = term;
    if (!is_computed(term)) return runs_outside(inquiry, term) ? (name ? name : term) : NULL;
    if (!term->b || !term->a->varies || !term->b->varies)
        return unbounded(inquiry, term->a->varies ? term->a : term->b, name);
    struct term *found = NULL;
    for (int i = 0; i < 2 && !found && inquiry->zeroed_count < MOST_ZEROED; i++) {
        inquiry->zeroed[inquiry->zeroed_count++] = i ? term->a : term->b;
        found = unbounded(inquiry, i ? term->b : term->a, NULL);
        inquiry->zeroed_count--;
    }
    if (found && (found->kind == TERM_NAMED || !name)) return found;
    return name && runs_outside(inquiry, name) ? name : found;
}

static json_t *blame_missing_bound(struct inquiry *inquiry) {
    struct term *term = unbounded(inquiry, inquiry->root, NULL);
    if (!term || !term->spot.node) return NULL;
    return json_pack("{ss so* so* so* sb}", "kind", "missing-bound", "place", story_place(term->spot), "name",
                     story_name(term), "value", story_number(term), "is_data", term_core(term)->kind == TERM_LOADED);
}

json_t *blame_overrun(struct side side) {
    struct inquiry inquiry = inquire(side);
    json_t *blame = blame_loose_bound(&inquiry);
    if (!blame) blame = blame_stride(&inquiry);
    return blame ? blame : blame_missing_bound(&inquiry);
}

static json_t *blame_overlapping_rows(const struct inquiry *own, const struct inquiry *other) {
    struct grid grid;
    for (unsigned i = 0; i < 2 * own->terms->len; i++) {
        if (!find_grid(own, own->terms->pdata[i / 2], i % 2, &grid) || !leaves_row(&grid)) continue;
        EACH (struct term, term, other->terms)
            if (term_has(term, CXBinaryOperator_Mul) && term->spot.node == grid.product->spot.node &&
                term->number.is_known && term->number.integer != grid.product->number.integer)
                return wrong_stride(&grid, 0);
    }
    return NULL;
}

/* Two work-items store at one place, and no id in which they differ goes into the address. */
static json_t *blame_missing_id(struct side side, struct side other) {
    const struct question *one = &side.walk->question, *two = &other.walk->question;
    const struct term *root = side.arrival->root;
    unsigned varies = root->varies | other.arrival->root->varies;
    if (one->site != two->site || !varies || varies & WITH_DATA || !side.arrival->index) return NULL;
    for (int dimension = 0; dimension < 3; dimension++) {
        int64_t local =
            json_integer_value(json_array_get(json_object_get(side.walk->launch, "local_size"), (size_t)dimension));
        int64_t offset =
            json_integer_value(json_array_get(json_object_get(side.walk->launch, "offset"), (size_t)dimension));
        unsigned used = varies >> dimension & (WITH_LOCAL_ID | WITH_GROUP_ID);
        if (one->id[dimension] == two->id[dimension] || used == (WITH_LOCAL_ID | WITH_GROUP_ID) || (used && !local))
            continue;
        bool groups_differ = local && (one->id[dimension] - offset) / local != (two->id[dimension] - offset) / local;
        if (used && groups_differ != (used == WITH_LOCAL_ID)) continue;
        const struct term *index = unconverted(side.arrival->index);
        const char *lacking = used == WITH_LOCAL_ID                             ? "group"
                              : used                                            ? "local"
                              : root->object->variable->facts.space == AS_LOCAL ? "local"
                                                                                : "global";
        return json_pack(
            "{ss so* so* so}", "kind", "missing-id", "place",
            story_place(index->kind == TERM_NAMED && index->spot.node ? index->spot : side.arrival->index_spot), "text",
            story_text(side.arrival->index_spot), "name", json_sprintf("get_%s_id(%d)", lacking, dimension));
    }
    return NULL;
}

json_t *blame_collision(struct side side, struct side other) {
    struct inquiry one = inquire(side), two = inquire(other);
    json_t *blame = blame_overlapping_rows(&one, &two);
    if (!blame) blame = blame_overlapping_rows(&two, &one);
    return blame ? blame : blame_missing_id(side, other);
}
