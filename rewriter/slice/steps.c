/* Builders of steps, and which variables the slice can follow. */
#include "rewriter/slice/slicer.h"

word emit(struct slicer *slicer, struct step step) {
    g_array_append_val(slicer->steps, step);
    return slicer->steps->len - 1;
}

word emit_typed(struct slicer *slicer, const struct type *type, struct step step) {
    bool is_offset = !type || type->kind == TYPE_POINTER;
    step.bits = is_offset ? 64 : type_is_integer(type) ? 8 * type->size : 0;
    step.is_signed = is_offset || type->is_signed;
    return emit(slicer, step);
}

word emit_operator(struct slicer *slicer, enum step_op op, const struct type *type, word a, word b) {
    return emit_typed(slicer, type, (struct step){.op = op, .a = a, .b = b});
}

word emit_constant(struct slicer *slicer, int64_t value) {
    return emit(slicer, (struct step){.op = STEP_CONSTANT, .value = value});
}

word emit_then(struct slicer *slicer, word first, word second) {
    return first && second ? emit(slicer, (struct step){.op = STEP_THEN, .a = first, .b = second}) : first | second;
}

word emit_set(struct slicer *slicer, word slot, word value) {
    return emit(slicer, (struct step){.op = STEP_SET, .a = value, .value = slot});
}

word emit_get(struct slicer *slicer, word slot, const struct type *type) {
    return emit_typed(slicer, type, (struct step){.op = STEP_VARIABLE, .value = slot});
}

word emit_argument(struct slicer *slicer, const struct type *type, const struct variable *parameter, int64_t offset) {
    return emit_typed(
        slicer, type,
        (struct step){.op = STEP_ARGUMENT, .value = (word)parameter->parameter * ARGUMENT_BYTES + offset});
}

bool is_followed(const struct type *type) { return type_is_integer(type) || type->kind == TYPE_POINTER; }

static bool changes_only_by_name(const struct variable *variable) {
    bool is_private = variable->type->space == AS_PRIVATE || variable->type->space == AS_NONE;
    return variable->function && variable->spelling && is_private && !variable->address_taken;
}

bool has_slot(const struct variable *variable) { return changes_only_by_name(variable) && is_followed(variable->type); }

bool has_followed_lanes(const struct type *type) {
    return type->kind == TYPE_VECTOR && !type->is_gnu_vector && type->count <= 4 && type_is_integer(type->element);
}

bool has_lane_slots(const struct variable *variable) {
    return changes_only_by_name(variable) && has_followed_lanes(variable->type);
}

const struct type *slot_type(const struct variable *variable) {
    return variable->type->kind == TYPE_VECTOR ? variable->type->element : type_innermost(variable->type);
}

int slot_count(const struct variable *variable) {
    const struct type *type = variable->type;
    return type->kind == TYPE_ARRAY ? (int)(type->size / slot_type(variable)->size) : lane_count(type);
}

word slot_of(struct slicer *slicer, struct variable *variable) {
    if (variable->slot) return variable->slot;
    variable->slot = (int)slicer->slots + 1;
    slicer->slots += slot_count(variable);
    return variable->slot;
}
