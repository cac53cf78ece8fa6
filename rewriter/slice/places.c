/* Lowers lvalues: their addresses, and the accesses that are made to them. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/slice/slicer.h"

bool is_unsettled(const struct site *site) { return site && !site_is_settled(&site->facts); }

word emit_element(struct slicer *slicer, word pointer, word index, const struct type *index_type, int64_t stride) {
    if (!type_is_integer(index_type)) index = emit_then(slicer, index, emit(slicer, (struct step){.op = STEP_UNKNOWN}));
    else if (index_type->size < 8) index = emit_operator(slicer, STEP_EXTEND, index_type, index, 0);
    if (stride != 1) index = emit_operator(slicer, STEP_MULTIPLY, NULL, index, emit_constant(slicer, stride));
    return pointer ? emit_operator(slicer, STEP_ADD, NULL, pointer, index) : index;
}

word emit_nowhere(struct slicer *slicer, word effects) {
    return emit_then(slicer, effects, emit(slicer, (struct step){.op = STEP_UNKNOWN}));
}

static word lower_subscript(struct slicer *slicer, const struct node *lvalue) {
    const struct node *base = base_operand(lvalue), *index = index_operand(lvalue);
    word pointer = is_in_vector(lvalue) ? lower_address(slicer, base) : lower_value(slicer, base);
    return emit_element(slicer, pointer, lower_value(slicer, index), index->type, lvalue->type->size);
}

word lower_address(struct slicer *slicer, const struct node *lvalue) {
    if (!lvalue->is_lvalue) return emit_nowhere(slicer, lower_value(slicer, lvalue));
    switch (lvalue->kind) {
    case NODE_VARIABLE:
    case NODE_TEMPORARY: {
        word effects = lvalue->count ? lower_value(slicer, lvalue->kids[0]) : 0;
        if (lvalue->variable->object < 0) return emit_nowhere(slicer, effects);
        return emit_then(slicer, effects,
                         emit(slicer, (struct step){.op = STEP_OBJECT, .value = lvalue->variable->object}));
    }
    case NODE_DEREFERENCE: return lower_value(slicer, lvalue->kids[0]);
    case NODE_SUBSCRIPT: return lower_subscript(slicer, lvalue);
    case NODE_MEMBER:
        return emit_operator(slicer, STEP_ADD, NULL, lower_address(slicer, lvalue->kids[0]),
                             emit_constant(slicer, lvalue->value));
    case NODE_SWIZZLE: return emit_nowhere(slicer, lower_address(slicer, lvalue->kids[0]));
    default: return emit_nowhere(slicer, lower_value(slicer, lvalue));
    }
}

word lower_access(struct slicer *slicer, const struct node *lvalue) {
    const struct site *site = lvalue->site;
    if (!is_unsettled(site)) return emit_nowhere(slicer, lower_address(slicer, lvalue));
    struct step step = {.op = STEP_ACCESS, .value = site->index};
    const struct node *whole = lvalue;
    if (lvalue->kind == NODE_SWIZZLE) {
        swizzle_lanes(lvalue, &whole);
        step.b = emit_constant(slicer, site->skip);
    } else if (is_in_vector(lvalue)) {
        whole = lvalue->kids[0];
        step.b =
            emit_element(slicer, 0, lower_value(slicer, lvalue->kids[1]), lvalue->kids[1]->type, lvalue->type->size);
    }
    step.a = lower_address(slicer, whole);
    if (whole != lvalue && site->facts.writes) step.c = emit_constant(slicer, whole->type->size);
    return emit_typed(slicer, lvalue->type, step);
}

word lower_reach(struct slicer *slicer, const struct node *lvalue) {
    word address = lower_address(slicer, lvalue);
    if (!is_unsettled(lvalue->site)) return address;
    return emit(slicer, (struct step){.op = STEP_REACH, .a = address, .value = lvalue->site->index});
}

/* A member of a struct that the launch passed by value, if nothing ever changes that; else 0. */
static word lower_argument_member(struct slicer *slicer, const struct node *load) {
    const struct node *lvalue = load->kids[0];
    int64_t offset = 0;
    for (; lvalue->kind == NODE_MEMBER; lvalue = lvalue->kids[0]) offset += lvalue->value;
    const struct variable *variable = lvalue->kind == NODE_VARIABLE ? lvalue->variable : NULL;
    if (!variable || !variable->target || variable->assigned || variable->address_taken || offset >= ARGUMENT_BYTES)
        return 0;
    return emit_argument(slicer, load->type, variable, offset);
}

word lower_load(struct slicer *slicer, const struct node *load) {
    const struct node *lvalue = load->kids[0];
    if (lvalue->kind == NODE_VARIABLE && has_slot(lvalue->variable))
        return emit_get(slicer, slot_of(slicer, lvalue->variable), load->type);
    word peek = lower_peek(slicer, load);
    if (peek) return peek;
    word access = lower_access(slicer, lvalue), value = 0;
    if (type_is_integer(load->type))
        value = lvalue->kind == NODE_SWIZZLE ? lower_lane(slicer, lvalue, 0) : lower_argument_member(slicer, load);
    if (!value && !is_unsettled(lvalue->site)) value = emit_unknown(slicer, load);
    return emit_then(slicer, access, value);
}
