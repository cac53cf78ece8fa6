/* SSA construction by looking backwards from each load. Phis that turn out to have one operand are folded later. */
#include "lifter/simplify/passes.h"

struct pass {
    GHashTable *variables;
    GHashTable **last;  /* for each block, by variable: what it holds at the block's end, once that is known */
    GHashTable **first; /* likewise at its start */
};

/* A read of what nothing set is the user's own only in code that no optimiser has moved about. */
static struct value *unset(struct variable *variable) {
    if (!variable->is_as_written || variable->type->kind == TYPE_EVENT) return constant(variable->type, 0);
    return value_new((struct value){OP_UNSET, variable->type, .variable = variable}, NULL);
}

static struct value *at_start(struct pass *pass, struct block *block, struct variable *variable);

static struct value *at_end(struct pass *pass, struct block *block, struct variable *variable) {
    struct value *value = g_hash_table_lookup(pass->last[block->order], variable);
    return value ? value : at_start(pass, block, variable);
}

static struct value *at_start(struct pass *pass, struct block *block, struct variable *variable) {
    struct value *value = g_hash_table_lookup(pass->first[block->order], variable);
    if (value) return value;
    if (block->predecessors->len == 1) return at_end(pass, block->predecessors->pdata[0], variable);
    value = block->predecessors->len ? value_new((struct value){OP_PHI, variable->type, .block = block}, NULL)
                                     : unset(variable);
    g_hash_table_insert(pass->first[block->order], variable, value);
    if (value->op == OP_PHI) g_ptr_array_add(block->phis, value);
    EACH (struct block, predecessor, block->predecessors) value_add_operand(value, at_end(pass, predecessor, variable));
    return value;
}

static struct variable *promoted_by(const struct pass *pass, const struct value *access) {
    if (access->op != OP_LOAD && access->op != OP_STORE) return NULL;
    struct variable *variable = address_of(access->operands[0]).variable;
    return g_hash_table_contains(pass->variables, variable) ? variable : NULL;
}

/* An unoptimised kernel names a parameter by the variable that it is put in. */
static void lend_name(struct value *value, const struct variable *variable) {
    if (value->op == OP_PARAMETER && !value->parameter->name && !value->parameter->holder)
        value->parameter->name = variable->name;
}

/* A load with no store before it in its block is left in `open`, standing for the variable at the block's start. */
static void promote_in(struct pass *pass, struct block *block, GPtrArray *open) {
    GPtrArray *values = block->values;
    GHashTable *held = pass->last[block->order];
    block->values = g_ptr_array_sized_new(values->len);
    EACH (struct value, value, values) {
        struct variable *variable = promoted_by(pass, value);
        struct builder builder = {block, value->place, value->is_as_written};
        if (!variable) {
            g_ptr_array_add(block->values, value);
        } else if (value->op == OP_STORE) {
            lend_name(current(value->operands[1]), variable);
            g_hash_table_insert(held, variable, emit_reinterpreted(&builder, value->operands[1], variable->type));
        } else {
            if (!g_hash_table_contains(held, variable)) {
                struct value model = {OP_NOTHING, variable->type, .variable = variable, .block = block};
                g_ptr_array_add(open, value_new(model, NULL));
                g_hash_table_insert(held, variable, open->pdata[open->len - 1]);
            }
            value->replacement = emit_reinterpreted(&builder, g_hash_table_lookup(held, variable), value->held);
        }
    }
    g_ptr_array_free(values, true);
}

void promote_variables(struct function *function, GHashTable *variables) {
    unsigned count = function->blocks->len;
    struct pass pass = {variables, g_new(GHashTable *, count), g_new(GHashTable *, count)};
    GPtrArray *open = g_ptr_array_new();
    EACH (struct block, block, function->blocks) {
        pass.last[block->order] = g_hash_table_new(NULL, NULL);
        pass.first[block->order] = g_hash_table_new(NULL, NULL);
        promote_in(&pass, block, open);
    }
    EACH (struct value, value, open) value->replacement = at_start(&pass, value->block, value->variable);
    for (unsigned i = 0; i < count; i++) {
        g_hash_table_destroy(pass.last[i]);
        g_hash_table_destroy(pass.first[i]);
    }
    g_free(pass.last);
    g_free(pass.first);
}
