/* Copies the steps that have an effect, or whose value is needed. Setting a variable counts as an effect once a needed
 * step reads it, so the copy is repeated until it finds no new such variable. */
#include "rewriter/slice/slicer.h"

/* The state that a proof copies at each branch grows with them. */
enum { MOST_ELEMENTS_IN_ALL = 256 };

enum effect { MATTERS = 1, RETURNS = 2, BREAKS = 4, CONTINUES = 8 };

struct copy {
    word index;
    unsigned effects;
    bool is_made;
};

struct pruner {
    struct slicer *slicer; /* receives the copies */
    const struct step *steps;
    struct copy (*copies)[2]; /* of each step, without and with its value */
    word *live;               /* for each slot, 1 more than its new number; or 0 */
    word elements;            /* how many of those are of arrays */
};

static struct copy copy_of(struct pruner *pruner, word index, bool is_needed);

static struct copy made(struct pruner *pruner, struct step step, unsigned effects) {
    return (struct copy){.index = emit(pruner->slicer, step), .effects = effects};
}

static struct copy joined(struct pruner *pruner, struct copy first, struct copy second) {
    return (struct copy){.index = emit_then(pruner->slicer, first.index, second.index),
                         .effects = first.effects | second.effects};
}

/* The step, with copies of its operands for their values. */
static struct copy whole(struct pruner *pruner, struct step step, unsigned effects) {
    word *operands[] = {&step.a, &step.b, &step.c};
    for (int i = 2; i >= 0; i--) {
        struct copy operand = copy_of(pruner, *operands[i], true);
        *operands[i] = operand.index;
        effects |= operand.effects;
    }
    return made(pruner, step, effects);
}

static struct copy copy_choice(struct pruner *pruner, struct step step, bool is_needed) {
    struct copy no = copy_of(pruner, step.c, is_needed), yes = copy_of(pruner, step.b, is_needed);
    if (!is_needed && !yes.index && !no.index) return copy_of(pruner, step.a, false);
    struct copy test = copy_of(pruner, step.a, true);
    step = (struct step){
        .op = STEP_CHOOSE, .bits = is_needed ? step.bits : 0, .a = test.index, .b = yes.index, .c = no.index};
    return made(pruner, step, test.effects | yes.effects | no.effects);
}

/* A step that only catches one kind of jump. */
static struct copy copy_landing(struct pruner *pruner, struct step step, unsigned caught) {
    struct copy inner = copy_of(pruner, step.a, false);
    if (!(inner.effects & ~caught)) return (struct copy){0};
    if (!(inner.effects & caught) && step.op != STEP_SWITCH) return inner;
    step.a = inner.index;
    return made(pruner, step, inner.effects & ~caught);
}

static struct copy copy_switch(struct pruner *pruner, struct step step) {
    unsigned effects = 0;
    for (word at = step.a; at; at = pruner->steps[at].c) effects |= copy_of(pruner, pruner->steps[at].b, false).effects;
    return effects & ~BREAKS ? copy_landing(pruner, step, BREAKS) : (struct copy){0};
}

static struct copy copy_case(struct pruner *pruner, struct step step) {
    struct copy next = copy_of(pruner, step.c, false), body = copy_of(pruner, step.b, false);
    step = (struct step){.op = STEP_CASE, .a = copy_of(pruner, step.a, true).index, .b = body.index, .c = next.index};
    return made(pruner, step, body.effects | next.effects);
}

static struct copy copy_loop(struct pruner *pruner, struct step step) {
    struct copy body = copy_of(pruner, step.b, false);
    unsigned effects = body.effects | copy_of(pruner, step.a, false).effects;
    if (!(effects & (MATTERS | RETURNS))) return (struct copy){0};
    step.a = copy_of(pruner, step.a, true).index;
    step.b = body.index;
    step.c = copy_of(pruner, step.c, false).index;
    if (effects & (BREAKS | RETURNS)) step.value |= LOOP_BREAKS;
    return made(pruner, step, effects & ~BREAKS);
}

static struct copy copy_use_of_slot(struct pruner *pruner, struct step step, bool is_needed) {
    word *live = &pruner->live[step.value];
    if (step.op == STEP_VARIABLE && is_needed && !*live) *live = ++pruner->slicer->slots;
    step.value = *live - 1;
    switch (step.op) {
    case STEP_VARIABLE: return is_needed ? made(pruner, step, 0) : (struct copy){0};
    case STEP_SET: return *live ? whole(pruner, step, MATTERS) : copy_of(pruner, step.a, is_needed);
    default: return *live ? whole(pruner, step, 0) : copy_of(pruner, step.c, false);
    }
}

/* Those of a list of arrays that are live. A load that is needed makes them so, while there is room. */
static word copy_arrays(struct pruner *pruner, word index, bool is_loaded) {
    if (!index) return 0;
    struct step array = pruner->steps[index];
    word *live = &pruner->live[array.value], count = pruner->steps[array.b].value;
    if (is_loaded && !*live && pruner->elements + count <= MOST_ELEMENTS_IN_ALL) {
        for (word i = 0; i < count; i++) live[i] = ++pruner->slicer->slots;
        pruner->elements += count;
    }
    array.c = copy_arrays(pruner, array.c, is_loaded);
    if (!*live) return array.c;
    array.a = copy_of(pruner, array.a, true).index;
    array.b = copy_of(pruner, array.b, true).index;
    array.value = *live - 1;
    return emit(pruner->slicer, array);
}

static struct copy copy_use_of_arrays(struct pruner *pruner, struct step step, bool is_needed) {
    bool is_load = step.op == STEP_PEEK;
    step.c = is_load && !is_needed ? 0 : copy_arrays(pruner, step.c, is_load);
    bool is_kept = is_load ? is_needed : step.c != 0;
    struct copy value = copy_of(pruner, step.b, is_kept), address = copy_of(pruner, step.a, is_kept);
    if (!is_kept) return joined(pruner, value, address);
    step.a = address.index;
    step.b = value.index;
    return made(pruner, step, value.effects | address.effects | (is_load ? 0 : MATTERS));
}

static struct copy copy_step(struct pruner *pruner, struct step step, bool is_needed) {
    if (!is_needed && step.op == STEP_ACCESS) step.bits = 0;
    switch (step.op) {
    case STEP_VARIABLE:
    case STEP_SET:
    case STEP_CARRIED: return copy_use_of_slot(pruner, step, is_needed);
    case STEP_THEN: {
        struct copy second = copy_of(pruner, step.b, is_needed);
        return joined(pruner, copy_of(pruner, step.a, false), second);
    }
    case STEP_CHOOSE: return copy_choice(pruner, step, is_needed);
    case STEP_PEEK:
    case STEP_POKE: return copy_use_of_arrays(pruner, step, is_needed);
    case STEP_ACCESS:
    case STEP_REACH:
    case STEP_INCREMENT:
    case STEP_UNMODELLED:
    case STEP_PRECONDITION:
    case STEP_BARRIER: return whole(pruner, step, MATTERS);
    case STEP_CALL: return copy_landing(pruner, step, RETURNS);
    case STEP_BODY: return copy_landing(pruner, step, CONTINUES);
    case STEP_SWITCH: return copy_switch(pruner, step);
    case STEP_CASE: return copy_case(pruner, step);
    case STEP_LOOP: return copy_loop(pruner, step);
    case STEP_RETURN: return made(pruner, step, RETURNS);
    case STEP_BREAK: return made(pruner, step, BREAKS);
    case STEP_CONTINUE: return made(pruner, step, CONTINUES);
    default: break;
    }
    if (is_needed) return whole(pruner, step, 0);
    if (step.op == STEP_BOTH) return copy_choice(pruner, (struct step){.a = step.a, .b = step.b}, false);
    if (step.op == STEP_EITHER) return copy_choice(pruner, (struct step){.a = step.a, .c = step.b}, false);
    struct copy second = copy_of(pruner, step.b, false);
    return joined(pruner, copy_of(pruner, step.a, false), second);
}

static struct copy copy_of(struct pruner *pruner, word index, bool is_needed) {
    struct copy *copy = &pruner->copies[index][is_needed];
    if (index && !copy->is_made) *copy = copy_step(pruner, pruner->steps[index], is_needed);
    copy->is_made = true;
    return *copy;
}

word slice_prune(struct slicer *slicer, word root) {
    GArray *original = slicer->steps;
    struct pruner pruner = {slicer, &g_array_index(original, struct step, 0), NULL, g_new0(word, slicer->slots + 1), 0};
    slicer->steps = g_array_new(false, true, sizeof(struct step));
    slicer->slots = 0;
    for (;;) {
        word known = slicer->slots;
        g_array_set_size(slicer->steps, 1);
        pruner.copies = g_malloc0_n(original->len, sizeof *pruner.copies);
        word pruned = copy_of(&pruner, root, false).index;
        g_free(pruner.copies);
        if (slicer->slots > known) continue;
        g_free(pruner.live);
        return pruned;
    }
}
