#include "lifter/simplify/passes.h"

static bool is_derived(const struct value *value) {
    return value->type->kind == TYPE_POINTER &&
           (value->op == OP_PHI || value->op == OP_SELECT || value->op == OP_OFFSET);
}

/* AS_NONE fits with any. */
static enum address_space joined(enum address_space space, const struct value *operand) {
    enum address_space other = operand->op <= OP_NOTHING ? AS_NONE : operand->type->space;
    return space == AS_NONE ? other : other == AS_NONE || other == space ? space : AS_GENERIC;
}

static bool widen(GPtrArray *derived) {
    bool changed = false;
    EACH (struct value, value, derived) {
        enum address_space space = value->type->space;
        for (int i = 0; i < value->count; i++) space = joined(space, value->operands[i]);
        changed |= space != value->type->space;
        value->type = type_pointer(space);
    }
    return changed;
}

void infer_spaces(struct function *function) {
    GPtrArray *derived = g_ptr_array_new(), *declared = g_ptr_array_new();
    EACH (struct block, block, function->blocks) {
        EACH (struct value, phi, block->phis)
            if (is_derived(phi)) g_ptr_array_add(derived, phi);
        EACH (struct value, value, block->values)
            if (is_derived(value)) g_ptr_array_add(derived, value);
    }
    EACH (struct value, value, derived) {
        g_ptr_array_add(declared, (void *)value->type);
        value->type = type_pointer(AS_NONE);
    }
    while (widen(derived)) continue;
    /* What is made only of nulls keeps the space that it had. */
    for (unsigned i = 0; i < derived->len; i++) {
        struct value *value = derived->pdata[i];
        if (value->type->space == AS_NONE) value->type = declared->pdata[i];
    }
    while (widen(derived)) continue;
}
