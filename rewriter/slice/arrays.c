/* Follows small arrays of integers, and integers whose address is taken, with a slot for each element. Which element a
 * load or a store means is only known when the steps run, so each lists the arrays that it may reach. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"
#include "rewriter/slice/slicer.h"

static bool is_plain_place(const struct node *lvalue) { return lvalue->kind != NODE_SWIZZLE && !is_in_vector(lvalue); }

static bool may_have_elements(const struct variable *variable) {
    const struct type *element = type_innermost(variable->type);
    bool is_own = variable->function && variable->facts.space == AS_PRIVATE;
    bool is_table = variable->facts.space == AS_CONSTANT && variable->initialiser;
    return (is_own || is_table) && variable->spelling && variable->parameter < 0 && element->kind == TYPE_INTEGER &&
           element->size <= (int64_t)sizeof(int64_t) && variable->type->size > 0 &&
           variable->type->size / element->size <= MOST_FOLLOWED_ELEMENTS;
}

static void give_up_pointees(struct slicer *slicer, const struct node *place) {
    struct points_to points_to = points_to_of(place);
    EACH_POINTEE (object, points_to) g_hash_table_remove(slicer->arrays, object);
}

/* Every store to an array that is kept must be an assignment, an update, or an output of assembly. */
void find_arrays(struct slicer *slicer) {
    const struct kernel *kernel = slicer->kernel;
    if (kernel->traits.looks_up || kernel->unseen) return;
    EACH (struct variable, object, kernel->objects)
        if (may_have_elements(object)) g_hash_table_add(slicer->arrays, object);
    EACH_NODE (node, kernel) {
        bool may_store =
            node->kind == NODE_ASM || (node->kind == NODE_BUILTIN && node->builtin->kind != BUILTIN_VECTOR_LOAD);
        for (int i = 0; may_store && i < node->count; i++)
            if (node->kids[i]->type->kind == TYPE_POINTER) give_up_pointees(slicer, node->kids[i]);
    }
}

bool has_elements(const struct slicer *slicer, const struct variable *variable) {
    return g_hash_table_contains(slicer->arrays, variable);
}

static word emit_array(struct slicer *slicer, struct variable *array, word next) {
    return emit_typed(slicer, slot_type(array),
                      (struct step){.op = STEP_ARRAY,
                                    .a = emit(slicer, (struct step){.op = STEP_OBJECT, .value = array->object}),
                                    .b = emit_constant(slicer, slot_count(array)),
                                    .c = next,
                                    .value = slot_of(slicer, array)});
}

/* The arrays that the lvalue may be in; 0 if none. */
static word emit_arrays(struct slicer *slicer, const struct node *lvalue, bool changes) {
    word arrays = 0;
    struct points_to points_to = points_to_of(lvalue);
    EACH_POINTEE (object, points_to) {
        if (!has_elements(slicer, object)) continue;
        arrays = emit_array(slicer, object, arrays);
        if (changes) note_change(slicer, object, false);
    }
    return arrays;
}

word lower_peek(struct slicer *slicer, const struct node *load) {
    const struct node *lvalue = load->kids[0];
    if (load->type->kind != TYPE_INTEGER || !lvalue->is_lvalue || !is_plain_place(lvalue)) return 0;
    struct points_to points_to = points_to_of(lvalue);
    EACH_POINTEE (object, points_to)
        if (!has_elements(slicer, object)) return 0;
    word arrays = emit_arrays(slicer, lvalue, false);
    if (!arrays) return 0;
    return emit_typed(
        slicer, load->type,
        (struct step){.op = STEP_PEEK, .a = lower_reach(slicer, lvalue), .c = arrays, .value = is_uniform(load)});
}

word lower_poke(struct slicer *slicer, const struct node *lvalue, word value) {
    word arrays = emit_arrays(slicer, lvalue, true);
    if (!arrays) return 0;
    struct step poke = {.op = STEP_POKE, .b = value, .c = arrays};
    if (is_plain_place(lvalue)) poke.a = lower_reach(slicer, lvalue);
    else poke.a = emit_nowhere(slicer, lower_access(slicer, lvalue));
    return lvalue->type->kind == TYPE_INTEGER ? emit_typed(slicer, lvalue->type, poke) : emit(slicer, poke);
}

static bool has_designators(const struct unit *unit, const struct node *list) {
    for (int i = 0; i < list->count; i++) {
        int before = list->kids[i]->first - 1;
        while (token_is(unit_token(unit, before), "(")) before--;
        if (!token_is(unit_token(unit, before), i ? "," : "{")) return true;
    }
    return false;
}

/* Whether each row has its own braces, and each value stands in its element's place. */
static bool is_regular(const struct unit *unit, const struct node *value, const struct type *type) {
    if (type->kind != TYPE_ARRAY) return type_is_integer(value->type) && value->kind != NODE_LIST;
    if (value->kind != NODE_LIST || value->count > type->count || has_designators(unit, value)) return false;
    for (int i = 0; i < value->count; i++)
        if (!is_regular(unit, value->kids[i], type->element)) return false;
    return true;
}

/* Sets the slots of a row or an element from a regular value, or to zero if that is NULL. */
static word lower_elements(struct slicer *slicer, const struct node *value, const struct type *type, word slot) {
    if (type->kind != TYPE_ARRAY)
        return emit_set(slicer, slot,
                        value ? lower_converted(slicer, lower_value(slicer, value), value->type, type)
                              : emit_constant(slicer, 0));
    word steps = 0, each = type->element->size / type_innermost(type)->size;
    for (word i = type->count; i--;)
        steps = emit_then(
            slicer,
            lower_elements(slicer, value && i < value->count ? value->kids[i] : NULL, type->element, slot + i * each),
            steps);
    return steps;
}

word lower_array_start(struct slicer *slicer, struct variable *array, const struct node *value) {
    word nowhere = emit_nowhere(slicer, 0);
    word forget =
        emit(slicer, (struct step){.op = STEP_POKE, .a = nowhere, .b = nowhere, .c = emit_array(slicer, array, 0)});
    if (value && is_regular(array->unit, value, array->type))
        return emit_then(slicer, forget, lower_elements(slicer, value, array->type, slot_of(slicer, array)));
    return emit_then(slicer, value ? lower_value(slicer, value) : 0, forget);
}

word lower_assembly(struct slicer *slicer, const struct node *node) {
    word steps = lower_opaque(slicer, node);
    int64_t mask = assembly_result_mask(slicer->function->source->unit, node);
    for (int i = 0; i < node->count; i++) {
        const struct node *operand = node->kids[i];
        struct step poke = {.op = STEP_POKE, .c = operand->is_lvalue ? emit_arrays(slicer, operand, true) : 0};
        if (!poke.c) continue;
        poke.a = poke.b = emit_nowhere(slicer, 0);
        if (!i && mask && operand->kind == NODE_VARIABLE && operand->type->kind == TYPE_INTEGER) {
            poke.a = lower_address(slicer, operand);
            poke.b = emit_operator(slicer, STEP_AND, operand->type, poke.b, emit_constant(slicer, mask));
        }
        steps = emit_then(slicer, steps, emit_typed(slicer, operand->type, poke));
    }
    return steps;
}
