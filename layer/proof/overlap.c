/* Each work-item gets its own copy of the symbols, and each pair of copies an unknown for their difference. The facts
 * of both paths and the overlap of the addresses are then a small system of integer inequalities, which is refuted by
 * narrowing ranges and by trying cases. */
#include "layer/proof/overlap.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_UNKNOWNS = 128, MOST_ROWS = 96, MOST_FACTS = 20, MOST_SWEEPS = 8, MOST_CASES = 200, MOST_DEPTH = 48 };
enum { FIRST, SECOND, DIFFERENCE, NONE = -1 };
#define UNBOUNDED (4 * AFFINE_LIMIT)

struct entry {
    int unknown;
    int64_t factor;
};

/* The sum of the entries lies in the span. */
struct row {
    struct entry *entries;
    int count;
    struct span span;
};

struct system {
    struct trace *trace;
    const struct pair *pair;
    struct span ranges[MOST_UNKNOWNS];
    bool is_identity[MOST_UNKNOWNS]; /* a difference of ids; one of these must not be 0 */
    struct row rows[MOST_ROWS];      /* the first is that of the addresses, by falling factor */
    int unknown_count, row_count, cases;
};

static int new_unknown(struct system *system, struct span range) {
    if (system->unknown_count == MOST_UNKNOWNS) work_abandon(&system->trace->work);
    system->ranges[system->unknown_count] = range;
    system->is_identity[system->unknown_count] = false;
    return system->unknown_count++;
}

static struct row *new_row(struct system *system, int room, struct span span) {
    if (system->row_count == MOST_ROWS) work_abandon(&system->trace->work);
    struct row *row = &system->rows[system->row_count++];
    *row = (struct row){work_take(&system->trace->work, (size_t)room * sizeof(struct entry)), 0, span};
    return row;
}

static void add_entry(struct row *row, int unknown, int64_t factor) {
    if (factor) row->entries[row->count++] = (struct entry){unknown, factor};
}

/* A new unknown for a + sign * b. */
static int new_sum(struct system *system, int a, int sign, int b) {
    struct span x = system->ranges[a], y = system->ranges[b];
    int sum = new_unknown(system, sign > 0 ? (struct span){x.least + y.least, x.most + y.most}
                                           : (struct span){x.least - y.most, x.most - y.least});
    struct row *row = new_row(system, 3, (struct span){0, 0});
    add_entry(row, a, 1);
    add_entry(row, b, sign);
    add_entry(row, sum, -1);
    return sum;
}

/* A phase that lies wholly inside a round is in the same round for all of the group. */
static bool is_shared(const struct pair *pair, const struct symbol *symbol) {
    if (pair->pairing != PAIR_IN_ONE_GROUP) return false;
    const struct phase *head = symbol->rounds && pair->phase ? symbol->rounds->head[pair->space] : NULL;
    return symbol->role == ROLE_GROUP_ID || (head && phase_find(symbol->rounds->head[pair->space]) != pair->phase);
}

static int unknown_for(struct system *system, struct symbol *symbol, int copy) {
    if (symbol->mark != system->trace->marks) {
        symbol->mark = system->trace->marks;
        symbol->columns[FIRST] = symbol->columns[SECOND] = symbol->columns[DIFFERENCE] = NONE;
    }
    if (is_shared(system->pair, symbol)) copy = FIRST;
    if (symbol->columns[copy] != NONE) return symbol->columns[copy];
    if (copy != DIFFERENCE) return symbol->columns[copy] = new_unknown(system, (struct span){0, symbol->most});
    int first = unknown_for(system, symbol, FIRST), second = unknown_for(system, symbol, SECOND);
    return symbol->columns[copy] = new_sum(system, first, -1, second);
}

/* The first work-item's `a` less the second's `b` lies in `span`. */
static void fill_difference(struct system *system, struct row *row, struct affine a, struct affine b) {
    row->span.least -= a.constant - b.constant;
    row->span.most -= a.constant - b.constant;
    for (int i = 0; i < a.count; i++) {
        struct term term = a.terms[i];
        int64_t other = affine_factor_of(b, term.symbol);
        if (is_shared(system->pair, term.symbol)) term.factor -= other;
        bool cancels = other == a.terms[i].factor;
        if (term.factor) add_entry(row, unknown_for(system, term.symbol, cancels ? DIFFERENCE : FIRST), term.factor);
    }
    for (int i = 0; i < b.count; i++) {
        struct term term = b.terms[i];
        int64_t other = affine_factor_of(a, term.symbol);
        if (other != term.factor && !(other && is_shared(system->pair, term.symbol)))
            add_entry(row, unknown_for(system, term.symbol, SECOND), -term.factor);
    }
}

static void add_identity(struct system *system, struct affine id) {
    id = affine_current(&system->trace->work, id);
    for (int i = 0; i < id.count; i++) system->is_identity[unknown_for(system, id.terms[i].symbol, DIFFERENCE)] = true;
}

static int by_falling_factor(const void *a, const void *b) {
    int64_t x = magnitude(((const struct entry *)a)->factor), y = magnitude(((const struct entry *)b)->factor);
    return (x < y) - (x > y);
}

/* Unknowns with one factor, such as two loops' counters, are tried as their sum and not pair by pair. */
static void order_addresses(struct system *system) {
    struct row *row = &system->rows[0];
    qsort(row->entries, (size_t)row->count, sizeof *row->entries, by_falling_factor);
    int kept = 0;
    for (int i = 0; i < row->count; i++) {
        struct entry entry = row->entries[i], *last = &row->entries[kept ? kept - 1 : 0];
        if (kept && magnitude(last->factor) == magnitude(entry.factor))
            last->unknown = new_sum(system, last->unknown, last->factor == entry.factor ? 1 : -1, entry.unknown);
        else row->entries[kept++] = entry;
    }
    row->count = kept;
}

static bool is_relevant(const struct system *system, struct affine affine) {
    for (int i = 0; i < affine.count; i++)
        if (affine.terms[i].symbol->mark == system->trace->marks) return true;
    return false;
}

static void add_facts(struct system *system, struct path *path, int copy, const struct path *other) {
    struct work *work = &system->trace->work;
    for (int count = 0; path && count < MOST_FACTS; path = path->before) {
        work_spend(work, 1);
        struct affine affine = path->affine = affine_current(work, path->affine);
        if (!is_relevant(system, affine)) continue;
        if (system->row_count + affine.count + 2 > MOST_ROWS ||
            system->unknown_count + 3 * affine.count > MOST_UNKNOWNS)
            return;
        count++;
        struct row *row = new_row(system, affine.count,
                                  (struct span){-affine.constant, path->is_equality ? -affine.constant : UNBOUNDED});
        for (int i = 0; i < affine.count; i++)
            add_entry(row, unknown_for(system, affine.terms[i].symbol, copy), affine.terms[i].factor);
        if (copy == FIRST && path->is_equality && path_passes(other, path))
            fill_difference(system, new_row(system, affine.count, (struct span){0, 0}), affine, affine);
    }
}

static struct span span_of(struct entry entry, const struct span *ranges) {
    int64_t a = entry.factor * ranges[entry.unknown].least, b = entry.factor * ranges[entry.unknown].most;
    return (struct span){lesser(a, b), greater(a, b)};
}

static inline struct span sum_of(const struct row *row, const struct span *ranges) {
    struct span sum = {0, 0};
    for (int i = 0; i < row->count; i++) {
        struct span part = span_of(row->entries[i], ranges);
        sum = (struct span){sum.least + part.least, sum.most + part.most};
    }
    return sum;
}

/* False if the row cannot hold. */
static bool narrow_by(const struct row *row, struct span *ranges, bool *changed) {
    struct span sum = sum_of(row, ranges);
    int64_t room_above = row->span.most - sum.least, room_below = sum.most - row->span.least;
    if (room_above < 0 || room_below < 0) return false;
    if (sum.least >= row->span.least && sum.most <= row->span.most) return true;
    for (int i = 0; i < row->count; i++) {
        struct span *range = &ranges[row->entries[i].unknown], was = *range;
        int64_t factor = row->entries[i].factor, step = magnitude(factor), width = step * (was.most - was.least);
        int64_t up = factor > 0 ? room_above : room_below, down = factor > 0 ? room_below : room_above;
        if (width > up) range->most = was.least + up / step;
        if (width > down) range->least = was.most - down / step;
        if (range->least > range->most) return false;
        *changed |= width > up || width > down;
    }
    return true;
}

/* The leading entries move in steps of their common divisor, and the rest must be able to make up the remainder. */
static bool strides_allow(const struct row *row, const struct span *ranges) {
    struct span rest = sum_of(row, ranges);
    int64_t stride = 0;
    for (int i = 0; i < row->count && stride != 1; i++) {
        struct span part = span_of(row->entries[i], ranges);
        if (part.least == part.most) continue;
        rest = (struct span){rest.least - part.least, rest.most - part.most};
        stride = common_divisor(row->entries[i].factor, stride);
        if (ceiling_divide(row->span.least - rest.most, stride) > floor_divide(row->span.most - rest.least, stride))
            return false;
    }
    return true;
}

static bool may_differ(const struct system *system, const struct span *ranges) {
    for (int i = 0; i < system->unknown_count; i++)
        if (system->is_identity[i] && (ranges[i].least || ranges[i].most)) return true;
    return false;
}

/* The addresses alone often settle it, digit by digit, for less than a sweep of all rows. */
static bool narrow_by_addresses(const struct system *system, struct span *ranges) {
    bool changed = true;
    for (int i = 0; i < system->rows[0].count && changed; i++) {
        changed = false;
        if (!narrow_by(&system->rows[0], ranges, &changed)) return false;
    }
    return true;
}

static bool narrow(const struct system *system, struct span *ranges) {
    bool changed = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && changed; sweep++) {
        changed = false;
        work_spend(&system->trace->work, 5L * system->row_count);
        if (!narrow_by_addresses(system, ranges) || !may_differ(system, ranges)) return false;
        for (int i = system->row_count - 1; i >= 0; i--)
            if (!narrow_by(&system->rows[i], ranges, &changed)) return false;
        if (!may_differ(system, ranges)) return false;
    }
    return strides_allow(&system->rows[0], ranges);
}

/* First makes the two work-items differ, then their addresses meet. NONE if both are done. */
static int next_to_try(const struct system *system, const struct span *ranges) {
    int open = NONE;
    bool differ = false;
    for (int i = 0; i < system->unknown_count && !differ; i++) {
        if (!system->is_identity[i]) continue;
        differ = ranges[i].least > 0 || ranges[i].most < 0;
        if (ranges[i].least < ranges[i].most) open = i;
    }
    if (!differ) return open;
    for (int i = 0; i < system->rows[0].count; i++) {
        int unknown = system->rows[0].entries[i].unknown;
        if (ranges[unknown].least < ranges[unknown].most) return unknown;
    }
    return NONE;
}

static bool may_hold(struct system *system, struct span *ranges, int depth) {
    if (!narrow(system, ranges)) return false;
    int unknown = next_to_try(system, ranges);
    if (unknown == NONE || ++system->cases > MOST_CASES || depth == MOST_DEPTH) return true;

    struct span range = ranges[unknown];
    int64_t pivot = range.least <= 0 && range.most >= 0 ? 0 : range.least + (range.most - range.least) / 2;
    struct span cases[] = {{pivot, pivot}, {pivot + 1, range.most}, {range.least, pivot - 1}};
    size_t size = (size_t)system->unknown_count * sizeof *ranges;
    struct span *copy = work_take(&system->trace->work, size);
    for (int i = 0; i < 3; i++) {
        if (cases[i].least > cases[i].most) continue;
        memcpy(copy, ranges, size);
        copy[unknown] = cases[i];
        if (may_hold(system, copy, depth + 1)) return true;
    }
    return false;
}

static struct affine address_of(struct work *work, const struct access *access, int64_t distance) {
    struct affine address = affine_current(work, affine_plus(access->claim.offset, distance));
    return affine_is_constant(address) && (address.constant < -AFFINE_LIMIT || address.constant > AFFINE_LIMIT)
               ? affine_top()
               : address;
}

bool may_overlap(struct trace *trace, const struct pair *pair) {
    struct affine a = address_of(&trace->work, pair->a, pair->distance), b = address_of(&trace->work, pair->b, 0);
    if (affine_is_top(a) || affine_is_top(b)) a = b = affine_constant(0);
    struct system system;
    system.trace = trace;
    system.pair = pair;
    system.unknown_count = system.row_count = system.cases = 0;
    trace->marks++;

    struct span overlaps = {1 - pair->a->claim.size, pair->b->claim.size - 1};
    fill_difference(&system, new_row(&system, a.count + b.count, overlaps), a, b);
    for (int dimension = 0; dimension < 3; dimension++) {
        if (pair->pairing != PAIR_ACROSS_GROUPS) add_identity(&system, trace->local_ids[dimension]);
        if (pair->pairing != PAIR_IN_ONE_GROUP) add_identity(&system, trace->group_ids[dimension]);
    }
    order_addresses(&system);
    for (const struct relation *each = pair->relations; each < pair->relations + pair->relation_count; each++) {
        struct affine own = affine_current(&trace->work, each->a), other = affine_current(&trace->work, each->b);
        fill_difference(&system, new_row(&system, own.count + other.count, each->span), own, other);
    }
    if (!strides_allow(&system.rows[0], system.ranges) || !narrow(&system, system.ranges)) return false;
    add_facts(&system, pair->a->path, FIRST, pair->b->path);
    add_facts(&system, pair->b->path, SECOND, pair->a->path);
    return may_hold(&system, system.ranges, 0);
}
