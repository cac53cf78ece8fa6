/* Runs each kind of step but the loop. */
#include "layer/proof/bounds.h"
#include "layer/proof/machine.h"

#include <string.h>

/* The library runs on the application's threads, whose stacks may be small. */
enum { MOST_DEPTH = 120, COST_OF_A_STEP = 4 };

static void descend(struct machine *machine) {
    work_spend(machine->work, COST_OF_A_STEP);
    if (++machine->depth > MOST_DEPTH) work_abandon(machine->work);
}

static struct reckoning here(struct machine *machine) {
    return (struct reckoning){machine->work, &machine->now.path, machine->is_guessing};
}

static struct form exact(struct machine *machine, struct form form, const struct step *step) {
    struct reckoning at = here(machine);
    return integer_exact(&at, form, type_of(step));
}

static struct value unknown(struct machine *machine, const struct step *step, bool is_uniform) {
    return is_uniform && step->bits ? value_of(integer_unknown(machine->work, type_of(step), false)) : value_unknown();
}

static struct value argument(const struct machine *machine, const struct step *step) {
    const struct proof_object *object = &machine->trace->launch->objects[step->value / ARGUMENT_BYTES];
    uint64_t first = (uint64_t)step->value % ARGUMENT_BYTES, size = (uint64_t)step->bits / 8, bits = 0;
    if (!object->value || first + size > object->size) return value_unknown();
    memcpy(&bits, (const char *)object->value + first, size);
    return value_of(form_constant(integer_wrap(bits, type_of(step))));
}

/* An unknown integer gets its symbol when it is first read, so that what a test learns holds for later reads. */
static struct value variable(struct machine *machine, const struct step *step) {
    if (form_is_wild(machine->now.variables[step->value].form) && step->bits < 64)
        state_set(machine, &machine->now, step->value, value_of(integer_unknown(machine->work, type_of(step), true)));
    return machine->now.variables[step->value];
}

/* Both operands, unless a jump in one of them leaves nobody here. */
static bool operands(struct machine *machine, const struct step *step, struct value *a, struct value *b) {
    *a = evaluate(machine, step->a);
    *b = evaluate(machine, step->b);
    return machine->now.path != NULL;
}

static struct value arithmetic(struct machine *machine, const struct step *step) {
    struct value a, b;
    if (!operands(machine, step, &a, &b) || (step->op != STEP_ADD && b.object != a.object)) return value_unknown();
    struct reckoning at = here(machine);
    struct form form = integer_apply(&at, (enum step_op)step->op, type_of(step), a.form, b.form);
    return (struct value){form, step->op == STEP_ADD ? a.object : NO_OBJECT};
}

static struct state part(struct machine *machine, struct path *const parts[2]) {
    struct state rest = parts[0] && parts[1] ? state_fork(&machine->now) : machine->now;
    rest.path = parts[0];
    machine->now.path = parts[1];
    return rest;
}

static struct state negate(struct machine *machine, struct state rest) {
    struct state holds = machine->now;
    machine->now = rest;
    return holds;
}

static struct state part_by_zero(struct machine *machine, struct form form) {
    struct path *parts[2], *path = machine->now.path;
    const struct truth *truth = form.count == 1 && form.terms ? form.terms[0].symbol->truth : NULL;
    if (truth && (!form.constant || form.constant == -form.terms[0].factor)) {
        for (int is_zero = 0; is_zero < 2; is_zero++)
            parts[is_zero] = path_repeat(machine->work, path, truth->base, truth->cases[is_zero == !!form.constant]);
    } else path_part_by_zero(machine->work, path, form, parts);
    return part(machine, parts);
}

/* An address below its object may have wrapped, and one beyond it may be null. */
static bool points_into_object(struct machine *machine, struct value pointer) {
    uint64_t size = machine->trace->launch->objects[pointer.object].size;
    return size &&
           bounds_within(machine->work, machine->now.path, pointer.form, (struct span){0, INT32_MAX + (int64_t)size});
}

static struct state compare(struct machine *machine, const struct step *step) {
    struct value a, b;
    if (!operands(machine, step, &a, &b)) return machine->now;
    bool has_order = a.object == b.object;
    if (has_order && a.object != NO_OBJECT && !machine->is_guessing)
        has_order = points_into_object(machine, a) && points_into_object(machine, b);
    struct form left = exact(machine, a.form, step), right = exact(machine, b.form, step);
    struct form excess = has_order ? form_add(machine->work, right, -1, left) : form_wild();
    if (step->op == STEP_EQUAL) return part_by_zero(machine, excess);
    struct path *parts[2];
    excess = form_add(machine->work, form_constant(-1), step->op == STEP_LESS ? 1 : -1, excess);
    path_part_by_sign(machine->work, machine->now.path, excess, parts);
    return part(machine, parts);
}

/* To guess how long `i != n` holds, suppose that the loop stops when it first fails. */
static struct state guess_unequal(struct machine *machine, const struct step *step) {
    struct value a, b;
    if (!operands(machine, step, &a, &b)) return machine->now;
    struct form excess = form_add(machine->work, b.form, -1, a.form);
    const struct term *newest = excess.count > 0 ? &excess.terms[excess.count - 1] : NULL;
    if (!newest || !newest->symbol->rounds) return negate(machine, part_by_zero(machine, excess));
    struct path *parts[2];
    excess = form_add(machine->work, form_constant(-1), newest->factor < 0 ? 1 : -1, excess);
    path_part_by_sign(machine->work, machine->now.path, excess, parts);
    return part(machine, parts);
}

static struct state both(struct machine *machine, const struct step *step) {
    struct state first = evaluate_condition(machine, step->a);
    return state_join(machine, first, evaluate_condition(machine, step->b));
}

static struct state either(struct machine *machine, const struct step *step) {
    struct state first = negate(machine, evaluate_condition(machine, step->a));
    struct state rest = evaluate_condition(machine, step->b);
    machine->now = state_join(machine, first, machine->now);
    return rest;
}

static struct state condition(struct machine *machine, const struct step *step) {
    switch (step->op) {
    case STEP_LESS:
    case STEP_GREATER: return compare(machine, step);
    case STEP_EQUAL:
        return machine->is_guessing ? negate(machine, guess_unequal(machine, step)) : compare(machine, step);
    case STEP_NOT: return negate(machine, evaluate_condition(machine, step->a));
    case STEP_BOTH: return both(machine, step);
    case STEP_EITHER: return either(machine, step);
    default: break;
    }
    struct value value = evaluate(machine, step - machine->steps);
    if (!machine->now.path) return machine->now;
    if (value.object != NO_OBJECT && points_into_object(machine, value)) value.form = form_constant(1);
    else if (value.object != NO_OBJECT)
        value.form = form_fresh(machine->work, (struct span){0, 1}, ROLE_UNKNOWN, form_varies(value.form));
    return negate(machine, part_by_zero(machine, value.form));
}

struct state evaluate_condition(struct machine *machine, word index) {
    if (!machine->now.path || !index) return (struct state){0};
    descend(machine);
    struct state rest = condition(machine, &machine->steps[index]);
    machine->depth--;
    return rest;
}

static struct value truth_value(struct machine *machine, word index) {
    struct path *entry = machine->now.path;
    int jumps = jumps_so_far(machine);
    struct state rest = evaluate_condition(machine, index);
    struct truth truth = {entry, {rest.path, machine->now.path}};
    struct value value =
        value_join(machine, truth.cases[0], value_of(form_constant(0)), truth.cases[1], value_of(form_constant(1)));
    if (value.form.count == 1)
        value.form.terms[0].symbol->truth = memcpy(work_take(machine->work, sizeof truth), &truth, sizeof truth);
    machine->now = state_join(machine, machine->now, rest);
    regroup(machine, entry, jumps);
    return value;
}

static struct value choose(struct machine *machine, const struct step *step) {
    struct path *entry = machine->now.path;
    int jumps = jumps_so_far(machine);
    struct state rest = evaluate_condition(machine, step->a);
    struct path *const sides[2] = {machine->now.path, rest.path};

    size_t first = machine->trace->access_count;
    struct value yes = evaluate(machine, step->b);
    struct state taken = negate(machine, rest);
    size_t middle = machine->trace->access_count;
    struct value no = evaluate(machine, step->c);

    struct value value = step->bits ? value_join(machine, taken.path, yes, machine->now.path, no) : value_unknown();
    machine->now = state_join(machine, taken, machine->now);
    regroup(machine, entry, jumps);
    if (sides[0] && sides[1] && machine->now.path == entry) record_common_stores(machine, first, middle, sides);
    return value;
}

static void run_cases(struct machine *machine, word index) {
    struct state waiting = machine->now;
    machine->now.path = NULL;
    for (; index; index = machine->steps[index].c) {
        struct state falling = machine->now;
        machine->now = state_fork(&waiting);
        evaluate_condition(machine, machine->steps[index].a);
        machine->now = state_join(machine, falling, machine->now);
        evaluate(machine, machine->steps[index].b);
    }
}

/* Runs a step that a jump of this kind leaves. */
static void run_to_landing(struct machine *machine, const struct step *step, enum jump kind) {
    struct path *entry = machine->now.path;
    int jumps = jumps_so_far(machine);
    struct landing outer = machine->landings[kind];
    machine->landings[kind] = (struct landing){0};
    if (step->op == STEP_SWITCH) run_cases(machine, step->a);
    else evaluate(machine, step->a);
    machine->now = state_join(machine, machine->now, machine->landings[kind].state);
    machine->landings[kind] = outer;
    regroup(machine, entry, jumps);
}

static bool is_never_written(const struct machine *machine, int object) {
    const struct kernel_facts *kernel = machine->trace->kernel;
    if (kernel->traits.looks_up || kernel->traits.unseen >= 0 || (size_t)object >= shared_object_count(kernel))
        return false;
    if (kernel->objects[object].space != AS_GLOBAL && kernel->objects[object].space != AS_CONSTANT) return false;
    for (int i = 0; i < (int)shared_object_count(kernel); i++)
        if (kernel->objects[i].written && objects_share_memory(machine->trace->launch, i, object)) return false;
    return true;
}

static struct value access_memory(struct machine *machine, const struct step *step) {
    struct value address, lane;
    if (!operands(machine, step, &address, &lane)) return value_unknown();
    const struct site_facts *site = &machine->trace->kernel->sites[step->value];
    struct access access = {.site = site, .object = address.object, .start = address.form};
    access.claim = access.bytes =
        (struct extent){form_add(machine->work, address.form, step->b != 0, lane.form), site->size};
    if (step->c) {
        access.claim = (struct extent){address.form, machine->steps[step->c].value};
        if (!bounds_within(machine->work, machine->now.path, lane.form,
                           (struct span){0, access.claim.size - site->size}))
            access.claim.offset = form_wild();
    }
    record_access(machine, access);
    bool is_uniform = step->bits && address.object != NO_OBJECT && !form_varies(access.bytes.offset);
    return unknown(machine, step, is_uniform && is_never_written(machine, address.object));
}

static bool avoids(struct machine *machine, struct form form, struct span span) {
    struct path *path = machine->now.path;
    if (form_is_wild(form)) return false;
    if (bound_below(machine->work, path, form, span.most + 1) > span.most) return true;
    return bound_above(machine->work, path, form, span.least - 1) < span.least;
}

/* Where the twin may put another value in the operand's place, nothing is known of it. */
static struct value precondition(struct machine *machine, const struct step *step, struct value operand) {
    const struct site_facts *site = &machine->trace->kernel->sites[step->value];
    struct span span = {site->least, site->most};
    struct form form = exact(machine, operand.form, step);
    bool holds =
        site->excludes ? avoids(machine, form, span) : bounds_within(machine->work, machine->now.path, form, span);
    record_passage(machine, step->value, holds);
    return holds || !site->excludes ? operand : value_unknown();
}

/* The steps that do something with the value of `a`. */
static struct value apply(struct machine *machine, const struct step *step) {
    struct value a = evaluate(machine, step->a);
    if (!machine->now.path) return a;
    struct reckoning at = here(machine);
    switch (step->op) {
    case STEP_SET: state_set(machine, &machine->now, step->value, a); return a;
    case STEP_QUERY: return value_of(query_answer(machine, (enum query)step->value, a.form));
    case STEP_WIDEN: return value_of(exact(machine, a.form, step));
    case STEP_FIT:
        return value_of(
            integer_if_fits(&at, a.form, type_of(step), (struct integer_type){(int)step->value, step->is_signed}));
    case STEP_PRECONDITION: return precondition(machine, step, a);
    default: record_barrier(machine, step->value, a.form); return value_unknown();
    }
}

static struct value run_step(struct machine *machine, word index) {
    const struct step *step = &machine->steps[index];
    switch (step->op) {
    case STEP_CONSTANT: return value_of(form_constant(step->value));
    case STEP_UNKNOWN: return unknown(machine, step, step->value);
    case STEP_ARGUMENT: return argument(machine, step);
    case STEP_VARIABLE: return variable(machine, step);
    case STEP_OBJECT:
        return (struct value){form_constant((int64_t)machine->trace->launch->objects[step->value].start),
                              (int)step->value};
    case STEP_SET:
    case STEP_QUERY:
    case STEP_WIDEN:
    case STEP_FIT:
    case STEP_PRECONDITION:
    case STEP_BARRIER: return apply(machine, step);
    case STEP_LESS:
    case STEP_GREATER:
    case STEP_EQUAL:
    case STEP_NOT:
    case STEP_BOTH:
    case STEP_EITHER: return truth_value(machine, index);
    case STEP_CHOOSE: return choose(machine, step);
    case STEP_ACCESS: return access_memory(machine, step);
    case STEP_UNMODELLED: record_unmodelled(machine, step->value); break;
    case STEP_CALL: run_to_landing(machine, step, JUMP_RETURN); break;
    case STEP_SWITCH: run_to_landing(machine, step, JUMP_BREAK); break;
    case STEP_BODY: run_to_landing(machine, step, JUMP_CONTINUE); break;
    case STEP_LOOP: run_loop(machine, index); break;
    case STEP_RETURN:
    case STEP_BREAK:
    case STEP_CONTINUE:
        jump(machine, (enum jump)(step->op - STEP_RETURN), machine->now);
        machine->now.path = NULL;
        break;
    default: return arithmetic(machine, step);
    }
    return value_unknown();
}

struct value evaluate(struct machine *machine, word index) {
    descend(machine);
    for (; machine->steps[index].op == STEP_THEN && machine->now.path; index = machine->steps[index].b)
        evaluate(machine, machine->steps[index].a);
    struct value value = index && machine->now.path ? run_step(machine, index) : value_unknown();
    machine->depth--;
    return value;
}
