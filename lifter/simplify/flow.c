#include "lifter/simplify/passes.h"

#include <string.h>

static void forget_predecessor(struct block *block, unsigned index) {
    g_ptr_array_remove_index(block->predecessors, index);
    EACH (struct value, phi, block->phis) {
        phi->count--;
        memmove(phi->operands + index, phi->operands + index + 1,
                ((size_t)phi->count - index) * sizeof(struct value *));
    }
}

static unsigned place_among_predecessors(const struct block *block, const struct block *predecessor) {
    unsigned index = 0;
    g_ptr_array_find(block->predecessors, predecessor, &index);
    return index;
}

static bool decide_branch(struct block *block) {
    if (block->condition) block->condition = current(block->condition);
    if (!block->condition || block->condition->op != OP_CONSTANT) return false;
    struct block *taken = block->targets[!block->condition->number],
                 *other = block->targets[block->condition->number != 0];
    forget_predecessor(other, place_among_predecessors(other, block));
    block->condition = NULL;
    block->targets[0] = taken;
    block->targets[1] = NULL;
    return true;
}

static void drop_unreachable(struct function *function) {
    GPtrArray *blocks = function->blocks = blocks_from(function->blocks->pdata[0]);
    EACH (struct block, block, blocks) {
        for (unsigned i = block->predecessors->len; i--;) {
            const struct block *predecessor = block->predecessors->pdata[i];
            if ((unsigned)predecessor->order >= blocks->len || blocks->pdata[predecessor->order] != predecessor)
                forget_predecessor(block, i);
        }
    }
}

static bool take_in_next(struct block *block) {
    struct block *next = block->condition ? NULL : block->targets[0];
    if (!next || next->predecessors->len != 1) return false;
    EACH (struct value, phi, next->phis) phi->replacement = phi->operands[0];
    EACH (struct value, value, next->values) value->block = block;
    g_ptr_array_extend(block->values, next->values, NULL, NULL);
    block->condition = next->condition;
    block->place = next->place;
    for (int i = 0; i < 2; i++) {
        struct block *target = block->targets[i] = next->targets[i];
        if (target) target->predecessors->pdata[place_among_predecessors(target, next)] = block;
        next->targets[i] = NULL;
    }
    return true;
}

bool simplify_flow(struct function *function) {
    bool changed = false;
    EACH (struct block, block, function->blocks) changed |= decide_branch(block);
    drop_unreachable(function);
    EACH (struct block, block, function->blocks)
        while (take_in_next(block)) changed = true;
    drop_unreachable(function);
    return changed;
}

static bool has_effect(struct value *value) {
    if (value->op == OP_LOAD) return !address_is_safe(address_of(value->operands[0]), value->held->size);
    return value->op == OP_STORE || value->op == OP_COPY || value->has_effect;
}

static void use(struct value *value, GPtrArray *waiting) {
    if (!value->uses++ && !has_effect(value)) g_ptr_array_add(waiting, value);
}

static void keep_used(GPtrArray *values) {
    unsigned kept = 0;
    EACH (struct value, value, values)
        if (value->uses || has_effect(value)) values->pdata[kept++] = value;
    g_ptr_array_set_size(values, (int)kept);
}

void drop_dead_values(struct function *function) {
    GPtrArray *waiting = g_ptr_array_new();
    EACH (struct parameter, parameter, function->parameters) parameter->value->uses = 0;
    EACH (struct block, block, function->blocks) {
        EACH (struct value, phi, block->phis) phi->uses = 0;
        EACH (struct value, value, block->values) {
            value->uses = 0;
            if (has_effect(value)) g_ptr_array_add(waiting, value);
        }
    }
    EACH (struct block, block, function->blocks)
        if (block->condition) use(block->condition = current(block->condition), waiting);
    EACH (struct value, value, waiting) {
        settle(value);
        for (int i = 0; i < value->count; i++) use(value->operands[i], waiting);
    }
    EACH (struct block, block, function->blocks) {
        keep_used(block->phis);
        keep_used(block->values);
    }
    g_ptr_array_free(waiting, true);
}
