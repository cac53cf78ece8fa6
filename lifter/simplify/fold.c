#include "lifter/simplify/fold.h"

#include "lifter/simplify/passes.h"

bool values_are_same(const struct value *a, const struct value *b) {
    return a == b || (a->op == b->op && (a->op == OP_CONSTANT || a->op == OP_NOTHING) && a->type == b->type &&
                      a->number == b->number && !g_strcmp0(a->text, b->text));
}

static struct value *fold_phi(struct builder *builder, struct value *phi) {
    struct value *only = NULL;
    for (int i = 0; i < phi->count; i++) {
        if (phi->operands[i] == phi) continue;
        if (only && !values_are_same(only, phi->operands[i])) return fold_pointer_phi(builder, phi);
        only = phi->operands[i];
    }
    return only ? only : phi;
}

static struct value *fold_value(struct function *function, struct builder *builder, struct value *value) {
    settle(value);
    builder->place = value->place;
    builder->is_as_written = value->is_as_written;
    struct value *folded = value->op == OP_PHI ? fold_phi(builder, value) : fold_number(builder, value);
    return folded == value && function ? fold_pointer(function, builder, value) : folded;
}

bool fold_block(struct function *function, struct block *block) {
    GPtrArray *phis = block->phis, *values = block->values;
    block->phis = g_ptr_array_new();
    block->values = g_ptr_array_sized_new(values->len);
    struct builder builder = {.block = block};
    bool changed = false;
    g_ptr_array_extend_and_steal(phis, values);
    EACH (struct value, value, phis) {
        struct value *folded = fold_value(function, &builder, value);
        if (folded == value) g_ptr_array_add(value->op == OP_PHI ? block->phis : block->values, value);
        else value->replacement = folded;
        changed |= folded != value;
    }
    g_ptr_array_free(phis, true);
    return changed;
}
