/* The OpenCL.std instructions, which are OpenCL C's built-in functions under nearly the same names. */
#include "lifter/translate/translator.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

enum { FIRST = 5 };

/* SPIRV-Headers' extinst.opencl.std.100.grammar.json */
extern const char extended_grammar[];

static const char *instruction_name(uint32_t number) {
    static json_t *grammar;
    if (!grammar) grammar = json_loads(extended_grammar, 0, NULL);
    size_t index;
    const json_t *each;
    json_array_foreach (json_object_get(grammar, "instructions"), index, each)
        if (json_integer_value(json_object_get(each, "opcode")) == number)
            return json_string_value(json_object_get(each, "opname"));
    refuse_unmodelled(g_strdup_printf("the OpenCL.std instruction %u", number));
}

static const char *function_name(uint32_t number) {
    const char *name = instruction_name(number);
    if (number == OpenCLstd_FClamp) return "clamp";
    if (number == OpenCLstd_FMax_common) return "max";
    if (number == OpenCLstd_FMin_common) return "min";
    return name[1] == '_' ? name + 2 : name;
}

/* OpenCL C has the integers of the float functions as signed. */
static bool takes_signed(uint32_t number, uint32_t position) {
    if (number == OpenCLstd_S_Upsample) return position == 0;
    return g_str_has_prefix(instruction_name(number), "s_") || number == OpenCLstd_Ldexp || number == OpenCLstd_Pown ||
           number == OpenCLstd_Rootn || number == OpenCLstd_Frexp || number == OpenCLstd_Lgamma_r ||
           number == OpenCLstd_Remquo;
}

/* `count` operands are passed; any others are literals. */
static struct item call(struct frame *frame, const char *name, uint32_t count) {
    struct value *value = value_new((struct value){.op = OP_TEXT, .type = result_type(frame)}, NULL);
    GString *text = g_string_new(name);
    for (uint32_t i = 0; i < count; i++) {
        struct value *operand = value_at(frame, FIRST + i);
        const char *spelling = g_strdup_printf("$%u", i);
        bool is_signed = takes_signed(frame->at[4], i);
        if (operand->type->kind == TYPE_POINTER) {
            const struct type *target = target_of(frame->module, frame->at[FIRST + i]);
            spelling =
                g_strdup_printf("($@%u %s *)$%u", i, is_signed ? type_signed_name(target) : type_name(target), i);
            value->has_effect = true;
        } else if (is_signed) spelling = as_signed(operand->type, spelling);
        g_string_append_printf(text, "%s%s", i ? ", " : "(", spelling);
        value_add_operand(value, operand);
    }
    value->text = as_unsigned(value->type, g_string_append_c(text, ')')->str);
    return unpacked(frame, append(frame->builder, value));
}

/* vloadn and vstoren are plain accesses of a vector with its element's alignment, but for those of three. */
static struct item vector_access(struct frame *frame, bool stores) {
    struct item item = stores ? item_at(frame, FIRST) : item_new(result_type(frame));
    const struct type *lane = type_lane(item.type);
    struct value *pointer = pointer_at(frame, FIRST + 1 + stores);
    if (item.type->leaves == 3) return call(frame, stores ? "vstore3" : "vload3", 2 + stores);
    pointer = EMIT(frame->builder, OP_OFFSET, pointer->type, pointer,
                   emit_resized(frame->builder, value_at(frame, FIRST + stores), 8, false));
    pointer->number = (uint64_t)item.type->size;
    if (!stores) return load_item(frame, item.type, pointer, lane->size);
    store_item(frame, pointer, item, lane->size);
    return (struct item){0};
}

static struct item half_access(struct frame *frame, uint32_t number) {
    static const char *const roundings[] = {"_rte", "_rtz", "_rtp", "_rtn"};
    const char *name = instruction_name(number);
    bool stores = g_str_has_prefix(name, "vstore");
    int64_t lanes = (stores ? item_at(frame, FIRST).type : result_type(frame))->leaves;
    const char *rounding =
        g_str_has_suffix(name, "_r") ? roundings[word_at(frame->at, FIRST + 3) % G_N_ELEMENTS(roundings)] : "";
    return call(frame,
                g_strdup_printf("%s%s_half%s%s", stores ? "vstore" : "vload",
                                strstr(name, "a_") && lanes > 1 ? "a" : "",
                                lanes > 1 ? g_strdup_printf("%d", (int)lanes) : "", rounding),
                2 + stores);
}

/* Compilers write it for `a * b + c`, and drivers read it so. Intel's own function of that name does not fuse. */
static struct item multiply_and_add(struct frame *frame) {
    return unpacked(frame, emit_text(frame, result_type(frame), "$0 * $1 + $2", value_at(frame, FIRST),
                                     value_at(frame, FIRST + 1), value_at(frame, FIRST + 2), NULL));
}

/* Its strings are put in as literals once it is known which they are. */
static struct item print(struct frame *frame) {
    struct value *value = value_new((struct value){OP_TEXT, result_type(frame), .has_effect = true}, NULL);
    GString *text = g_string_new("printf($\"0");
    value_add_operand(value, pointer_at(frame, FIRST));
    for (uint32_t i = 1; FIRST + i < length_of(frame->at); i++) {
        value_add_operand(value, value_at(frame, FIRST + i));
        g_string_append_printf(text, ", $\"%u", i);
    }
    value->text = g_string_append_c(text, ')')->str;
    return item_single(append(frame->builder, value));
}

bool translate_extended(struct frame *frame, SpvOp opcode, struct item *result) {
    if (opcode != SpvOpExtInst) return false;
    const char *set = string_at(defined(frame->module, word_at(frame->at, 3)), 2);
    if (strcmp(set, "OpenCL.std") != 0) refuse_unmodelled(g_strdup_printf("an OpExtInst of the set '%s'", set));
    uint32_t number = word_at(frame->at, 4);
    if (number == OpenCLstd_Printf) *result = print(frame);
    else if (number == OpenCLstd_Mad) *result = multiply_and_add(frame);
    else if (number == OpenCLstd_Vloadn || number == OpenCLstd_Vstoren)
        *result = vector_access(frame, number == OpenCLstd_Vstoren);
    else if (number >= OpenCLstd_Vload_half && number <= OpenCLstd_Vstorea_halfn_r)
        *result = half_access(frame, number);
    else if (number != OpenCLstd_Prefetch) *result = call(frame, function_name(number), length_of(frame->at) - FIRST);
    return true;
}
