/* Runs each kind of step but the loop. */
#include "layer/proof/bounds.h"
#include "layer/proof/interpreter.h"
#include "layer/proof/tickets.h"

#include <string.h>

/* The library runs on the application's threads, whose stacks may be small. */
enum { MOST_DEPTH = 120, COST_OF_A_STEP = 4 };

static void descend(struct interpreter *interpreter) {
    work_spend(interpreter->work, COST_OF_A_STEP);
    if (++interpreter->depth > MOST_DEPTH) work_abandon(interpreter->work);
}

static struct reckoning here(struct interpreter *interpreter) {
    return (struct reckoning){interpreter->work, &interpreter->now.path, interpreter->is_guessing};
}

static struct affine exact(struct interpreter *interpreter, struct affine affine, const struct step *step) {
    struct reckoning at = here(interpreter);
    return integer_exact(&at, affine, type_of(step));
}

static struct value unknown(struct interpreter *interpreter, const struct step *step, bool is_uniform) {
    return is_uniform && step->bits ? value_of(integer_unknown(interpreter->work, type_of(step), false))
                                    : value_unknown();
}

static struct value argument(const struct interpreter *interpreter, const struct step *step) {
    const struct proof_object *object = &interpreter->trace->launch->objects[step->value / ARGUMENT_BYTES];
    uint64_t first = (uint64_t)step->value % ARGUMENT_BYTES, size = (uint64_t)step->bits / 8, bits = 0;
    if (!object->value || first + size > object->size) return value_unknown();
    memcpy(&bits, (const char *)object->value + first, size);
    return value_of(affine_constant(integer_wrap(bits, type_of(step))));
}

/* An unknown integer gets its symbol when it is first read, so that what a test learns holds for later reads. */
static struct value variable(struct interpreter *interpreter, const struct step *step) {
    if (affine_is_top(interpreter->now.variables[step->value].affine) && step->bits < 64)
        state_set(interpreter, &interpreter->now, step->value,
                  value_of(integer_unknown(interpreter->work, type_of(step), true)));
    return interpreter->now.variables[step->value];
}

/* Both operands, unless a jump in one of them leaves nobody here. */
static bool operands(struct interpreter *interpreter, const struct step *step, struct value *a, struct value *b) {
    *a = evaluate(interpreter, step->a);
    *b = evaluate(interpreter, step->b);
    return interpreter->now.path != NULL;
}

static struct value arithmetic(struct interpreter *interpreter, const struct step *step) {
    struct value a, b;
    if (!operands(interpreter, step, &a, &b) || (step->op != STEP_ADD && b.object != a.object)) return value_unknown();
    struct reckoning at = here(interpreter);
    struct affine affine = integer_apply(&at, (enum step_op)step->op, type_of(step), a.affine, b.affine);
    return (struct value){affine, step->op == STEP_ADD ? a.object : NO_OBJECT};
}

static struct state part(struct interpreter *interpreter, struct path *const parts[2]) {
    struct state rest = parts[0] && parts[1] ? state_fork(&interpreter->now) : interpreter->now;
    rest.path = parts[0];
    interpreter->now.path = parts[1];
    return rest;
}

static struct state negate(struct interpreter *interpreter, struct state rest) {
    struct state holds = interpreter->now;
    interpreter->now = rest;
    return holds;
}

static struct state part_by_zero(struct interpreter *interpreter, struct affine affine) {
    struct path *parts[2], *path = interpreter->now.path;
    const struct truth *truth = affine.count == 1 && affine.terms ? affine.terms[0].symbol->truth : NULL;
    if (truth && (!affine.constant || affine.constant == -affine.terms[0].factor)) {
        for (int is_zero = 0; is_zero < 2; is_zero++)
            parts[is_zero] =
                path_repeat(interpreter->work, path, truth->base, truth->cases[is_zero == !!affine.constant]);
    } else path_part_by_zero(interpreter->work, path, affine, parts);
    return part(interpreter, parts);
}

/* An address below its object may have wrapped, and one beyond it may be null. */
static bool points_into_object(struct interpreter *interpreter, struct value pointer) {
    uint64_t size = interpreter->trace->launch->objects[pointer.object].size;
    return size && bounds_within(interpreter->work, interpreter->now.path, pointer.affine,
                                 (struct span){0, INT32_MAX + (int64_t)size});
}

static struct state compare(struct interpreter *interpreter, const struct step *step) {
    struct value a, b;
    if (!operands(interpreter, step, &a, &b)) return interpreter->now;
    bool has_order = a.object == b.object;
    if (has_order && a.object != NO_OBJECT && !interpreter->is_guessing)
        has_order = points_into_object(interpreter, a) && points_into_object(interpreter, b);
    struct affine left = exact(interpreter, a.affine, step), right = exact(interpreter, b.affine, step);
    struct affine excess = has_order ? affine_add(interpreter->work, right, -1, left) : affine_top();
    if (step->op == STEP_EQUAL) return part_by_zero(interpreter, excess);
    struct path *parts[2];
    excess = affine_add(interpreter->work, affine_constant(-1), step->op == STEP_LESS ? 1 : -1, excess);
    path_part_by_sign(interpreter->work, interpreter->now.path, excess, parts);
    return part(interpreter, parts);
}

/* To guess how long `i != n` holds, suppose that the loop stops when it first fails. */
static struct state guess_unequal(struct interpreter *interpreter, const struct step *step) {
    struct value a, b;
    if (!operands(interpreter, step, &a, &b)) return interpreter->now;
    struct affine excess = affine_add(interpreter->work, b.affine, -1, a.affine);
    const struct term *newest = excess.count > 0 ? &excess.terms[excess.count - 1] : NULL;
    if (!newest || !newest->symbol->rounds) return negate(interpreter, part_by_zero(interpreter, excess));
    struct path *parts[2];
    excess = affine_add(interpreter->work, affine_constant(-1), newest->factor < 0 ? 1 : -1, excess);
    path_part_by_sign(interpreter->work, interpreter->now.path, excess, parts);
    return part(interpreter, parts);
}

static struct state both(struct interpreter *interpreter, const struct step *step) {
    struct state first = evaluate_condition(interpreter, step->a);
    return state_join(interpreter, first, evaluate_condition(interpreter, step->b));
}

static struct state either(struct interpreter *interpreter, const struct step *step) {
    struct state first = negate(interpreter, evaluate_condition(interpreter, step->a));
    struct state rest = evaluate_condition(interpreter, step->b);
    interpreter->now = state_join(interpreter, first, interpreter->now);
    return rest;
}

static struct state condition(struct interpreter *interpreter, const struct step *step) {
    switch (step->op) {
    case STEP_LESS:
    case STEP_GREATER: return compare(interpreter, step);
    case STEP_EQUAL:
        return interpreter->is_guessing ? negate(interpreter, guess_unequal(interpreter, step))
                                        : compare(interpreter, step);
    case STEP_NOT: return negate(interpreter, evaluate_condition(interpreter, step->a));
    case STEP_BOTH: return both(interpreter, step);
    case STEP_EITHER: return either(interpreter, step);
    default: break;
    }
    struct value value = evaluate(interpreter, step - interpreter->steps);
    if (!interpreter->now.path) return interpreter->now;
    if (value.object != NO_OBJECT && points_into_object(interpreter, value)) value.affine = affine_constant(1);
    else if (value.object != NO_OBJECT)
        value.affine = affine_fresh(interpreter->work, (struct span){0, 1}, ROLE_UNKNOWN, affine_varies(value.affine));
    return negate(interpreter, part_by_zero(interpreter, value.affine));
}

struct state evaluate_condition(struct interpreter *interpreter, word index) {
    if (!interpreter->now.path || !index) return (struct state){0};
    descend(interpreter);
    struct state rest = condition(interpreter, &interpreter->steps[index]);
    interpreter->depth--;
    return rest;
}

static struct value truth_value(struct interpreter *interpreter, word index) {
    struct path *entry = interpreter->now.path;
    int jumps = jumps_so_far(interpreter);
    struct state rest = evaluate_condition(interpreter, index);
    struct truth truth = {entry, {rest.path, interpreter->now.path}};
    struct value value = value_join(interpreter, truth.cases[0], value_of(affine_constant(0)), truth.cases[1],
                                    value_of(affine_constant(1)));
    if (value.affine.count == 1)
        value.affine.terms[0].symbol->truth = memcpy(work_take(interpreter->work, sizeof truth), &truth, sizeof truth);
    interpreter->now = state_join(interpreter, interpreter->now, rest);
    regroup(interpreter, entry, jumps);
    return value;
}

static struct value choose(struct interpreter *interpreter, const struct step *step) {
    struct path *entry = interpreter->now.path;
    int jumps = jumps_so_far(interpreter);
    struct state rest = evaluate_condition(interpreter, step->a);
    struct path *const sides[2] = {interpreter->now.path, rest.path};

    size_t first = interpreter->trace->access_count;
    struct value yes = evaluate(interpreter, step->b);
    struct state taken = negate(interpreter, rest);
    size_t middle = interpreter->trace->access_count;
    struct value no = evaluate(interpreter, step->c);

    struct value value =
        step->bits ? value_join(interpreter, taken.path, yes, interpreter->now.path, no) : value_unknown();
    interpreter->now = state_join(interpreter, taken, interpreter->now);
    regroup(interpreter, entry, jumps);
    if (sides[0] && sides[1] && interpreter->now.path == entry) note_common_stores(interpreter, first, middle, sides);
    return value;
}

static void run_cases(struct interpreter *interpreter, word index) {
    struct state waiting = interpreter->now;
    interpreter->now.path = NULL;
    for (; index; index = interpreter->steps[index].c) {
        struct state falling = interpreter->now;
        interpreter->now = state_fork(&waiting);
        evaluate_condition(interpreter, interpreter->steps[index].a);
        interpreter->now = state_join(interpreter, falling, interpreter->now);
        evaluate(interpreter, interpreter->steps[index].b);
    }
}

/* Runs a step that a jump of this kind leaves. */
static void run_to_landing(struct interpreter *interpreter, const struct step *step, enum jump kind) {
    struct path *entry = interpreter->now.path;
    int jumps = jumps_so_far(interpreter);
    struct landing outer = interpreter->landings[kind];
    interpreter->landings[kind] = (struct landing){0};
    if (step->op == STEP_SWITCH) run_cases(interpreter, step->a);
    else evaluate(interpreter, step->a);
    interpreter->now = state_join(interpreter, interpreter->now, interpreter->landings[kind].state);
    interpreter->landings[kind] = outer;
    regroup(interpreter, entry, jumps);
}

static bool is_never_written(const struct interpreter *interpreter, int object) {
    const struct kernel_facts *kernel = interpreter->trace->kernel;
    if (kernel->traits.looks_up || kernel->traits.unseen >= 0 || (size_t)object >= shared_object_count(kernel))
        return false;
    if (kernel->objects[object].space != AS_GLOBAL && kernel->objects[object].space != AS_CONSTANT) return false;
    for (int i = 0; i < (int)shared_object_count(kernel); i++)
        if (kernel->objects[i].written && objects_share_memory(interpreter->trace->launch, i, object)) return false;
    return true;
}

static struct value access_memory(struct interpreter *interpreter, const struct step *step) {
    struct value address, lane;
    if (!operands(interpreter, step, &address, &lane)) return value_unknown();
    const struct site_facts *site = &interpreter->trace->kernel->sites[step->value];
    struct access access = {.site = site, .object = address.object, .start = address.affine};
    access.claim = access.bytes =
        (struct extent){affine_add(interpreter->work, address.affine, step->b != 0, lane.affine), site->size};
    if (step->c) {
        access.claim = (struct extent){address.affine, interpreter->steps[step->c].value};
        if (!bounds_within(interpreter->work, interpreter->now.path, lane.affine,
                           (struct span){0, access.claim.size - site->size}))
            access.claim.offset = affine_top();
    }
    note_access(interpreter, access);
    if (step->op == STEP_REACH) return address;
    bool is_uniform = step->bits && address.object != NO_OBJECT && !affine_varies(access.bytes.offset);
    return unknown(interpreter, step, is_uniform && is_never_written(interpreter, address.object));
}

static struct value increment(struct interpreter *interpreter, const struct step *step) {
    struct value address, amount;
    if (!operands(interpreter, step, &address, &amount)) return value_unknown();
    const struct site_facts *site = &interpreter->trace->kernel->sites[step->value];
    struct access access = {.site = site, .object = address.object, .start = address.affine};
    access.claim = access.bytes = (struct extent){address.affine, site->size};
    access.is_increment = address.object != NO_OBJECT && !site->looks_up;
    access.amount = exact(interpreter, amount.affine, step);
    note_access(interpreter, access);
    return access.is_increment ? value_of(ticket_take(interpreter->trace, type_of(step))) : value_unknown();
}

static struct value peek(struct interpreter *interpreter, const struct step *step, struct value address) {
    struct affine element = array_load(interpreter, step, address);
    return affine_is_top(element) ? unknown(interpreter, step, step->value) : value_of(element);
}

static void poke(struct interpreter *interpreter, const struct step *step) {
    struct value value = evaluate(interpreter, step->b), address = evaluate(interpreter, step->a);
    if (interpreter->now.path)
        array_store(interpreter, step, address, value.object == NO_OBJECT ? value.affine : affine_top());
}

static bool avoids(struct interpreter *interpreter, struct affine affine, struct span span) {
    struct path *path = interpreter->now.path;
    if (affine_is_top(affine)) return false;
    if (bound_below(interpreter->work, path, affine, span.most + 1) > span.most) return true;
    return bound_above(interpreter->work, path, affine, span.least - 1) < span.least;
}

/* Where the twin may put another value in the operand's place, nothing is known of it. */
static struct value precondition(struct interpreter *interpreter, const struct step *step, struct value operand) {
    const struct site_facts *site = &interpreter->trace->kernel->sites[step->value];
    struct span span = {site->least, site->most};
    struct affine affine = exact(interpreter, operand.affine, step);
    bool holds = site->excludes ? avoids(interpreter, affine, span)
                                : bounds_within(interpreter->work, interpreter->now.path, affine, span);
    note_passage(interpreter, step->value, holds);
    return holds || !site->excludes ? operand : value_unknown();
}

/* The steps that do something with the value of `a`. */
static struct value apply(struct interpreter *interpreter, const struct step *step) {
    struct value a = evaluate(interpreter, step->a);
    if (!interpreter->now.path) return a;
    struct reckoning at = here(interpreter);
    switch (step->op) {
    case STEP_SET: state_set(interpreter, &interpreter->now, step->value, a); return a;
    case STEP_QUERY: return value_of(query_answer(interpreter, (enum query)step->value, a.affine));
    case STEP_EXTEND: return value_of(exact(interpreter, a.affine, step));
    case STEP_FIT:
        return value_of(
            integer_if_fits(&at, a.affine, type_of(step), (struct integer_type){(int)step->value, step->is_signed}));
    case STEP_PEEK: return peek(interpreter, step, a);
    case STEP_PRECONDITION: return precondition(interpreter, step, a);
    default: note_barrier(interpreter, step->value, a.affine); return value_unknown();
    }
}

static struct value run_step(struct interpreter *interpreter, word index) {
    const struct step *step = &interpreter->steps[index];
    switch (step->op) {
    case STEP_CONSTANT: return value_of(affine_constant(step->value));
    case STEP_UNKNOWN: return unknown(interpreter, step, step->value);
    case STEP_ARGUMENT: return argument(interpreter, step);
    case STEP_VARIABLE: return variable(interpreter, step);
    case STEP_OBJECT:
        return (struct value){affine_constant((int64_t)interpreter->trace->launch->objects[step->value].start),
                              (int)step->value};
    case STEP_SET:
    case STEP_QUERY:
    case STEP_EXTEND:
    case STEP_FIT:
    case STEP_PEEK:
    case STEP_PRECONDITION:
    case STEP_BARRIER: return apply(interpreter, step);
    case STEP_LESS:
    case STEP_GREATER:
    case STEP_EQUAL:
    case STEP_NOT:
    case STEP_BOTH:
    case STEP_EITHER: return truth_value(interpreter, index);
    case STEP_CHOOSE: return choose(interpreter, step);
    case STEP_ACCESS:
    case STEP_REACH: return access_memory(interpreter, step);
    case STEP_INCREMENT: return increment(interpreter, step);
    case STEP_POKE: poke(interpreter, step); break;
    case STEP_ARRAY: break;
    case STEP_UNMODELLED: note_unmodelled(interpreter, step->value); break;
    case STEP_CALL: run_to_landing(interpreter, step, JUMP_RETURN); break;
    case STEP_SWITCH: run_to_landing(interpreter, step, JUMP_BREAK); break;
    case STEP_BODY: run_to_landing(interpreter, step, JUMP_CONTINUE); break;
    case STEP_LOOP: run_loop(interpreter, index); break;
    case STEP_RETURN:
    case STEP_BREAK:
    case STEP_CONTINUE:
        jump(interpreter, (enum jump)(step->op - STEP_RETURN), interpreter->now);
        interpreter->now.path = NULL;
        break;
    default: return arithmetic(interpreter, step);
    }
    return value_unknown();
}

struct value evaluate(struct interpreter *interpreter, word index) {
    descend(interpreter);
    for (; interpreter->steps[index].op == STEP_THEN && interpreter->now.path; index = interpreter->steps[index].b)
        evaluate(interpreter, interpreter->steps[index].a);
    struct value value = index && interpreter->now.path ? run_step(interpreter, index) : value_unknown();
    interpreter->depth--;
    return value;
}
