/* Runs all the rounds of a loop at once, with a symbol for their count, or else a few of them one by one.
 *
 * That each carried variable grows by a fixed stride, and that the loop is over after so many rounds, are only guesses.
 * A run under them shows whether they hold for the next round too; if not, it is undone and they are weakened. */
#include "layer/proof/bounds.h"
#include "layer/proof/machine.h"

enum { MOST_UNROLLED = 32, MOST_GEOMETRIC = 64, NO_END = -1 };

struct loop {
    struct machine *machine;
    const struct step *step;
    struct landing returns, breaks; /* of those who jumped before these rounds */
    /* What to go back to. */
    struct state entry;
    size_t access_count, passage_count;
    struct sequel *sequels;
    bool is_endless; /* no bound on its rounds could be shown */
};

#define EACH_CARRIED(carried, loop)                                                                                    \
    for (const struct step *(carried) = &(loop)->machine->steps[(loop)->step->c]; (carried)->op == STEP_CARRIED;       \
         (carried) = &(loop)->machine->steps[(carried)->c])

static struct hunch *hunch_for(const struct machine *machine, const struct step *step) {
    return &machine->hunches[step - machine->steps];
}

static struct loop loop_from_here(struct machine *machine, const struct step *step) {
    struct loop loop = {.machine = machine,
                        .step = step,
                        .entry = state_fork(&machine->now),
                        .returns = machine->landings[JUMP_RETURN],
                        .breaks = machine->landings[JUMP_BREAK],
                        .access_count = machine->trace->access_count,
                        .passage_count = machine->trace->passage_count,
                        .sequels = machine->trace->sequels};
    return loop;
}

static void undo(struct loop *loop) {
    struct machine *machine = loop->machine;
    machine->now = loop->entry;
    machine->landings[JUMP_RETURN] = machine->landings[JUMP_BREAK] = (struct landing){0};
    machine->trace->access_count = loop->access_count;
    machine->trace->passage_count = loop->passage_count;
    machine->trace->sequels = loop->sequels;
}

/* An endless loop's counter is its round modulo 2^32, which says nothing of a wider variable. */
static bool has_stride(const struct loop *loop, const struct step *carried) {
    const struct hunch *hunch = hunch_for(loop->machine, carried);
    return !hunch->is_irregular && !form_is_wild(loop->entry.variables[carried->value].form) &&
           !(loop->is_endless && hunch->stride && carried->bits == 64);
}

static struct value value_in_round(const struct loop *loop, const struct step *carried, struct form round) {
    struct value value = loop->entry.variables[carried->value];
    const struct hunch *hunch = hunch_for(loop->machine, carried);
    if (has_stride(loop, carried)) value.form = form_add(loop->machine->work, value.form, hunch->stride, round);
    else value.form = form_wild();
    if (hunch->changes_object) value.object = NO_OBJECT;
    return value;
}

static void start_round(const struct loop *loop, struct form round) {
    struct machine *machine = loop->machine;
    machine->now = loop->entry;
    EACH_CARRIED(carried, loop) state_set(machine, &machine->now, carried->value, value_in_round(loop, carried, round));
}

static void run_test(struct machine *machine, const struct step *step) {
    jump(machine, JUMP_BREAK, evaluate_condition(machine, step->a));
}

static struct form new_counter(struct machine *machine, int64_t most, struct rounds *rounds) {
    struct form counter = form_fresh(machine->work, (struct span){0, most}, ROLE_COUNTER, false);
    if (counter.count > 0) counter.terms[0].symbol->rounds = rounds;
    return counter;
}

/* How many rounds would reach their end if nothing wrapped. */
static int64_t guess_rounds(struct loop *loop) {
    struct machine *machine = loop->machine;
    int64_t longest = 0;
    EACH_CARRIED(carried, loop)
    if (has_stride(loop, carried)) longest = greater(longest, magnitude(hunch_for(machine, carried)->stride));
    if (!longest) return NO_END;

    int64_t most = lesser((int64_t)1 << 33, FORM_LIMIT / 256 / longest), last = most;
    struct form counter = new_counter(machine, most, work_take_zeroed(machine->work, sizeof(struct rounds)));
    bool was_guessing = machine->is_guessing;
    machine->is_guessing = true;
    start_round(loop, counter);
    run_test(machine, loop->step);
    if (machine->now.path) last = bound_above(machine->work, machine->now.path, counter, INT64_MIN);
    if (last == most && (loop->step->value & LOOP_BREAKS)) {
        evaluate(machine, loop->step->b);
        if (machine->now.path) last = bound_above(machine->work, machine->now.path, counter, INT64_MIN);
    }
    if (!machine->now.path) last = -1;
    machine->is_guessing = was_guessing;
    undo(loop);
    return last == most ? NO_END : greater(last + 1, 0);
}

/* At the end of a round: whether the carried variables are as the next expects them. Mends the hunches if not. */
static bool strides_hold(const struct loop *loop, struct form round, bool may_learn) {
    struct machine *machine = loop->machine;
    bool hold = true;
    EACH_CARRIED(carried, loop) {
        struct hunch *hunch = hunch_for(machine, carried);
        struct value before = value_in_round(loop, carried, round), after = machine->now.variables[carried->value];
        if (before.object != NO_OBJECT && after.object != before.object) {
            hunch->changes_object = hunch->is_irregular = true;
            hold = false;
        }
        if (!has_stride(loop, carried)) continue;
        struct form growth = form_add(machine->work, after.form, -1, before.form);
        int64_t stride = integer_wrap((uint64_t)growth.constant, (struct integer_type){(int)carried->bits, true});
        if (form_is_constant(growth) && stride == hunch->stride && after.object == before.object) continue;
        hold = false;
        if (may_learn && form_is_constant(growth) && stride > -FORM_LIMIT && stride < FORM_LIMIT)
            hunch->stride = stride;
        else hunch->is_irregular = true;
    }
    return hold;
}

/* Whether whoever passes the test in some round has passed it in all before. */
static bool test_is_monotonic(const struct loop *loop, const struct symbol *counter) {
    if (counter->low) return false;
    for (const struct path *fact = loop->machine->now.path; fact && fact != loop->entry.path; fact = fact->before) {
        if (fact->kind != FACT_CONDITION || fact->is_equality || form_factor_of(fact->form, counter) > 0) return false;
        for (int i = 0; i < fact->form.count; i++)
            if (fact->form.terms[i].symbol->root->id > counter->id) return false;
    }
    return true;
}

/* Keeps the terms from before the loop, whose symbols' ids end at `last_outer`, and only the range of the rest. */
static struct form without_inner_symbols(struct work *work, struct path *path, struct form form, int last_outer,
                                         bool varies) {
    struct term terms[MOST_TERMS];
    int count = 0;
    form = form_current(work, form);
    for (int i = 0; i < form.count; i++)
        if (form.terms[i].symbol->root->id > last_outer) terms[count++] = form.terms[i];
    if (!count) return form;
    struct form inner = form_from(work, 0, terms, count);
    struct span span = bounds_of(work, path, inner);
    int64_t stride = form_stride(inner);
    span = (struct span){span.least / stride, span.most / stride};
    struct form range = form_fresh(work, span, ROLE_UNKNOWN, varies || form_varies(inner));
    return form_add(work, form_add(work, form, -1, inner), stride, range);
}

/* Those who leave in some round, by either jump, do not share its counter with anybody. */
static void settle_leavers(const struct loop *loop, enum jump kind, int last_outer, bool varies) {
    struct machine *machine = loop->machine;
    struct state *leavers = &machine->landings[kind].state;
    if (!leavers->path) return;
    for (word i = 0; i < machine->trace->kernel->traits.slice_variables; i++) {
        struct value value = leavers->variables[i];
        if (value.form.count <= 0 || value.form.terms == loop->entry.variables[i].form.terms) continue;
        value.form = without_inner_symbols(machine->work, leavers->path, value.form, last_outer, varies);
        state_set(machine, leavers, i, value);
    }
    leavers->path = path_with_gap(machine->work, loop->entry.path, varies);
}

static void add_sequel(struct trace *trace, struct phase *from, struct phase *to) {
    struct sequel *sequel = work_take(&trace->work, sizeof *sequel);
    *sequel = (struct sequel){trace->sequels, from, to};
    trace->sequels = sequel;
}

/* The phase in which a round ends runs on into the next round's first, and into a new one for after the last. */
static void close_phases(const struct loop *loop, struct rounds *rounds) {
    struct machine *machine = loop->machine;
    for (int space = 0; space < FENCED_SPACES; space++) {
        struct phase *tail = machine->now.phases[space], *head = rounds->head[space] = loop->entry.phases[space];
        if (!machine->now.path || phase_find(tail) == phase_find(head)) continue;
        machine->now.phases[space] = work_take_zeroed(machine->work, sizeof(struct phase));
        add_sequel(machine->trace, tail, head);
        add_sequel(machine->trace, tail, machine->now.phases[space]);
    }
}

enum outcome { RAN, MENDED, BLURRED };

/* Runs rounds 0 to count - 1 at once. Leaves the path on which the round after them starts. */
static enum outcome run_together(struct loop *loop, int64_t count, bool may_learn) {
    struct machine *machine = loop->machine;
    struct trace *trace = machine->trace;
    int last_outer = machine->work->symbol_count, jumps = jumps_so_far(machine);
    struct rounds *rounds = work_take_zeroed(machine->work, sizeof *rounds);
    struct form counter = new_counter(machine, count == NO_END ? UINT32_MAX : count - 1, rounds);

    start_round(loop, counter);
    run_test(machine, loop->step);
    rounds->are_sure = count != NO_END && counter.count > 0 && test_is_monotonic(loop, counter.terms[0].symbol);
    int jumps_by_test = jumps_so_far(machine);
    evaluate(machine, loop->step->b);
    if (machine->now.path && !strides_hold(loop, counter, may_learn)) return MENDED;

    const struct path *entry = loop->entry.path;
    bool varies = path_varies_since(machine->now.path, entry) ||
                  path_varies_since(machine->landings[JUMP_RETURN].state.path, entry) ||
                  path_varies_since(machine->landings[JUMP_BREAK].state.path, entry);
    for (size_t i = loop->passage_count; i < trace->passage_count && varies; i++)
        if (trace->passages[i].site->kind == SITE_BARRIER) trace->passages[i].is_proved = false;
    rounds->are_sure &= jumps_so_far(machine) == jumps_by_test;
    rounds->end = trace->access_count;
    close_phases(loop, rounds);
    settle_leavers(loop, JUMP_RETURN, last_outer, varies);
    settle_leavers(loop, JUMP_BREAK, last_outer, varies);
    if (machine->now.path)
        machine->now.path =
            jumps_so_far(machine) == jumps ? loop->entry.path : path_with_gap(machine->work, loop->entry.path, varies);
    return rounds->are_blurred ? BLURRED : RAN;
}

/* Whether everybody leaves in the round after the first `count`. */
static bool ends_after(struct loop *loop, int64_t count) {
    struct machine *machine = loop->machine;
    struct state end = machine->now;
    if (!end.path) return true;
    start_round(loop, form_constant(count));
    machine->now.path = end.path;
    for (int space = 0; space < FENCED_SPACES; space++) machine->now.phases[space] = end.phases[space];
    run_test(machine, loop->step);
    evaluate(machine, loop->step->b);
    return !machine->now.path;
}

static bool is_irregular(const struct loop *loop) {
    EACH_CARRIED(carried, loop)
    if (hunch_for(loop->machine, carried)->is_irregular && !form_is_wild(loop->entry.variables[carried->value].form))
        return true;
    return false;
}

static void join_earlier_leavers(const struct loop *loop) {
    struct machine *machine = loop->machine;
    struct state returned = machine->landings[JUMP_RETURN].state, broke = machine->landings[JUMP_BREAK].state;
    machine->landings[JUMP_RETURN] = loop->returns;
    machine->landings[JUMP_BREAK] = loop->breaks;
    jump(machine, JUMP_RETURN, returned);
    jump(machine, JUMP_BREAK, broke);
}

/* Runs what is left of the loop; or, if it may decline and the loop would do better unrolled, nothing. Returns how many
 * rounds to unroll. */
static int summarise(struct machine *machine, const struct step *step, bool may_decline) {
    struct loop loop = loop_from_here(machine, step);
    undo(&loop);
    for (bool may_learn = true;; may_learn = false) {
        int64_t count = loop.is_endless ? NO_END : guess_rounds(&loop);
        bool was_endless = loop.is_endless;
        loop.is_endless = count == NO_END;
        enum outcome outcome = count ? run_together(&loop, count, may_learn) : RAN;
        bool is_short = count != NO_END && count <= MOST_UNROLLED;
        if (outcome == MENDED) loop.is_endless = was_endless;
        else if (may_decline && is_short && (outcome == BLURRED || is_irregular(&loop))) {
            undo(&loop);
            join_earlier_leavers(&loop);
            return (int)count + 1;
        } else if (loop.is_endless || ends_after(&loop, count)) break;
        else loop.is_endless = true;
        undo(&loop);
    }
    join_earlier_leavers(&loop);
    machine->now.path = NULL;
    return 0;
}

/* Strides that were wrong with the counter as a symbol may be right with it as a number. */
static void forget_strides(struct machine *machine) {
    size_t count = machine->trace->kernel->step_count;
    work_spend(machine->work, (long)count / 2);
    for (size_t i = 0; i < count; i++) machine->hunches[i].is_irregular = false;
}

static void run_round(struct machine *machine, const struct step *step) {
    run_test(machine, step);
    evaluate(machine, step->b);
}

static void run_rounds(struct machine *machine, const struct step *step) {
    struct hunch *hunch = hunch_for(machine, step);
    int jumps = jumps_so_far(machine);
    if (step->value & LOOP_IS_GEOMETRIC) {
        for (int i = 0; i < MOST_GEOMETRIC && machine->now.path && jumps_so_far(machine) == jumps; i++)
            run_round(machine, step);
    }
    if (machine->now.path && !hunch->unrolled) {
        hunch->unrolled = summarise(machine, step, !machine->is_guessing);
        if (hunch->unrolled) forget_strides(machine);
    }
    for (int i = 0; i < hunch->unrolled && machine->now.path; i++) run_round(machine, step);
    if (machine->now.path) summarise(machine, step, false);
}

void run_loop(struct machine *machine, word index) {
    struct path *entry = machine->now.path;
    int jumps = jumps_so_far(machine);
    struct landing outer = machine->landings[JUMP_BREAK];
    machine->landings[JUMP_BREAK] = (struct landing){0};
    run_rounds(machine, &machine->steps[index]);
    machine->now = machine->landings[JUMP_BREAK].state;
    machine->landings[JUMP_BREAK] = outer;
    regroup(machine, entry, jumps);
}
