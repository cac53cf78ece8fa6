#include "lifter/translate/translate.h"

#include "lifter/ir/refuse.h"
#include "lifter/translate/calls.h"
#include "lifter/translate/kinds.h"

#include <string.h>

kind_set kinds_wanted, kinds_hidden;
bool is_optimised;
size_t relaxed_operations, strict_operations;

static void add_mode(struct module *module, instruction mode, GString *attributes) {
    switch (word_at(mode, 2)) {
    case SpvExecutionModeLocalSize:
        g_string_append_printf(attributes, "__attribute__((reqd_work_group_size(%u, %u, %u))) ", word_at(mode, 3),
                               word_at(mode, 4), word_at(mode, 5));
        break;
    case SpvExecutionModeLocalSizeId:
        g_string_append_printf(attributes, "__attribute__((reqd_work_group_size(%u, %u, %u))) ",
                               (unsigned)constant_number(module, word_at(mode, 3)),
                               (unsigned)constant_number(module, word_at(mode, 4)),
                               (unsigned)constant_number(module, word_at(mode, 5)));
        break;
    case SpvExecutionModeSubgroupSize:
        g_string_append_printf(attributes, "__attribute__((intel_reqd_sub_group_size(%u))) ", word_at(mode, 3));
        break;
    /* Advice. Nothing is fused unless its own instruction allows it. */
    case SpvExecutionModeContractionOff:
    case SpvExecutionModeLocalSizeHint:
    case SpvExecutionModeLocalSizeHintId:
    case SpvExecutionModeVecTypeHint:
    case SpvExecutionModeMaxWorkgroupSizeINTEL:
    case SpvExecutionModeMaxWorkDimINTEL:
    case SpvExecutionModeNoGlobalOffsetINTEL: break;
    default: refuse_unmodelled(g_strdup_printf("the OpExecutionMode %u", mode[2]));
    }
}

static bool is_plain_target(const struct module *module, instruction parameter) {
    instruction target = definition_of(module, word_at(defined(module, parameter[1]), 3))->at;
    return target && opcode_of(target) >= SpvOpTypeInt && opcode_of(target) <= SpvOpTypeVector;
}

static struct item add_parameter(struct frame *frame, struct function *function, instruction at) {
    struct module *module = frame->module;
    uint32_t id = word_at(at, 2);
    const struct type *declared = type_of(module, at[1]);
    bool by_address = declared->kind == TYPE_POINTER && is_by_value(module, id);
    struct parameter *parameter = g_new0(struct parameter, 1);
    parameter->name = definition_of(module, id)->name;
    parameter->type = by_address ? target_of(module, id) : declared;
    parameter->alignment = by_address ? declared_alignment(module, id, parameter->type) : declared->alignment;
    parameter->index = (int)function->parameters->len;
    parameter->value = value_new((struct value){OP_PARAMETER, parameter->type, .parameter = parameter}, NULL);
    g_ptr_array_add(function->parameters, parameter);
    if (!by_address && declared->kind == TYPE_POINTER && is_plain_target(module, at))
        parameter->target = target_of(module, id);
    if (!by_address && !type_is_aggregate(declared)) return unpacked(frame, parameter->value);

    struct variable *bytes = private_variable(frame, parameter->type, parameter->alignment);
    bytes->is_read_only = true;
    bytes->parameter = parameter;
    parameter->has_bytes = true;
    return by_address ? item_single(bytes->address) : load_item(frame, declared, bytes->address, declared->alignment);
}

static struct function *translate_entry(struct module *module, uint32_t id, const char *name) {
    struct function *function = g_new(struct function, 1);
    *function = (struct function){name, g_ptr_array_new(), .attributes = g_string_new("")};
    EACH (const uint32_t, mode, module->modes)
        if (word_at(mode, 1) == id) add_mode(module, mode, function->attributes);

    if (module->is_opencl_c) kinds_hidden |= KIND_BIT(KIND_UNDEFINED_MACRO);
    struct block *entry = block_new();
    struct frame frame = {module, .builder = &(struct builder){.block = entry}};
    GArray *arguments = g_array_new(false, false, sizeof(struct item));
    for (instruction at = defined(module, id); opcode_of(at) != SpvOpLabel; at = module_next(module, at)) {
        if (opcode_of(at) != SpvOpFunctionParameter) continue;
        struct item argument = add_parameter(&frame, function, at);
        g_array_append_val(arguments, argument);
    }
    inline_call(frame.builder, module, id, (void *)arguments->data, arguments->len);
    function->blocks = blocks_from(entry);
    return function;
}

struct function *translate_kernel(GPtrArray *modules, const char *name) {
    EACH (struct module, module, modules)
        EACH (const uint32_t, entry, module->entry_points)
            if (!strcmp(string_at(entry, 3), name)) return translate_entry(module, entry[2], name);
    refuse("the SPIR-V has the kernel under another name than the driver's, which clsan does not model");
}
