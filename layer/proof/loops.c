/* Runs all the rounds of a loop at once, with a symbol for their count, or else a few of them one by one.
 *
 * That each carried variable grows by a fixed stride, and that the loop is over after so many rounds, are only guesses.
 * A run under them shows whether they hold for the next round too; if not, it is undone and they are weakened. */
#include "layer/proof/bounds.h"
#include "layer/proof/interpreter.h"

#include <math.h>

enum { MOST_UNROLLED = 32, MOST_GEOMETRIC = 64, NO_END = -1 };

struct loop {
    struct interpreter *interpreter;
    const struct step *step;
    struct landing returns, breaks; /* of those who jumped before these rounds */
    /* What to go back to. */
    struct state entry;
    size_t access_count, passage_count;
    struct sequel *sequels;
    bool is_endless; /* no bound on its rounds could be shown */
};

#define EACH_CARRIED(carried, loop)                                                                                    \
    for (const struct step *(carried) = &(loop)->interpreter->steps[(loop)->step->c]; (carried)->op == STEP_CARRIED;   \
         (carried) = &(loop)->interpreter->steps[(carried)->c])

static struct guess *guess_for(const struct interpreter *interpreter, const struct step *step) {
    return &interpreter->guesses[step - interpreter->steps];
}

static struct loop loop_from_here(struct interpreter *interpreter, const struct step *step) {
    struct loop loop = {.interpreter = interpreter,
                        .step = step,
                        .entry = state_fork(&interpreter->now),
                        .returns = interpreter->landings[JUMP_RETURN],
                        .breaks = interpreter->landings[JUMP_BREAK],
                        .access_count = interpreter->trace->access_count,
                        .passage_count = interpreter->trace->passage_count,
                        .sequels = interpreter->trace->sequels};
    return loop;
}

static void undo(struct loop *loop) {
    struct interpreter *interpreter = loop->interpreter;
    interpreter->now = loop->entry;
    interpreter->landings[JUMP_RETURN] = interpreter->landings[JUMP_BREAK] = (struct landing){0};
    interpreter->trace->access_count = loop->access_count;
    interpreter->trace->passage_count = loop->passage_count;
    interpreter->trace->sequels = loop->sequels;
}

/* An endless loop's counter is its round modulo 2^32, which says nothing of a wider variable. */
static bool has_stride(const struct loop *loop, const struct step *carried) {
    const struct guess *guess = guess_for(loop->interpreter, carried);
    return !guess->is_irregular && !affine_is_top(loop->entry.variables[carried->value].affine) &&
           !(loop->is_endless && guess->stride && carried->bits == 64);
}

static struct value value_in_round(const struct loop *loop, const struct step *carried, struct affine round) {
    struct value value = loop->entry.variables[carried->value];
    const struct guess *guess = guess_for(loop->interpreter, carried);
    if (has_stride(loop, carried))
        value.affine = affine_add(loop->interpreter->work, value.affine, guess->stride, round);
    else value.affine = affine_top();
    if (guess->changes_object) value.object = NO_OBJECT;
    return value;
}

static void start_round(const struct loop *loop, struct affine round) {
    struct interpreter *interpreter = loop->interpreter;
    interpreter->now = loop->entry;
    EACH_CARRIED(carried, loop)
    state_set(interpreter, &interpreter->now, carried->value, value_in_round(loop, carried, round));
}

static void run_test(struct interpreter *interpreter, const struct step *step) {
    jump(interpreter, JUMP_BREAK, evaluate_condition(interpreter, step->a));
}

static struct affine new_counter(struct interpreter *interpreter, int64_t most, struct rounds *rounds) {
    struct affine counter = affine_fresh(interpreter->work, (struct span){0, most}, ROLE_COUNTER, false);
    if (counter.count > 0) counter.terms[0].symbol->rounds = rounds;
    return counter;
}

/* How many rounds would reach their end if nothing wrapped. */
static int64_t guess_rounds(struct loop *loop) {
    struct interpreter *interpreter = loop->interpreter;
    int64_t longest = 0;
    EACH_CARRIED(carried, loop)
    if (has_stride(loop, carried)) longest = greater(longest, magnitude(guess_for(interpreter, carried)->stride));
    if (!longest) return NO_END;

    int64_t most = lesser((int64_t)1 << 33, AFFINE_LIMIT / 256 / longest), last = most;
    struct affine counter = new_counter(interpreter, most, work_take_zeroed(interpreter->work, sizeof(struct rounds)));
    bool was_guessing = interpreter->is_guessing;
    interpreter->is_guessing = true;
    start_round(loop, counter);
    run_test(interpreter, loop->step);
    if (interpreter->now.path) last = bound_above(interpreter->work, interpreter->now.path, counter, INT64_MIN);
    if (last == most && (loop->step->value & LOOP_BREAKS)) {
        evaluate(interpreter, loop->step->b);
        if (interpreter->now.path) last = bound_above(interpreter->work, interpreter->now.path, counter, INT64_MIN);
    }
    if (!interpreter->now.path) last = -1;
    interpreter->is_guessing = was_guessing;
    undo(loop);
    return last == most ? NO_END : greater(last + 1, 0);
}

/* At the end of a round: whether the carried variables are as the next expects them. Mends the guesses if not. */
static bool strides_hold(const struct loop *loop, struct affine round, bool may_learn) {
    struct interpreter *interpreter = loop->interpreter;
    bool hold = true;
    EACH_CARRIED(carried, loop) {
        struct guess *guess = guess_for(interpreter, carried);
        struct value before = value_in_round(loop, carried, round), after = interpreter->now.variables[carried->value];
        if (before.object != NO_OBJECT && after.object != before.object) {
            guess->changes_object = guess->is_irregular = true;
            hold = false;
        }
        if (!has_stride(loop, carried)) continue;
        struct affine growth = affine_add(interpreter->work, after.affine, -1, before.affine);
        int64_t stride = integer_wrap((uint64_t)growth.constant, (struct integer_type){(int)carried->bits, true});
        if (affine_is_constant(growth) && stride == guess->stride && after.object == before.object) continue;
        hold = false;
        if (may_learn && affine_is_constant(growth) && stride > -AFFINE_LIMIT && stride < AFFINE_LIMIT)
            guess->stride = stride;
        else guess->is_irregular = true;
    }
    return hold;
}

/* Whether whoever passes the test in some round has passed it in all before. */
static bool test_is_monotonic(const struct loop *loop, const struct symbol *counter) {
    if (counter->low) return false;
    for (const struct path *fact = loop->interpreter->now.path; fact && fact != loop->entry.path; fact = fact->before) {
        if (fact->kind != FACT_CONDITION || fact->is_equality || affine_factor_of(fact->affine, counter) > 0)
            return false;
        for (int i = 0; i < fact->affine.count; i++)
            if (fact->affine.terms[i].symbol->root->id > counter->id) return false;
    }
    return true;
}

/* Keeps the terms from before the loop, whose symbols' ids end at `last_outer`, and only the range of the rest. */
static struct affine without_inner_symbols(struct work *work, struct path *path, struct affine affine, int last_outer,
                                           bool varies) {
    struct term terms[MOST_TERMS];
    int count = 0;
    affine = affine_current(work, affine);
    for (int i = 0; i < affine.count; i++)
        if (affine.terms[i].symbol->root->id > last_outer) terms[count++] = affine.terms[i];
    if (!count) return affine;
    struct affine inner = affine_from(work, 0, terms, count);
    struct span span = bounds_of(work, path, inner);
    int64_t stride = affine_stride(inner);
    span = (struct span){span.least / stride, span.most / stride};
    struct affine range = affine_fresh(work, span, ROLE_UNKNOWN, varies || affine_varies(inner));
    return affine_add(work, affine_add(work, affine, -1, inner), stride, range);
}

/* Those who leave in some round, by either jump, do not share its counter with anybody. */
static void settle_leavers(const struct loop *loop, enum jump kind, int last_outer, bool varies) {
    struct interpreter *interpreter = loop->interpreter;
    struct state *leavers = &interpreter->landings[kind].state;
    if (!leavers->path) return;
    for (word i = 0; i < interpreter->trace->kernel->traits.slice_variables; i++) {
        struct value value = leavers->variables[i];
        if (value.affine.count <= 0 || value.affine.terms == loop->entry.variables[i].affine.terms) continue;
        value.affine = without_inner_symbols(interpreter->work, leavers->path, value.affine, last_outer, varies);
        state_set(interpreter, leavers, i, value);
    }
    leavers->path = path_with_gap(interpreter->work, loop->entry.path, varies);
}

static void add_sequel(struct trace *trace, struct phase *from, struct phase *to) {
    struct sequel *sequel = work_take(&trace->work, sizeof *sequel);
    *sequel = (struct sequel){trace->sequels, from, to};
    trace->sequels = sequel;
}

/* The phase in which a round ends runs on into the next round's first, and into a new one for after the last. */
static void close_phases(const struct loop *loop, struct rounds *rounds) {
    struct interpreter *interpreter = loop->interpreter;
    for (int space = 0; space < FENCED_SPACES; space++) {
        struct phase *tail = interpreter->now.phases[space], *head = rounds->head[space] = loop->entry.phases[space];
        if (!interpreter->now.path || phase_find(tail) == phase_find(head)) continue;
        interpreter->now.phases[space] = work_take_zeroed(interpreter->work, sizeof(struct phase));
        add_sequel(interpreter->trace, tail, head);
        add_sequel(interpreter->trace, tail, interpreter->now.phases[space]);
    }
}

enum outcome { RAN, MENDED, WIDENED };

/* Runs rounds 0 to count - 1 at once. Leaves the path on which the round after them starts. */
static enum outcome run_together(struct loop *loop, int64_t count, bool may_learn) {
    struct interpreter *interpreter = loop->interpreter;
    struct trace *trace = interpreter->trace;
    int last_outer = interpreter->work->symbol_count, jumps = jumps_so_far(interpreter);
    struct rounds *rounds = work_take_zeroed(interpreter->work, sizeof *rounds);
    struct affine counter = new_counter(interpreter, count == NO_END ? UINT32_MAX : count - 1, rounds);

    double repeats = interpreter->repeats;
    interpreter->repeats *= count == NO_END ? INFINITY : (double)count;
    start_round(loop, counter);
    run_test(interpreter, loop->step);
    rounds->are_sure = count != NO_END && counter.count > 0 && test_is_monotonic(loop, counter.terms[0].symbol);
    int jumps_by_test = jumps_so_far(interpreter);
    evaluate(interpreter, loop->step->b);
    interpreter->repeats = repeats;
    if (interpreter->now.path && !strides_hold(loop, counter, may_learn)) return MENDED;

    const struct path *entry = loop->entry.path;
    bool varies = path_varies_since(interpreter->now.path, entry) ||
                  path_varies_since(interpreter->landings[JUMP_RETURN].state.path, entry) ||
                  path_varies_since(interpreter->landings[JUMP_BREAK].state.path, entry);
    for (size_t i = loop->passage_count; i < trace->passage_count && varies; i++)
        if (trace->passages[i].site->kind == SITE_BARRIER) trace->passages[i].is_proved = false;
    rounds->are_sure &= jumps_so_far(interpreter) == jumps_by_test;
    rounds->end = trace->access_count;
    close_phases(loop, rounds);
    settle_leavers(loop, JUMP_RETURN, last_outer, varies);
    settle_leavers(loop, JUMP_BREAK, last_outer, varies);
    if (interpreter->now.path)
        interpreter->now.path = jumps_so_far(interpreter) == jumps
                                    ? loop->entry.path
                                    : path_with_gap(interpreter->work, loop->entry.path, varies);
    return rounds->are_widened ? WIDENED : RAN;
}

/* Whether everybody leaves in the round after the first `count`. */
static bool ends_after(struct loop *loop, int64_t count) {
    struct interpreter *interpreter = loop->interpreter;
    struct state end = interpreter->now;
    if (!end.path) return true;
    start_round(loop, affine_constant(count));
    interpreter->now.path = end.path;
    for (int space = 0; space < FENCED_SPACES; space++) interpreter->now.phases[space] = end.phases[space];
    run_test(interpreter, loop->step);
    evaluate(interpreter, loop->step->b);
    return !interpreter->now.path;
}

static bool is_irregular(const struct loop *loop) {
    EACH_CARRIED(carried, loop)
    if (guess_for(loop->interpreter, carried)->is_irregular &&
        !affine_is_top(loop->entry.variables[carried->value].affine))
        return true;
    return false;
}

static void join_earlier_leavers(const struct loop *loop) {
    struct interpreter *interpreter = loop->interpreter;
    struct state returned = interpreter->landings[JUMP_RETURN].state, broke = interpreter->landings[JUMP_BREAK].state;
    interpreter->landings[JUMP_RETURN] = loop->returns;
    interpreter->landings[JUMP_BREAK] = loop->breaks;
    jump(interpreter, JUMP_RETURN, returned);
    jump(interpreter, JUMP_BREAK, broke);
}

/* Runs what is left of the loop; or, if it may decline and the loop would do better unrolled, nothing. Returns how many
 * rounds to unroll. */
static int summarise(struct interpreter *interpreter, const struct step *step, bool may_decline) {
    struct loop loop = loop_from_here(interpreter, step);
    undo(&loop);
    for (bool may_learn = true;; may_learn = false) {
        int64_t count = loop.is_endless ? NO_END : guess_rounds(&loop);
        bool was_endless = loop.is_endless;
        loop.is_endless = count == NO_END;
        enum outcome outcome = count ? run_together(&loop, count, may_learn) : RAN;
        bool is_short = count != NO_END && count <= MOST_UNROLLED;
        if (outcome == MENDED) loop.is_endless = was_endless;
        else if (may_decline && is_short && (outcome == WIDENED || is_irregular(&loop))) {
            undo(&loop);
            join_earlier_leavers(&loop);
            return (int)count + 1;
        } else if (loop.is_endless || ends_after(&loop, count)) break;
        else loop.is_endless = true;
        undo(&loop);
    }
    join_earlier_leavers(&loop);
    interpreter->now.path = NULL;
    return 0;
}

/* Strides that were wrong with the counter as a symbol may be right with it as a number. */
static void forget_strides(struct interpreter *interpreter) {
    size_t count = interpreter->trace->kernel->step_count;
    work_spend(interpreter->work, (long)count / 2);
    for (size_t i = 0; i < count; i++) interpreter->guesses[i].is_irregular = false;
}

static void run_round(struct interpreter *interpreter, const struct step *step) {
    run_test(interpreter, step);
    evaluate(interpreter, step->b);
}

static void run_rounds(struct interpreter *interpreter, const struct step *step) {
    struct guess *guess = guess_for(interpreter, step);
    int jumps = jumps_so_far(interpreter);
    if (step->value & LOOP_IS_GEOMETRIC) {
        for (int i = 0; i < MOST_GEOMETRIC && interpreter->now.path && jumps_so_far(interpreter) == jumps; i++)
            run_round(interpreter, step);
    }
    if (interpreter->now.path && !guess->unrolled) {
        guess->unrolled = summarise(interpreter, step, !interpreter->is_guessing);
        if (guess->unrolled) forget_strides(interpreter);
    }
    for (int i = 0; i < guess->unrolled && interpreter->now.path; i++) run_round(interpreter, step);
    if (interpreter->now.path) summarise(interpreter, step, false);
}

void run_loop(struct interpreter *interpreter, word index) {
    struct path *entry = interpreter->now.path;
    int jumps = jumps_so_far(interpreter);
    struct landing outer = interpreter->landings[JUMP_BREAK];
    interpreter->landings[JUMP_BREAK] = (struct landing){0};
    run_rounds(interpreter, &interpreter->steps[index]);
    interpreter->now = interpreter->landings[JUMP_BREAK].state;
    interpreter->landings[JUMP_BREAK] = outer;
    regroup(interpreter, entry, jumps);
}
