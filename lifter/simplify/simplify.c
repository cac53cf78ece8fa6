#include "lifter/simplify/simplify.h"

#include "lifter/simplify/fold.h"
#include "lifter/simplify/passes.h"

/* The kernel is right after any round. */
enum { MOST_ROUNDS = 200 };

static bool fold_all(struct function *function) {
    bool changed = false;
    EACH (struct block, block, function->blocks) changed |= fold_block(function, block);
    return simplify_flow(function) || changed;
}

static void drop_unused_parameters(struct function *function) {
    for (unsigned i = function->parameters->len; i--;) {
        const struct parameter *parameter = function->parameters->pdata[i];
        if (parameter->holder && !parameter->value->uses) g_ptr_array_remove_index(function->parameters, i);
    }
    int index = 0;
    EACH (struct parameter, parameter, function->parameters) parameter->index = index++;
}

void simplify(struct function *function) {
    simplify_flow(function);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool changed = fold_all(function);
        drop_dead_values(function);
        changed |= split_variables(function);
        if (!changed && !unroll_short_loops(function) && !build_captures_once(function)) break;
    }
    drop_dead_values(function);
    narrow_to_lanes(function);
    drop_dead_values(function);
    drop_unused_parameters(function);
    infer_spaces(function);
}
