#include "lifter/ir/ir.h"

#include "lifter/ir/refuse.h"

enum { MOST_VALUES = 4 << 20 };

struct value *value_new(struct value model, ...) {
    static int made;
    if (++made > MOST_VALUES) refuse("with its calls inlined, the kernel is past the limit of 4 million values");
    struct value *value = g_memdup2(&model, sizeof model);
    va_list operands;
    va_start(operands, model);
    for (struct value *operand; (operand = va_arg(operands, struct value *));) value_add_operand(value, operand);
    va_end(operands);
    return value;
}

void value_add_operand(struct value *value, struct value *operand) {
    value->operands = g_renew(struct value *, value->operands, value->count + 1);
    value->operands[value->count++] = operand;
}

struct value *constant(const struct type *type, uint64_t bits) {
    uint64_t mask = type->kind == TYPE_BOOL ? 1 : type->size >= 8 ? UINT64_MAX : ((uint64_t)1 << 8 * type->size) - 1;
    return value_new((struct value){.op = OP_CONSTANT, .type = type, .number = bits & mask}, NULL);
}

int64_t constant_signed(const struct value *value) {
    int unused = 64 - 8 * (int)value->type->size;
    return (int64_t)(value->number << unused) >> unused;
}

struct value *append(struct builder *builder, struct value *value) {
    value->block = builder->block;
    value->place = builder->place;
    value->is_as_written = builder->is_as_written;
    g_ptr_array_add(builder->block->values, value);
    return value;
}

struct value *emit_offset(struct builder *builder, struct value *pointer, int64_t bytes) {
    if (!bytes) return pointer;
    return append(builder, value_new((struct value){.op = OP_OFFSET, .type = pointer->type, .number = 1}, pointer,
                                     constant(type_integer(8), (uint64_t)bytes), NULL));
}

struct value *emit_load(struct builder *builder, const struct type *type, struct value *pointer, int64_t alignment) {
    return append(builder, value_new((struct value){OP_LOAD, type, type, .alignment = alignment}, pointer, NULL));
}

void emit_store(struct builder *builder, const struct type *type, struct value *pointer, struct value *value,
                int64_t alignment) {
    append(builder,
           value_new((struct value){OP_STORE, type_void(), type, .alignment = alignment}, pointer, value, NULL));
}

static struct value *emit_bits(struct builder *builder, struct value *value) {
    const struct type *bits = type_integer(value->type->size);
    switch (value->type->kind) {
    case TYPE_BOOL: return EMIT(builder, OP_SELECT, bits, value, constant(bits, 1), constant(bits, 0));
    case TYPE_POINTER:
        return append(builder, value_new((struct value){OP_TO_INTEGER, bits, .held = value->type}, value, NULL));
    default: return value;
    }
}

struct value *emit_reinterpreted(struct builder *builder, struct value *value, const struct type *type) {
    if (value->type == type || (value->type->kind == TYPE_POINTER && type->kind == TYPE_POINTER)) return value;
    if (value->type->size != type->size || !type->size)
        refuse("the SPIR-V is invalid: a value is used as one of another size");
    if (value->type->kind == TYPE_BOOL || value->type->kind == TYPE_POINTER)
        return emit_reinterpreted(builder, emit_bits(builder, value), type);
    if (type->kind != TYPE_BOOL && type->kind != TYPE_POINTER) return EMIT(builder, OP_BITCAST, type, value);
    value = emit_reinterpreted(builder, value, type_integer(type->size));
    if (type->kind == TYPE_POINTER) return EMIT(builder, OP_TO_POINTER, type, value);
    return EMIT(builder, OP_NOT, type, EMIT(builder, OP_EQUAL, type, value, constant(value->type, 0)));
}

struct value *emit_resized(struct builder *builder, struct value *value, int64_t size, bool is_signed) {
    if (value->type->size == size) return value;
    return append(builder, value_new((struct value){OP_RESIZE, type_integer(size),
                                                    .is_signed = is_signed && size > value->type->size},
                                     value, NULL));
}

struct value *emit_lane(struct builder *builder, struct value *vector, int64_t lane) {
    return append(builder,
                  value_new((struct value){OP_LANE, vector->type->element, .number = (uint64_t)lane}, vector, NULL));
}

struct value *current(struct value *value) {
    struct value *last = value;
    while (last->replacement) last = last->replacement;
    if (value != last) value->replacement = last;
    return last;
}

void settle(struct value *value) {
    for (int i = 0; i < value->count; i++) value->operands[i] = current(value->operands[i]);
}

struct variable *variable_new(struct variable model) {
    struct variable *variable = g_memdup2(&model, sizeof model);
    variable->address = value_new((struct value){OP_VARIABLE, type_pointer(model.space), .variable = variable}, NULL);
    return variable;
}

struct address address_of(struct value *pointer) {
    struct address address = {current(pointer), .is_exact = true, .is_as_written = true};
    for (; address.root->op == OP_OFFSET; address.root = current(address.root->operands[0])) {
        const struct value *index = current(address.root->operands[1]);
        bool is_fixed = index->op == OP_CONSTANT;
        address.offset = is_fixed ? (int64_t)((uint64_t)address.offset + index->number * address.root->number) : 0;
        address.is_exact &= is_fixed;
        address.is_as_written &= is_fixed || address.root->is_as_written;
    }
    if (address.root->op == OP_VARIABLE) address.variable = address.root->variable;
    return address;
}

bool address_is_safe(struct address address, int64_t size) {
    const struct variable *variable = address.variable;
    return variable && (variable->space == AS_PRIVATE || variable->is_read_only) && address.is_exact &&
           address.offset >= 0 && address.offset <= variable->size - size;
}

struct block *block_new(void) {
    struct block block = {.phis = g_ptr_array_new(), .values = g_ptr_array_new(), .predecessors = g_ptr_array_new()};
    return g_memdup2(&block, sizeof block);
}

void block_jump(struct block *from, struct block *to) {
    from->targets[from->targets[0] != NULL] = to;
    g_ptr_array_add(to->predecessors, from);
}

void block_branch(struct block *from, struct value *condition, struct block *yes, struct block *no) {
    block_jump(from, yes);
    if (yes == no) return;
    block_jump(from, no);
    from->condition = condition;
}

static void list_after_targets(struct block *block, GPtrArray *list) {
    if (!block || block->is_seen) return;
    block->is_seen = true;
    list_after_targets(block->targets[1], list);
    list_after_targets(block->targets[0], list);
    g_ptr_array_add(list, block);
}

GPtrArray *blocks_from(struct block *entry) {
    GPtrArray *backwards = g_ptr_array_new(), *blocks = g_ptr_array_new();
    list_after_targets(entry, backwards);
    for (unsigned i = backwards->len; i--;) {
        struct block *block = backwards->pdata[i];
        block->is_seen = false;
        block->order = (int)blocks->len;
        g_ptr_array_add(blocks, block);
    }
    g_ptr_array_free(backwards, true);
    return blocks;
}
