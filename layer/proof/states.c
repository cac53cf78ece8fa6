/* What is known at one point of the kernel, and how that is forked at branches and joined again. */
#include "layer/proof/bounds.h"
#include "layer/proof/machine.h"

#include <string.h>

void state_set(struct machine *machine, struct state *state, word variable, struct value value) {
    if (!state->owns_variables) {
        size_t size = (size_t)machine->trace->kernel->traits.slice_variables * sizeof value;
        state->variables = memcpy(work_take(machine->work, size), state->variables, size);
        state->owns_variables = true;
    }
    state->variables[variable] = value;
}

struct state state_fork(struct state *state) {
    state->owns_variables = false;
    return *state;
}

static struct form common_terms(struct work *work, struct form a, struct form b) {
    struct term terms[MOST_TERMS];
    int count = 0;
    for (int i = 0; i < a.count; i++)
        if (form_factor_of(b, a.terms[i].symbol) == a.terms[i].factor) terms[count++] = a.terms[i];
    return form_from(work, 0, terms, count);
}

static struct form form_join(struct work *work, struct path *a_path, struct form a, struct path *b_path,
                             struct form b) {
    if (form_is_wild(a) || form_is_wild(b)) return form_wild();
    a = form_current(work, a);
    b = form_current(work, b);
    if (form_has_same_terms(a, b) && a.constant == b.constant) return a;
    struct form common = common_terms(work, a, b);
    a = form_add(work, a, -1, common);
    b = form_add(work, b, -1, common);
    struct span x = bounds_of(work, a_path, a), y = bounds_of(work, b_path, b);
    struct span span = {lesser(x.least, y.least), greater(x.most, y.most)};
    if (span.least < -FORM_LIMIT || span.most > FORM_LIMIT) return form_wild();

    /* Keeping the stride keeps a pointer's alignment. */
    int64_t stride = common_divisor(common_divisor(form_stride(a), form_stride(b)), a.constant - b.constant);
    struct path *fork = path_common(a_path, b_path);
    bool varies =
        form_varies(a) || form_varies(b) || path_varies_since(a_path, fork) || path_varies_since(b_path, fork);
    span = (struct span){ceiling_divide(span.least - a.constant, stride), floor_divide(span.most - a.constant, stride)};
    return form_add(work, form_plus(common, a.constant), stride, form_fresh(work, span, ROLE_UNKNOWN, varies));
}

struct value value_join(struct machine *machine, struct path *a_path, struct value a, struct path *b_path,
                        struct value b) {
    if (!a_path || !b_path) return a_path ? a : b;
    if (a.object != b.object) return value_unknown();
    return (struct value){form_join(machine->work, a_path, a.form, b_path, b.form), a.object};
}

static void phase_merge(struct phase *a, struct phase *b) {
    a = phase_find(a);
    b = phase_find(b);
    if (a != b) b->merged_into = a;
}

static bool is_identical(const struct value *a, const struct value *b) {
    return a->form.terms == b->form.terms && a->form.count == b->form.count && a->form.constant == b->form.constant &&
           a->object == b->object;
}

struct state state_join(struct machine *machine, struct state a, struct state b) {
    if (!a.path || !b.path) return a.path ? a : b;
    word count = a.variables == b.variables ? 0 : machine->trace->kernel->traits.slice_variables;
    work_spend(machine->work, count + (a.path->depth + b.path->depth) / 8);
    for (word i = 0; i < count; i++)
        if (!is_identical(&a.variables[i], &b.variables[i]) && !form_is_wild(a.variables[i].form))
            state_set(machine, &a, i, value_join(machine, a.path, a.variables[i], b.path, b.variables[i]));
        else if (a.variables[i].object != b.variables[i].object) state_set(machine, &a, i, value_unknown());
    for (int space = 0; space < FENCED_SPACES; space++) phase_merge(a.phases[space], b.phases[space]);
    struct path *fork = path_common(a.path, b.path);
    a.path = path_with_gap(machine->work, fork, path_varies_since(a.path, fork) || path_varies_since(b.path, fork));
    return a;
}

void jump(struct machine *machine, enum jump kind, struct state state) {
    if (!state.path) return;
    struct landing *landing = &machine->landings[kind];
    landing->state = state_join(machine, landing->state, state);
    landing->arrivals++;
}

int jumps_so_far(const struct machine *machine) {
    int count = 0;
    for (int kind = 0; kind < JUMP_KINDS; kind++) count += machine->landings[kind].arrivals;
    return count;
}

void regroup(struct machine *machine, struct path *entry, int jumps_at_entry) {
    const struct path *path = machine->now.path;
    if (path && path->last_narrowing > entry->depth && jumps_so_far(machine) == jumps_at_entry)
        machine->now.path = entry;
}
