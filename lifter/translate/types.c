#include "lifter/translate/translator.h"

enum address_space space_of(SpvStorageClass storage) {
    switch (storage) {
    case SpvStorageClassUniformConstant: return AS_CONSTANT;
    case SpvStorageClassWorkgroup: return AS_LOCAL;
    case SpvStorageClassDeviceOnlyINTEL:
    case SpvStorageClassHostOnlyINTEL:
    case SpvStorageClassCrossWorkgroup: return AS_GLOBAL;
    case SpvStorageClassInput:
    case SpvStorageClassFunction: return AS_PRIVATE;
    case SpvStorageClassGeneric: return AS_GENERIC;
    default: refuse_unmodelled(g_strdup_printf("an OpTypePointer of storage class %u", storage));
    }
}

static const struct type *number_type(instruction at, enum type_kind kind) {
    uint32_t bits = word_at(at, 2);
    bool is_known = (bits == 8 && kind == TYPE_INTEGER) || bits == 16 || bits == 32 || bits == 64;
    /* A float's further operand names another encoding than IEEE's. */
    if (!is_known || (kind == TYPE_FLOAT && length_of(at) > 3))
        refuse_unmodelled(g_strdup_printf("an %s of %u bits that OpenCL C lacks", opcode_name(opcode_of(at)), bits));
    return type_scalar(kind, bits / 8);
}

static const struct type *read_type(struct module *module, instruction at) {
    switch (opcode_of(at)) {
    case SpvOpTypeVoid: return type_void();
    case SpvOpTypeBool: return type_bool();
    case SpvOpTypeInt: return number_type(at, TYPE_INTEGER);
    case SpvOpTypeFloat: return number_type(at, TYPE_FLOAT);
    case SpvOpTypeEvent: return type_scalar(TYPE_EVENT, POINTER_SIZE);
    case SpvOpTypePointer: return type_pointer(space_of(word_at(at, 2)));
    case SpvOpTypeVector: return type_vector(type_of(module, word_at(at, 2)), word_at(at, 3));
    case SpvOpTypeArray:
        return type_array(type_of(module, word_at(at, 2)), (int64_t)constant_number(module, word_at(at, 3)));
    case SpvOpTypeOpaque: return type_struct(NULL, 0, false);
    case SpvOpTypeStruct: {
        const struct type **members = g_new(const struct type *, length_of(at));
        for (uint32_t i = 2; i < length_of(at); i++) members[i - 2] = type_of(module, at[i]);
        struct type *type = type_struct(members, length_of(at) - 2, decoration_of(module, at[1], SpvDecorationCPacked));
        /* A union has the members of its largest part, and C++ has members for padding and for empty classes. */
        const char *name = definition_of(module, at[1])->name;
        type->hides_padding |= !module->is_opencl_c || (name && g_str_has_prefix(name, "union."));
        return type;
    }
    default: refuse_unmodelled(opcode_name(opcode_of(at)));
    }
}

const struct type *type_of(struct module *module, uint32_t id) {
    struct definition *definition = definition_of(module, id);
    if (definition->type) return definition->type;
    if (definition->is_open) refuse_invalid("a type holds itself");
    definition->is_open = true;
    definition->type = read_type(module, defined(module, id));
    definition->is_open = false;
    return definition->type;
}

const struct type *target_of(struct module *module, uint32_t id) {
    instruction pointer = defined(module, word_at(defined(module, id), 1));
    if (opcode_of(pointer) != SpvOpTypePointer) refuse_invalid("what should be a pointer is none");
    return type_of(module, word_at(pointer, 3));
}
