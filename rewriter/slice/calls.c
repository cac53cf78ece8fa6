/* Lowers calls. A function is lowered once, and all of its calls share those steps. */
#include "rewriter/analyse/builtins.h"
#include "rewriter/slice/slicer.h"

#include <string.h>

const struct lowered_function *lowered_function(struct slicer *slicer, struct function *function) {
    struct lowered_function *lowered = g_hash_table_lookup(slicer->functions, function);
    if (lowered) return lowered;
    lowered = g_new(struct lowered_function, 1);
    *lowered = (struct lowered_function){function, 0, slicer->slots + 1, g_ptr_array_new()};
    slicer->slots += lane_count(function->result);
    g_hash_table_insert(slicer->functions, function, lowered);
    struct slicer caller = *slicer;
    slicer->function = lowered;
    slicer->loop = NULL;
    lowered->call = emit(slicer, (struct step){.op = STEP_CALL, .a = lower_statement(slicer, function->body)});
    slicer->function = caller.function;
    slicer->loop = caller.loop;
    return lowered;
}

word lower_call(struct slicer *slicer, const struct node *call) {
    const struct lowered_function *callee = lowered_function(slicer, call->callee);
    word steps = 0, deferred = 0;
    bool is_followed_by_call = false;
    EACH (struct variable, array, callee->changed) note_change(slicer, array, false);
    for (int i = call->count - 1; i >= 0; i--) {
        struct variable *parameter = call->callee->parameters->pdata[i];
        word argument = lower_value(slicer, call->kids[i]);
        if (has_slot(parameter)) {
            /* A later argument may call the same function, and so set its parameters too. */
            word own = slot_of(slicer, parameter), slot = is_followed_by_call ? ++slicer->slots : own;
            argument = emit_set(slicer, slot, argument);
            if (slot != own)
                deferred = emit_then(slicer, emit_set(slicer, own, emit_get(slicer, slot, parameter->type)), deferred);
        }
        for (int lane = 0; has_lane_slots(parameter) && lane < parameter->type->count; lane++) {
            word slot = ++slicer->slots, own = slot_of(slicer, parameter) + lane;
            argument = emit_then(slicer, argument, emit_set(slicer, slot, lower_lane(slicer, call->kids[i], lane)));
            deferred =
                emit_then(slicer, emit_set(slicer, own, emit_get(slicer, slot, parameter->type->element)), deferred);
        }
        steps = emit_then(slicer, argument, steps);
        is_followed_by_call |= node_calls(call->kids[i]);
    }
    word result =
        is_followed(call->type) ? emit_get(slicer, callee->result_slot, call->type) : emit_unknown(slicer, call);
    return emit_then(slicer, steps, emit_then(slicer, deferred, emit_then(slicer, callee->call, result)));
}

static word emit_query(struct slicer *slicer, enum query query, word dimension) {
    return emit(slicer, (struct step){.op = STEP_QUERY, .a = dimension, .value = query});
}

static word emit_linear_id(struct slicer *slicer, const struct type *type, bool is_global) {
    word id = emit_constant(slicer, 0);
    for (int i = 2; i >= 0; i--) {
        word dimension = emit_constant(slicer, i),
             own = emit_query(slicer, is_global ? QUERY_GLOBAL_ID : QUERY_LOCAL_ID, dimension);
        if (is_global)
            own = emit_operator(slicer, STEP_SUBTRACT, type, own, emit_query(slicer, QUERY_GLOBAL_OFFSET, dimension));
        id = emit_operator(slicer, STEP_MULTIPLY, type, id,
                           emit_query(slicer, is_global ? QUERY_GLOBAL_SIZE : QUERY_LOCAL_SIZE, dimension));
        id = emit_operator(slicer, STEP_ADD, type, id, own);
    }
    return id;
}

static word emit_in_24_bits(struct slicer *slicer, const struct type *type, word value) {
    return emit_typed(slicer, type, (struct step){.op = STEP_FIT, .a = value, .value = 24});
}

static word emit_absolute(struct slicer *slicer, const struct type *type, word value) {
    word slot = ++slicer->slots, zero = emit_constant(slicer, 0), held = emit_get(slicer, slot, type);
    struct step step = {.op = STEP_CHOOSE,
                        .a = emit_operator(slicer, STEP_LESS, type, emit_set(slicer, slot, value), zero),
                        .b = emit_operator(slicer, STEP_SUBTRACT, type, zero, held),
                        .c = held};
    return emit_typed(slicer, type, step);
}

/* Unlike `?:`, it evaluates all three. */
static word emit_select(struct slicer *slicer, const struct node *call, const word *arguments) {
    word no = ++slicer->slots, yes = ++slicer->slots;
    struct step step = {
        .op = STEP_CHOOSE,
        .a = emit_operator(slicer, STEP_EQUAL, call->kids[2]->type, arguments[2], emit_constant(slicer, 0)),
        .b = emit_get(slicer, no, call->type),
        .c = emit_get(slicer, yes, call->type)};
    word choice = emit_then(slicer, emit_set(slicer, yes, arguments[1]), emit_typed(slicer, call->type, step));
    return emit_then(slicer, emit_set(slicer, no, arguments[0]), choice);
}

bool is_call_of(const struct node *call, const char *name, int count) {
    return call->count == count && !strcmp(call->name, name);
}

/* A function of scalar integers, if steps can follow it; else 0. */
static word emit_integer_function(struct slicer *slicer, const struct node *call, const word *arguments) {
    const struct type *type = call->type;
    if (is_call_of(call, "min", 2)) return emit_operator(slicer, STEP_MIN, type, arguments[0], arguments[1]);
    if (is_call_of(call, "max", 2)) return emit_operator(slicer, STEP_MAX, type, arguments[0], arguments[1]);
    if (is_call_of(call, "clamp", 3))
        return emit_operator(slicer, STEP_MIN, type, emit_operator(slicer, STEP_MAX, type, arguments[0], arguments[1]),
                             arguments[2]);
    if (is_call_of(call, "mul24", 2) || is_call_of(call, "mad24", 3)) {
        word product = emit_operator(slicer, STEP_MULTIPLY, type, emit_in_24_bits(slicer, type, arguments[0]),
                                     emit_in_24_bits(slicer, type, arguments[1]));
        return call->count == 2 ? product : emit_operator(slicer, STEP_ADD, type, product, arguments[2]);
    }
    if (is_call_of(call, "abs", 1)) return emit_absolute(slicer, call->kids[0]->type, arguments[0]);
    if (is_call_of(call, "select", 3)) return emit_select(slicer, call, arguments);
    if (is_call_of(call, "__builtin_expect", 2) && call->kids[1]->is_constant) return arguments[0];
    if (call->count == 1 && g_str_has_prefix(call->name, "convert_") && !strstr(call->name, "_sat"))
        return lower_converted(slicer, arguments[0], call->kids[0]->type, type);
    if (is_call_of(call, "get_global_linear_id", 0)) return emit_linear_id(slicer, type, true);
    if (is_call_of(call, "get_local_linear_id", 0)) return emit_linear_id(slicer, type, false);
    return call->builtin->kind == BUILTIN_QUERY ? emit_query(slicer, call->builtin->query, arguments[0]) : 0;
}

/* The accesses happen once all arguments have been evaluated. An asynchronous copy's are left unmodelled. */
static word emit_accesses(struct slicer *slicer, const struct node *call, word *arguments) {
    const struct builtin *builtin = call->builtin;
    word steps = 0;
    for (int i = 0; i < call->count && builtin->kind != BUILTIN_COPY; i++) {
        const struct node *pointer = call->kids[i];
        if (pointer->type->kind != TYPE_POINTER || !is_unsettled(pointer->site)) continue;
        word slot = ++slicer->slots, address = emit_get(slicer, slot, pointer->type);
        arguments[i] = emit_set(slicer, slot, arguments[i]);
        if (builtin->offset >= 0) {
            const struct type *type = call->kids[builtin->offset]->type;
            slot = ++slicer->slots;
            arguments[builtin->offset] = emit_set(slicer, slot, arguments[builtin->offset]);
            address = emit_element(slicer, address, emit_get(slicer, slot, type), type, builtin->stride);
        }
        word access = emit(slicer, (struct step){.op = STEP_ACCESS, .a = address, .value = pointer->site->index});
        /* The expected value of a compare-and-swap is stored only if the swap fails. */
        if (i != builtin->pointer)
            access = emit(
                slicer,
                (struct step){.op = STEP_CHOOSE, .a = emit(slicer, (struct step){.op = STEP_UNKNOWN}), .b = access});
        steps = emit_then(slicer, steps, access);
    }
    return steps;
}

/* The prover does not compare work-items' arguments, so they must be the same by the text alone. */
static word emit_meeting(struct slicer *slicer, const struct node *call, word flags) {
    word step = emit(slicer, (struct step){.op = STEP_BARRIER, .a = flags, .value = call->site->index});
    for (int i = 0; i < agreed_arguments(call); i++)
        if (call->kids[i]->varies & VARIES_WITH_ITEM) return emit_then(slicer, step, emit_doubt(slicer, call->site));
    return step;
}

static word emit_barrier(struct slicer *slicer, const struct node *call, const word *arguments) {
    const struct node *scope = call->count > 1 ? call->kids[1] : NULL;
    word flags = arguments[0];
    if (scope && !(scope->is_constant && scope->value >= SCOPE_WORK_GROUP && scope->value <= SCOPE_ALL_DEVICES))
        flags = emit_then(slicer, flags, emit_then(slicer, arguments[1], emit_constant(slicer, 0)));
    return emit_meeting(slicer, call, flags);
}

/* An atomic that adds to a counter which all of the launch share, or all of a group; else 0. */
static word emit_increment(struct slicer *slicer, const struct node *call, const word *arguments) {
    if (call->builtin->kind != BUILTIN_ATOMIC || call->type->kind != TYPE_INTEGER || call->type->size < 4) return 0;
    const struct site *site = call->kids[0]->site;
    if (!is_unsettled(site) || site->facts.kind != SITE_ATOMIC || has_narrow_scope(call) ||
        site->facts.size != call->type->size)
        return 0;
    for (int i = 2; i < call->count; i++)
        if (!call->kids[i]->is_constant) return 0;
    bool adds_one = is_call_of(call, "atomic_inc", 1) || is_call_of(call, "atom_inc", 1);
    bool adds = is_call_of(call, "atomic_add", 2) || is_call_of(call, "atom_add", 2) ||
                is_call_of(call, "atomic_fetch_add", 2) || !strcmp(call->name, "atomic_fetch_add_explicit");
    if (!adds_one && !(adds && call->kids[1]->type->size == call->type->size)) return 0;
    return emit_typed(slicer, call->type,
                      (struct step){.op = STEP_INCREMENT,
                                    .a = arguments[0],
                                    .b = adds ? arguments[1] : emit_constant(slicer, 1),
                                    .value = site->index});
}

static word lower_builtin_with(struct slicer *slicer, const struct node *call, word *arguments) {
    bool is_of_integers = type_is_integer(call->type);
    for (int i = 0; i < call->count; i++) {
        arguments[i] = lower_value(slicer, call->kids[i]);
        is_of_integers &= type_is_integer(call->kids[i]->type);
    }
    if (call->builtin->kind == BUILTIN_BARRIER) return emit_barrier(slicer, call, arguments);
    bool is_pure = call->builtin->kind == BUILTIN_PURE || call->builtin->kind == BUILTIN_QUERY;
    word steps = is_of_integers && is_pure ? emit_integer_function(slicer, call, arguments)
                                           : emit_increment(slicer, call, arguments);
    if (steps) return steps;
    steps = emit_then(slicer, emit_accesses(slicer, call, arguments), emit_unknown(slicer, call));
    if (call->site && call->site->facts.kind == SITE_BARRIER)
        steps = emit_then(slicer, emit_meeting(slicer, call, emit_constant(slicer, 0)), steps);
    for (int i = call->count - 1; i >= 0; i--) steps = emit_then(slicer, arguments[i], steps);
    return steps;
}

word lower_builtin(struct slicer *slicer, const struct node *call) {
    word *arguments = g_new0(word, call->count + 1), steps = lower_builtin_with(slicer, call, arguments);
    g_free(arguments);
    return steps;
}
