/* What is known at one point of the kernel, and how that is forked at branches and joined again. */
#include "layer/proof/bounds.h"
#include "layer/proof/interpreter.h"

#include <string.h>

void state_set(struct interpreter *interpreter, struct state *state, word variable, struct value value) {
    if (!state->owns_variables) {
        size_t size = (size_t)interpreter->trace->kernel->traits.slice_variables * sizeof value;
        state->variables = memcpy(work_take(interpreter->work, size), state->variables, size);
        state->owns_variables = true;
    }
    state->variables[variable] = value;
}

struct state state_fork(struct state *state) {
    state->owns_variables = false;
    return *state;
}

static struct affine common_terms(struct work *work, struct affine a, struct affine b) {
    struct term terms[MOST_TERMS];
    int count = 0;
    for (int i = 0; i < a.count; i++)
        if (affine_factor_of(b, a.terms[i].symbol) == a.terms[i].factor) terms[count++] = a.terms[i];
    return affine_from(work, 0, terms, count);
}

static struct affine affine_join(struct work *work, struct path *a_path, struct affine a, struct path *b_path,
                                 struct affine b) {
    if (affine_is_top(a) || affine_is_top(b)) return affine_top();
    a = affine_current(work, a);
    b = affine_current(work, b);
    if (affine_has_same_terms(a, b) && a.constant == b.constant) return a;
    struct affine common = common_terms(work, a, b);
    a = affine_add(work, a, -1, common);
    b = affine_add(work, b, -1, common);
    struct span x = bounds_of(work, a_path, a), y = bounds_of(work, b_path, b);
    struct span span = {lesser(x.least, y.least), greater(x.most, y.most)};
    if (span.least < -AFFINE_LIMIT || span.most > AFFINE_LIMIT) return affine_top();

    /* Keeping the stride keeps a pointer's alignment. */
    int64_t stride = common_divisor(common_divisor(affine_stride(a), affine_stride(b)), a.constant - b.constant);
    struct path *fork = path_common(a_path, b_path);
    bool varies =
        affine_varies(a) || affine_varies(b) || path_varies_since(a_path, fork) || path_varies_since(b_path, fork);
    span = (struct span){ceiling_divide(span.least - a.constant, stride), floor_divide(span.most - a.constant, stride)};
    return affine_add(work, affine_plus(common, a.constant), stride, affine_fresh(work, span, ROLE_UNKNOWN, varies));
}

struct value value_join(struct interpreter *interpreter, struct path *a_path, struct value a, struct path *b_path,
                        struct value b) {
    if (!a_path || !b_path) return a_path ? a : b;
    if (a.object != b.object) return value_unknown();
    return (struct value){affine_join(interpreter->work, a_path, a.affine, b_path, b.affine), a.object};
}

static void phase_merge(struct phase *a, struct phase *b) {
    a = phase_find(a);
    b = phase_find(b);
    if (a != b) b->merged_into = a;
}

static bool is_identical(const struct value *a, const struct value *b) {
    return a->affine.terms == b->affine.terms && a->affine.count == b->affine.count &&
           a->affine.constant == b->affine.constant && a->object == b->object;
}

struct state state_join(struct interpreter *interpreter, struct state a, struct state b) {
    if (!a.path || !b.path) return a.path ? a : b;
    word count = a.variables == b.variables ? 0 : interpreter->trace->kernel->traits.slice_variables;
    work_spend(interpreter->work, count + (a.path->depth + b.path->depth) / 8);
    for (word i = 0; i < count; i++)
        if (!is_identical(&a.variables[i], &b.variables[i]) && !affine_is_top(a.variables[i].affine))
            state_set(interpreter, &a, i, value_join(interpreter, a.path, a.variables[i], b.path, b.variables[i]));
        else if (a.variables[i].object != b.variables[i].object) state_set(interpreter, &a, i, value_unknown());
    for (int space = 0; space < FENCED_SPACES; space++) phase_merge(a.phases[space], b.phases[space]);
    struct path *fork = path_common(a.path, b.path);
    a.path = path_with_gap(interpreter->work, fork, path_varies_since(a.path, fork) || path_varies_since(b.path, fork));
    return a;
}

void jump(struct interpreter *interpreter, enum jump kind, struct state state) {
    if (!state.path) return;
    struct landing *landing = &interpreter->landings[kind];
    landing->state = state_join(interpreter, landing->state, state);
    landing->arrivals++;
}

int jumps_so_far(const struct interpreter *interpreter) {
    int count = 0;
    for (int kind = 0; kind < JUMP_KINDS; kind++) count += interpreter->landings[kind].arrivals;
    return count;
}

void regroup(struct interpreter *interpreter, struct path *entry, int jumps_at_entry) {
    const struct path *path = interpreter->now.path;
    if (path && path->last_narrowing > entry->depth && jumps_so_far(interpreter) == jumps_at_entry)
        interpreter->now.path = entry;
}
