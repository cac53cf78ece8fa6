/* The address and the conditions of an access are the rows of a table, with a column for each symbol. Two columns that
 * always appear as the digits of one number become one, and a condition on one column becomes its range. If that uses
 * up the conditions, the address's row is the pattern. */
#include "layer/proof/pattern.h"

enum { MOST_ROWS = 16, MOST_COLUMNS = MOST_TERMS };
#define UNBOUNDED (4 * AFFINE_LIMIT)

enum scope { SCOPE_AT_MOST, SCOPE_LAUNCH, SCOPE_GROUP };

/* Row 0 is the address; each other row's sum lies in its span. Every column ranges from 0 to its `most`. */
struct table {
    struct trace *trace;
    enum scope scope;
    int64_t factors[MOST_ROWS][MOST_COLUMNS], most[MOST_COLUMNS], first;
    struct span spans[MOST_ROWS];
    const struct symbol *symbols[MOST_COLUMNS];
    bool is_defined[MOST_COLUMNS];
    int row_count, column_count;
    bool is_empty;
};

static bool takes_every_value(const struct table *table, const struct symbol *symbol) {
    switch (symbol->role) {
    case ROLE_LOCAL_ID:
    case ROLE_DEFINED: return true;
    case ROLE_GROUP_ID: return table->scope != SCOPE_GROUP;
    case ROLE_COUNTER: return table->scope == SCOPE_AT_MOST || symbol->rounds->are_sure;
    default: return table->scope == SCOPE_AT_MOST;
    }
}

static bool is_usable(const struct table *table, struct affine affine) {
    for (int i = 0; i < affine.count; i++)
        if (!takes_every_value(table, affine.terms[i].symbol)) return false;
    return !affine_is_top(affine);
}

static int column_of(const struct table *table, const struct symbol *symbol) {
    int column = 0;
    while (column < table->column_count && table->symbols[column] != symbol) column++;
    return column;
}

static bool add_row(struct table *table, struct affine affine, bool is_equality) {
    if (!is_usable(table, affine) || table->row_count == MOST_ROWS || table->column_count + affine.count > MOST_COLUMNS)
        return false;
    int row = table->row_count++;
    table->spans[row] = (struct span){-affine.constant, is_equality ? -affine.constant : UNBOUNDED};
    for (int column = 0; column < table->column_count; column++) table->factors[row][column] = 0;
    for (int i = 0; i < affine.count; i++) {
        int column = column_of(table, affine.terms[i].symbol);
        if (column == table->column_count) {
            table->symbols[table->column_count++] = affine.terms[i].symbol;
            table->most[column] = affine.terms[i].symbol->most;
            table->is_defined[column] = affine.terms[i].symbol->role != ROLE_DEFINED;
            for (int other = 0; other < row; other++) table->factors[other][column] = 0;
        }
        table->factors[row][column] = affine.terms[i].factor;
    }
    return true;
}

/* Marks the columns that are digits of the definition's results, and says whether there were any. */
static bool claim_columns(struct table *table, const struct division *division) {
    bool any = false;
    for (int column = 0; column < table->column_count; column++) {
        const struct symbol *root = table->symbols[column]->root;
        if (!affine_factor_of(division->quotient, root) && !affine_factor_of(division->remainder, root)) continue;
        table->is_defined[column] = any = true;
    }
    return any;
}

/* For a group, the first condition that is not about local ids and counters becomes the anchor. */
static bool add_facts(struct table *table, struct path *path, const struct path **anchor) {
    for (*anchor = NULL; path->before; path = path->before) {
        work_spend(&table->trace->work, 2);
        struct affine affine = path->affine = affine_current(&table->trace->work, path->affine);
        bool is_condition = path->kind == FACT_CONDITION;
        if (table->scope == SCOPE_AT_MOST) {
            if (is_condition) add_row(table, affine, path->is_equality);
        } else if (path->kind == FACT_DEFINITION) {
            if (claim_columns(table, path->division) &&
                !(add_row(table, affine, true) && claim_columns(table, path->division)))
                return false;
        } else if (path->kind != FACT_KNOWN && !*anchor &&
                   !(is_condition && add_row(table, affine, path->is_equality))) {
            if (table->scope == SCOPE_LAUNCH || path->last_varying) return false;
            *anchor = path;
        }
    }
    if (!*anchor) *anchor = path;
    for (int column = 0; column < table->column_count && table->scope != SCOPE_AT_MOST; column++)
        if (!table->is_defined[column]) return false;
    return true;
}

static void drop_row(struct table *table, int row) {
    int last = --table->row_count;
    table->spans[row] = table->spans[last];
    for (int column = 0; column < table->column_count; column++)
        table->factors[row][column] = table->factors[last][column];
}

static void drop_column(struct table *table, int column) {
    int last = --table->column_count;
    table->most[column] = table->most[last];
    for (int row = 0; row < table->row_count; row++) table->factors[row][column] = table->factors[row][last];
}

/* Makes the column count from `origin`, upwards or, with a direction of -1, downwards. */
static void rebase(struct table *table, int column, int64_t origin, int direction) {
    table->first += table->factors[0][column] * origin;
    for (int row = 0; row < table->row_count; row++) {
        table->spans[row].least -= table->factors[row][column] * origin;
        table->spans[row].most -= table->factors[row][column] * origin;
        table->factors[row][column] *= direction;
    }
}

/* Uses up a row that always holds, never does, or has one column. */
static bool apply_row(struct table *table, int row) {
    struct span sum = {0, 0}, span = table->spans[row];
    int count = 0, only = 0;
    for (int column = 0; column < table->column_count; column++) {
        int64_t extreme = table->factors[row][column] * table->most[column];
        *(extreme < 0 ? &sum.least : &sum.most) += extreme;
        count += extreme != 0;
        if (extreme) only = column;
    }
    if (sum.most < span.least || sum.least > span.most) table->is_empty = true;
    else if (count == 1) {
        int64_t factor = table->factors[row][only], step = magnitude(factor);
        if (factor < 0) span = (struct span){-span.most, -span.least};
        int64_t least = greater(ceiling_divide(span.least, step), 0),
                most = lesser(floor_divide(span.most, step), table->most[only]);
        table->is_empty |= least > most;
        if (least <= most) rebase(table, only, least, 1);
        table->most[only] = greater(most - least, 0);
    } else if (sum.least < span.least || sum.most > span.most) return false;
    drop_row(table, row);
    return true;
}

/* The ratio of column `high` to column `low`, if it is the same whole number in every row; else 0. */
static int64_t ratio_of(const struct table *table, int high, int low) {
    int64_t ratio = 0;
    for (int row = 0; row < table->row_count; row++) {
        int64_t above = table->factors[row][high], below = table->factors[row][low];
        if (!above && !below) continue;
        if (!above || !below || magnitude(above) < magnitude(below) || above % below ||
            (ratio && ratio != above / below))
            return 0;
        ratio = above / below;
    }
    return ratio;
}

static bool merge_columns(struct table *table, int low) {
    for (int high = 0; high < table->column_count; high++) {
        int64_t ratio = high == low ? 0 : ratio_of(table, high, low);
        if (!ratio || magnitude(ratio) > table->most[low] + 1) continue;
        if (ratio < 0) rebase(table, high, table->most[high], -1);
        table->most[low] += magnitude(ratio) * table->most[high];
        drop_column(table, high);
        return true;
    }
    return false;
}

/* Drops a column that is fixed or unused, or that only takes up the slack in one condition. */
static bool eliminate_column(struct table *table, int column) {
    int count = 0, only = 0;
    for (int row = 0; row < table->row_count && table->most[column]; row++) {
        count += table->factors[row][column] != 0;
        if (table->factors[row][column]) only = row;
    }
    int64_t factor = table->factors[only][column];
    struct span *span = &table->spans[only];
    if (count > 1 || (count && (!only || magnitude(factor) - 1 > span->most - span->least))) return false;
    if (count) *(factor > 0 ? &span->least : &span->most) -= factor * table->most[column];
    drop_column(table, column);
    return true;
}

static bool simplify_once(struct table *table) {
    work_spend(&table->trace->work, (long)(table->row_count + table->column_count) * table->column_count + 1);
    for (int row = 1; row < table->row_count; row++)
        if (apply_row(table, row)) return true;
    for (int column = 0; column < table->column_count; column++)
        if (merge_columns(table, column)) return true;
    for (int column = 0; column < table->column_count; column++)
        if (eliminate_column(table, column)) return true;
    if (table->scope != SCOPE_AT_MOST || table->row_count == 1) return false;
    drop_row(table, table->row_count - 1);
    return true;
}

/* Sorts the axes by stride, and folds each into the one below it if together they leave no gaps. */
static void tidy(struct pattern *pattern) {
    struct axis *axes = pattern->axes;
    for (int i = 2; i < pattern->axis_count; i++) {
        struct axis axis = axes[i];
        int at = i;
        for (; at > 1 && axes[at - 1].stride > axis.stride; at--) axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    int last = 0;
    for (int i = 1; i < pattern->axis_count; i++) {
        int64_t ratio = axes[i].stride / axes[last].stride;
        if (axes[i].stride % axes[last].stride || ratio > axes[last].count) axes[++last] = axes[i];
        else axes[last].count += ratio * (axes[i].count - 1);
    }
    pattern->axis_count = last + 1;
}

static bool find(struct trace *trace, const struct access *access, enum scope scope, struct pattern *pattern,
                 struct validity *validity) {
    struct table table;
    table.trace = trace;
    table.scope = scope;
    table.row_count = table.column_count = 0;
    table.is_empty = false;
    struct affine offset = affine_current(&trace->work, access->bytes.offset);
    table.first = offset.constant;
    if (offset.constant < -AFFINE_LIMIT || offset.constant > AFFINE_LIMIT) return false;
    if (!add_row(&table, offset, false) || !add_facts(&table, access->path, &validity->anchor)) return false;
    for (int column = 0; column < table.column_count; column++) {
        const struct rounds *rounds = table.symbols[column]->rounds;
        if (rounds && rounds->end > validity->from) validity->from = rounds->end;
    }

    while (!table.is_empty && simplify_once(&table)) continue;
    pattern->axis_count = 0;
    if (table.is_empty || table.row_count > 1) return table.is_empty;
    pattern->axes[pattern->axis_count++] = (struct axis){1, access->bytes.size};
    for (int column = 0; column < table.column_count; column++) {
        if (table.factors[0][column] < 0) rebase(&table, column, table.most[column], -1);
        pattern->axes[pattern->axis_count++] = (struct axis){table.factors[0][column], table.most[column] + 1};
    }
    pattern->first = table.first;
    tidy(pattern);
    return true;
}

bool pattern_at_most(struct trace *trace, const struct access *access, struct pattern *pattern) {
    return find(trace, access, SCOPE_AT_MOST, pattern, &(struct validity){0});
}

bool pattern_of_launch(struct trace *trace, const struct access *access, struct pattern *pattern) {
    return find(trace, access, SCOPE_LAUNCH, pattern, &(struct validity){0});
}

bool pattern_of_group(struct trace *trace, const struct access *access, struct pattern *pattern,
                      struct validity *validity) {
    validity->from = (size_t)(access - trace->accesses) + 1;
    return find(trace, access, SCOPE_GROUP, pattern, validity);
}

/* The axis along which the patterns differ; -1 if none does, and the count of axes if several do. */
static int differing_axis(const struct pattern *a, const struct pattern *b) {
    int found = -1;
    for (int i = 0; i < a->axis_count; i++) {
        if (a->axes[i].stride != b->axes[i].stride) return a->axis_count;
        if (a->axes[i].count == b->axes[i].count) continue;
        if (found >= 0) return a->axis_count;
        found = i;
    }
    return found;
}

bool pattern_absorb(struct pattern *into, const struct pattern *other) {
    if (into->axis_count != other->axis_count) return false;
    int differing = differing_axis(into, other);
    for (int i = 0; i < into->axis_count; i++) {
        struct axis *axis = &into->axes[i];
        int64_t gap = other->first - into->first, start = gap / axis->stride, end = start + other->axes[i].count;
        if ((differing >= 0 && differing != i) || gap % axis->stride || start > axis->count || end < 0) continue;
        axis->count = greater(axis->count, end) - lesser(start, 0);
        into->first = lesser(into->first, other->first);
        tidy(into);
        return true;
    }
    return false;
}

int64_t pattern_run_count(const struct pattern *pattern) {
    int64_t count = pattern->axis_count > 0;
    for (int i = 1; i < pattern->axis_count; i++)
        if (__builtin_mul_overflow(count, pattern->axes[i].count, &count)) return INT64_MAX;
    return count;
}

struct range pattern_run(const struct pattern *pattern, int64_t index) {
    int64_t begin = pattern->first;
    for (int i = 1; i < pattern->axis_count; i++) {
        bool is_last = i == pattern->axis_count - 1;
        begin += (is_last ? index : index % pattern->axes[i].count) * pattern->axes[i].stride;
        if (!is_last) index /= pattern->axes[i].count;
    }
    return (struct range){(uint64_t)begin, (uint64_t)(begin + pattern->axes[0].count)};
}
