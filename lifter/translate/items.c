/* The operands of the instruction at hand. */
#include "lifter/translate/translator.h"

#include "lifter/ir/refuse.h"

struct item item_new(const struct type *type) {
    if (type->leaves > MOST_LEAVES) refuse("a value in the SPIR-V has more than the limit of %d parts", MOST_LEAVES);
    return (struct item){type, g_new0(struct value *, type->leaves + 1)};
}

struct item item_single(struct value *value) {
    return (struct item){value->type, g_memdup2(&value, sizeof(struct value *))};
}

struct item item_of(struct frame *frame, uint32_t id) {
    const struct item *item = frame->items ? g_hash_table_lookup(frame->items, GUINT_TO_POINTER(id)) : NULL;
    return item ? *item : global_item(frame, frame->module, id);
}

struct value *packed(struct frame *frame, struct item item) {
    if (type_is_aggregate(item.type) || !item.type->leaves) refuse_invalid("an operand is no scalar or vector");
    if (item.type->kind != TYPE_VECTOR) return item.leaves[0];
    struct value *vector = value_new((struct value){.op = OP_VECTOR, .type = item.type}, NULL);
    for (int64_t i = 0; i < item.type->count; i++) value_add_operand(vector, item.leaves[i]);
    return append(frame->builder, vector);
}

struct item unpacked(struct frame *frame, struct value *value) {
    if (value->type->kind != TYPE_VECTOR) return item_single(value);
    struct item item = item_new(value->type);
    for (int64_t i = 0; i < item.type->count; i++) item.leaves[i] = emit_lane(frame->builder, value, i);
    return item;
}

struct value *value_at(struct frame *frame, uint32_t index) {
    return packed(frame, item_at(frame, index));
}

struct value *pointer_at(struct frame *frame, uint32_t index) {
    struct value *pointer = value_at(frame, index);
    if (pointer->type->kind != TYPE_POINTER) refuse_invalid("what should be a pointer is none");
    return pointer;
}

const struct type *result_type(const struct frame *frame) { return type_of(frame->module, word_at(frame->at, 1)); }

struct value *leaf_at(struct frame *frame, uint32_t operand, int64_t index) {
    struct item item = item_at(frame, operand);
    if (item.type->leaves == 1) return item.leaves[0];
    if (index >= item.type->leaves) refuse_invalid("an operand has fewer parts than the result");
    return item.leaves[index];
}

struct value *emit_text(struct frame *frame, const struct type *type, const char *text, ...) {
    struct value *value = value_new((struct value){OP_TEXT, type, .text = text}, NULL);
    va_list operands;
    va_start(operands, text);
    for (struct value *operand; (operand = va_arg(operands, struct value *));) value_add_operand(value, operand);
    va_end(operands);
    return append(frame->builder, value);
}

static const char *as_named(const struct type *type, const char *name, const char *text) {
    if (type_lane(type)->kind != TYPE_INTEGER) return text;
    return g_strdup_printf(type->kind == TYPE_VECTOR ? "as_%s(%s)" : "(%s)%s", name, text);
}

const char *as_signed(const struct type *type, const char *text) {
    return as_named(type, type_signed_name(type), text);
}
const char *as_unsigned(const struct type *type, const char *text) { return as_named(type, type_name(type), text); }
