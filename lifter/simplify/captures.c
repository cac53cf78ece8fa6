/* For parallel_for_work_group, DPC++ keeps the lambda in local memory, and has every work-item build it there before
 * the first barrier. That race is the compiler's, and harmless. Here each builds its own, and the first shares it. */
#include "lifter/simplify/passes.h"

static bool is_barrier(const struct value *value) {
    return value->op == OP_TEXT && g_str_has_prefix(value->text, "work_group_barrier");
}

static bool is_lambda(const struct variable *variable) {
    return variable && variable->space == AS_LOCAL && variable->name &&
           g_str_has_suffix(variable->name, "__SYCLKernel");
}

/* The lambda, if all that touches it before the barrier does so at a known place; or NULL. */
static struct variable *built_before(const struct block *entry, unsigned barrier) {
    struct variable *lambda = NULL;
    for (unsigned i = 0; i < barrier; i++) {
        const struct value *value = entry->values->pdata[i];
        if (value->has_effect) return NULL;
        for (int each = 0; each < accessed_operands(value); each++) {
            struct address address = address_of(value->operands[each]);
            if (!address.variable || (is_lambda(address.variable) && !address.is_exact)) return NULL;
            if (is_lambda(address.variable)) lambda = address.variable;
        }
    }
    return lambda;
}

static void share(struct builder *builder, struct variable *lambda, struct variable *own, struct block *rest) {
    struct block *sharing = block_new();
    struct value *item =
        append(builder, value_new((struct value){OP_QUERY, type_integer(8), .text = "get_local_linear_id"}, NULL));
    block_branch(builder->block, EMIT(builder, OP_EQUAL, type_bool(), item, constant(item->type, 0)), sharing, rest);
    struct value copy = {OP_COPY, type_void(), type_bytes(lambda->size, false), .alignment = own->alignment,
                         .source_alignment = own->alignment};
    append(&(struct builder){.block = sharing}, value_new(copy, lambda->address, own->address, NULL));
    block_jump(sharing, rest);
}

bool build_captures_once(struct function *function) {
    struct block *entry = function->blocks->pdata[0];
    unsigned barrier = 0;
    while (barrier < entry->values->len && !is_barrier(entry->values->pdata[barrier])) barrier++;
    struct variable *lambda = barrier < entry->values->len ? built_before(entry, barrier) : NULL;
    if (!lambda) return false;
    struct variable model = *lambda;
    model.space = AS_PRIVATE;
    struct variable *own = variable_new(model);
    struct builder builder = {.block = block_new()};
    for (unsigned i = 0; i < barrier; i++) {
        struct value *value = entry->values->pdata[i];
        for (int each = 0; each < accessed_operands(value); each++) {
            struct address address = address_of(value->operands[each]);
            if (address.variable == lambda) value->operands[each] = emit_offset(&builder, own->address, address.offset);
        }
        value->block = builder.block;
        g_ptr_array_add(builder.block->values, value);
    }
    g_ptr_array_remove_range(entry->values, 0, barrier);
    share(&builder, lambda, own, entry);
    function->blocks = blocks_from(builder.block);
    return true;
}
