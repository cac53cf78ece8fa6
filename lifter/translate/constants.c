/* Constants, specialisation constants, and the variables outside functions. */
#include "lifter/ir/refuse.h"
#include "lifter/simplify/fold.h"
#include "lifter/translate/translator.h"

#include <string.h>

enum { LARGEST_TABLE = 2 << 20 };

static const char *query_for(SpvBuiltIn builtin) {
    switch (builtin) {
    case SpvBuiltInGlobalInvocationId: return "get_global_id";
    case SpvBuiltInLocalInvocationId: return "get_local_id";
    case SpvBuiltInWorkgroupId: return "get_group_id";
    case SpvBuiltInGlobalSize: return "get_global_size";
    case SpvBuiltInWorkgroupSize: return "get_local_size";
    case SpvBuiltInEnqueuedWorkgroupSize: return "get_enqueued_local_size";
    case SpvBuiltInNumWorkgroups: return "get_num_groups";
    case SpvBuiltInGlobalOffset: return "get_global_offset";
    case SpvBuiltInWorkDim: return "get_work_dim";
    case SpvBuiltInGlobalLinearId: return "get_global_linear_id";
    case SpvBuiltInLocalInvocationIndex: return "get_local_linear_id";
    case SpvBuiltInSubgroupSize: return "get_sub_group_size";
    case SpvBuiltInSubgroupMaxSize: return "get_max_sub_group_size";
    case SpvBuiltInNumSubgroups: return "get_num_sub_groups";
    case SpvBuiltInNumEnqueuedSubgroups: return "get_enqueued_num_sub_groups";
    case SpvBuiltInSubgroupId: return "get_sub_group_id";
    case SpvBuiltInSubgroupLocalInvocationId: return "get_sub_group_local_id";
    case SpvBuiltInSubgroupEqMask: return "get_sub_group_eq_mask";
    case SpvBuiltInSubgroupGeMask: return "get_sub_group_ge_mask";
    case SpvBuiltInSubgroupGtMask: return "get_sub_group_gt_mask";
    case SpvBuiltInSubgroupLeMask: return "get_sub_group_le_mask";
    case SpvBuiltInSubgroupLtMask: return "get_sub_group_lt_mask";
    default: refuse_unmodelled(g_strdup_printf("an OpVariable for the BuiltIn %u", builtin));
    }
}

/* An undefined value is zero too, so that what an optimiser left open gives no finding. */
static struct value **put_zeros(struct value **leaves, const struct type *type) {
    int64_t offset;
    if (type->kind < TYPE_VECTOR && type->leaves) *leaves++ = constant(type, 0);
    for (int64_t i = 0; type->leaves && i < type->count; i++) leaves = put_zeros(leaves, type_part(type, i, &offset));
    return leaves;
}

static uint64_t scalar_bits(const struct module *module, instruction at) {
    instruction id = decoration_of(module, at[2], SpvDecorationSpecId);
    const json_t *given = id ? json_object_get(module->constants, g_strdup_printf("%u", word_at(id, 3))) : NULL;
    bool is_number = opcode_of(at) == SpvOpConstant || opcode_of(at) == SpvOpSpecConstant;
    if (given) return is_number ? (uint64_t)json_integer_value(given) : json_integer_value(given) != 0;
    if (is_number) return word_at(at, 3) | (length_of(at) > 4 ? (uint64_t)at[4] << 32 : 0);
    return opcode_of(at) == SpvOpConstantTrue || opcode_of(at) == SpvOpSpecConstantTrue;
}

static bool is_composite(instruction at) {
    return opcode_of(at) == SpvOpConstantComposite || opcode_of(at) == SpvOpSpecConstantComposite;
}

static bool is_blank(instruction at) { return opcode_of(at) == SpvOpConstantNull || opcode_of(at) == SpvOpUndef; }

uint64_t constant_number(struct module *module, uint32_t id) {
    struct frame frame = {module, .builder = &(struct builder){.block = block_new()}};
    struct item item = global_item(&frame, module, id);
    fold_block(NULL, frame.builder->block);
    const struct value *value = item.type->leaves == 1 ? current(item.leaves[0]) : NULL;
    if (!value || value->op != OP_CONSTANT) refuse_unmodelled("an address or an OpSpecConstantOp in a table or a type");
    return value->number;
}

static void put_bytes(struct module *module, uint32_t id, const struct type *type, unsigned char *bytes) {
    instruction at = defined(module, id);
    if (is_blank(at)) return;
    if (is_composite(at)) {
        for (uint32_t i = 3; i < length_of(at); i++) {
            int64_t offset;
            const struct type *part = type_part(type, i - 3, &offset);
            put_bytes(module, at[i], part, bytes + offset);
        }
        if (length_of(at) - 3 != type->count) refuse_unmodelled("OpConstantCompositeContinuedINTEL");
        return;
    }
    bool is_plain = opcode_of(at) == SpvOpConstant;
    uint64_t bits = GUINT64_TO_LE(is_plain ? scalar_bits(module, at) : constant_number(module, id));
    memcpy(bytes, &bits, (size_t)MIN(type->size, (int64_t)sizeof bits));
}

static struct variable *global_variable(struct module *module, instruction at) {
    uint32_t id = at[2];
    const struct type *type = target_of(module, id);
    struct variable variable = {.space = space_of(word_at(at, 3)),
                                .size = type->size,
                                .alignment = declared_alignment(module, id, type),
                                .type = type};
    instruction builtin = decoration_of(module, id, SpvDecorationBuiltIn);
    variable.is_read_only = builtin || variable.space == AS_CONSTANT ||
                            (variable.space != AS_LOCAL && decoration_of(module, id, SpvDecorationConstant));
    if (builtin) variable.query = query_for(word_at(builtin, 3));
    else variable.name = debug_global_name(module, id);
    const char *symbol = definition_of(module, id)->name;
    variable.is_shadow = variable.space == AS_LOCAL && symbol && g_str_has_prefix(symbol, "WGCopy");
    if (builtin || !variable.is_read_only) return variable_new(variable);
    if (type->size > LARGEST_TABLE) refuse("a table in the SPIR-V is larger than the limit of 2 MiB");
    unsigned char *bytes = g_malloc0((size_t)type->size + 1);
    if (length_of(at) > 4) put_bytes(module, at[4], type, bytes);
    variable.bytes = bytes;
    return variable_new(variable);
}

static struct item composite(struct frame *frame, struct module *module, instruction at, struct item item) {
    int64_t count = 0;
    for (uint32_t i = 3; i < length_of(at); i++) {
        struct item part = global_item(frame, module, at[i]);
        for (int64_t leaf = 0; leaf < part.type->leaves && count < item.type->leaves; leaf++)
            item.leaves[count++] = part.leaves[leaf];
    }
    if (count < item.type->leaves) refuse_unmodelled("OpConstantCompositeContinuedINTEL");
    return item;
}

/* It is worked out wherever it is used, as the instruction that it names. */
static struct item operation(const struct frame *user, struct module *module, instruction at) {
    struct frame frame = {module, user->builder, .at = at, .skip = 1};
    SpvOp opcode = word_at(at, 3);
    struct item item = {0};
    if (!translate_arithmetic(&frame, opcode, &item) && !translate_composite(&frame, opcode, &item) &&
        !translate_memory(&frame, opcode, &item))
        refuse_unmodelled(g_strconcat("an OpSpecConstantOp of ", opcode_name(opcode), NULL));
    if (!item.type) refuse_invalid("an OpSpecConstantOp has no result");
    return item;
}

static struct item read_item(struct frame *frame, struct module *module, instruction at) {
    struct item item;
    switch (opcode_of(at)) {
    case SpvOpUndef:
    case SpvOpConstantNull:
        item = item_new(type_of(module, at[1]));
        put_zeros(item.leaves, item.type);
        return item;
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
        if (type_of(module, at[1])->kind >= TYPE_POINTER || !type_of(module, at[1])->leaves)
            refuse_invalid("an OpConstant is no number");
        return item_single(constant(type_of(module, at[1]), scalar_bits(module, at)));
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: return composite(frame, module, at, item_new(type_of(module, at[1])));
    case SpvOpSpecConstantOp: return operation(frame, module, at);
    case SpvOpVariable: return item_single(global_variable(module, at)->address);
    default: refuse_unmodelled(g_strconcat(opcode_name(opcode_of(at)), " as a constant", NULL));
    }
}

struct item global_item(struct frame *frame, struct module *module, uint32_t id) {
    if (!decoration_of(module, id, SpvDecorationBuiltIn) && !module_follow_import(&module, &id))
        refuse_unmodelled(g_strdup_printf("a use of the driver's own '%s'", module_link_name(module, id)));
    struct definition *definition = definition_of(module, id);
    if (definition->leaves) return item_single(definition->leaves[0]);
    if (definition->is_open) refuse_unmodelled("a constant that refers to itself");
    definition->is_open = true;
    struct item item = read_item(frame, module, defined(module, id));
    definition->is_open = false;
    if (opcode_of(definition->at) == SpvOpVariable) definition->leaves = item.leaves;
    return item;
}
