/* Variables, addresses, loads, stores and copies. A cast between address spaces leaves no trace, as simplify/spaces.c
 * works out where each pointer leads. */
#include "lifter/translate/translator.h"

#include <string.h>

enum { MOST_CASTS = 8, LONGEST_PADDING = 16 };

int64_t declared_alignment(const struct module *module, uint32_t id, const struct type *type) {
    instruction alignment = decoration_of(module, id, SpvDecorationAlignment);
    return alignment && word_at(alignment, 3) ? alignment_at(0, alignment[3]) : type->alignment;
}

struct variable *private_variable(const struct frame *frame, const struct type *type, int64_t alignment) {
    return variable_new((struct variable){.space = AS_PRIVATE,
                                          .size = type->size,
                                          .alignment = MAX(alignment, type->alignment),
                                          .type = type,
                                          .is_as_written = frame->builder->is_as_written});
}

static bool is_moved_in_parts(const struct type *type) {
    return type_is_aggregate(type) || (type->kind == TYPE_VECTOR && type->element->kind == TYPE_BOOL);
}

static bool is_shadow(struct value *pointer) {
    const struct variable *variable = address_of(pointer).variable;
    return variable && variable->is_shadow;
}

struct item load_item(struct frame *frame, const struct type *type, struct value *pointer, int64_t alignment) {
    if (is_shadow(pointer)) {
        struct value *own = private_variable(frame, type, type->alignment)->address;
        copy_object(frame, type, own, pointer);
        pointer = own;
    }
    if (!is_moved_in_parts(type)) return unpacked(frame, emit_load(frame->builder, type, pointer, alignment));
    struct item item = item_new(type);
    for (int64_t i = 0, count = 0, offset; count < type->leaves; i++) {
        const struct type *part = type_part(type, i, &offset);
        struct item loaded =
            load_item(frame, part, emit_offset(frame->builder, pointer, offset), alignment_at(alignment, offset));
        memcpy(item.leaves + count, loaded.leaves, (size_t)part->leaves * sizeof(struct value *));
        count += part->leaves;
    }
    return item;
}

void store_item(struct frame *frame, struct value *pointer, struct item item, int64_t alignment) {
    if (!is_moved_in_parts(item.type)) {
        emit_store(frame->builder, item.type, pointer, packed(frame, item), alignment);
        return;
    }
    for (int64_t i = 0, count = 0, offset; count < item.type->leaves; i++) {
        const struct type *part = type_part(item.type, i, &offset);
        store_item(frame, emit_offset(frame->builder, pointer, offset), (struct item){part, item.leaves + count},
                   alignment_at(alignment, offset));
        count += part->leaves;
    }
}

static void emit_copy(struct frame *frame, const struct type *type, struct value *to, struct value *from,
                      const int64_t alignments[2]) {
    if (type->hides_padding && !type->element) type = type_bytes(type->size, type->size > 1);
    if (is_shadow(from) || is_shadow(to)) type = type_bytes(type->size, false);
    struct value copy = {OP_COPY, type_void(), type, .alignment = alignments[0], .source_alignment = alignments[1]};
    if (type->size) append(frame->builder, value_new(copy, to, from, NULL));
}

void copy_object(struct frame *frame, const struct type *type, struct value *to, struct value *from) {
    emit_copy(frame, type, to, from, (int64_t[]){type->alignment, type->alignment});
}

/* Reads the memory operands at `*index`, if there are any, and moves past them. */
static int64_t take_alignment(const struct frame *frame, uint32_t *index, int64_t otherwise) {
    if (*index >= length_of(frame->at)) return otherwise;
    uint32_t mask = frame->at[(*index)++];
    uint32_t given = mask & SpvMemoryAccessAlignedMask ? word_at(frame->at, *index) : 0;
    *index += (uint32_t)__builtin_popcount(
        mask &
        (SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask |
         SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask));
    return given ? alignment_at(0, given) : otherwise;
}

/* The type that the pointer had before it was cast, if that has the size: it tells data from padding. */
static const struct type *type_behind(struct module *module, uint32_t id, int64_t size) {
    for (int i = 0; i < MOST_CASTS; i++) {
        const struct type *type = target_of(module, id);
        if (type->size == size && type->kind >= TYPE_VECTOR) return type;
        instruction at = defined(module, id);
        if (opcode_of(at) != SpvOpBitcast && opcode_of(at) != SpvOpPtrCastToGeneric) break;
        id = word_at(at, 3);
        if (type_of(module, word_at(defined(module, id), 1))->kind != TYPE_POINTER) break;
    }
    return NULL;
}

static void copy(struct frame *frame, bool is_sized) {
    struct value *to = pointer_at(frame, 1), *from = pointer_at(frame, 2);
    const struct type *type = is_sized ? type_integer(1) : target_of(frame->module, id_at(frame, 1));
    uint32_t index = 3 + is_sized;
    int64_t alignments[2] = {take_alignment(frame, &index, type->alignment)};
    alignments[1] = take_alignment(frame, &index, alignments[0]);
    struct value *size = is_sized ? value_at(frame, 3) : NULL;
    if (size && size->op != OP_CONSTANT) {
        EMIT_EFFECT(frame, type_void(), "for (ulong i = 0; i < $2; i++) $0[i] = $1[i]", to, from, size);
        return;
    }
    if (size) type = type_behind(frame->module, id_at(frame, 2), (int64_t)size->number);
    if (!type) type = type_behind(frame->module, id_at(frame, 1), (int64_t)size->number);
    /* An optimiser copies a struct's padding apart from its members, in short pieces. */
    if (!type)
        type = type_bytes((int64_t)size->number, frame->builder->is_as_written || size->number >= LONGEST_PADDING);
    emit_copy(frame, type, to, from, alignments);
}

static struct value *stepped(struct frame *frame, struct value *pointer, struct value *index, int64_t stride) {
    if (index->op == OP_CONSTANT)
        return emit_offset(frame->builder, pointer, (int64_t)((uint64_t)constant_signed(index) * (uint64_t)stride));
    struct value *moved =
        EMIT(frame->builder, OP_OFFSET, pointer->type, pointer, emit_resized(frame->builder, index, 8, true));
    moved->number = (uint64_t)stride;
    return moved;
}

static struct value *access_chain(struct frame *frame, bool has_element) {
    struct value *pointer = pointer_at(frame, 3);
    const struct type *type = target_of(frame->module, id_at(frame, 3));
    if (has_element) pointer = stepped(frame, pointer, value_at(frame, 4), type->size);
    for (uint32_t i = 4 + has_element; i + frame->skip < length_of(frame->at); i++) {
        if (type->element) {
            struct value *index = value_at(frame, i);
            pointer = stepped(frame, pointer, index, type->element->size);
            if (index->op != OP_CONSTANT && frame->builder->is_as_written) pointer->row = type->count;
            type = type->element;
            continue;
        }
        int64_t offset;
        type = type_part(type, (int64_t)constant_number(frame->module, id_at(frame, i)), &offset);
        pointer = emit_offset(frame->builder, pointer, offset);
    }
    return pointer;
}

static struct value *as_number(struct frame *frame, uint32_t index) {
    struct value model = {OP_TO_INTEGER, type_integer(POINTER_SIZE), .held = item_at(frame, index).type};
    return append(frame->builder, value_new(model, pointer_at(frame, index), NULL));
}

static struct value *difference(struct frame *frame) {
    const struct type *type = type_integer(POINTER_SIZE);
    struct value *bytes = EMIT(frame->builder, OP_SUBTRACT, type, as_number(frame, 3), as_number(frame, 4));
    struct value *count = EMIT(frame->builder, OP_DIVIDE, type, bytes,
                               constant(type, (uint64_t)target_of(frame->module, id_at(frame, 3))->size));
    count->is_signed = true;
    return emit_resized(frame->builder, count, result_type(frame)->size, true);
}

static struct value *declare(struct frame *frame) {
    uint32_t id = word_at(frame->at, 2);
    const struct type *type = target_of(frame->module, id);
    struct variable *variable = private_variable(frame, type, declared_alignment(frame->module, id, type));
    variable->name = definition_of(frame->module, id)->name;
    if (length_of(frame->at) > 4) store_item(frame, variable->address, item_at(frame, 4), variable->alignment);
    return variable->address;
}

static struct value *address(struct frame *frame, SpvOp opcode) {
    switch (opcode) {
    case SpvOpVariable: return declare(frame);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return access_chain(frame, false);
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain: return access_chain(frame, true);
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpPtrCastToCrossWorkgroupINTEL:
    case SpvOpCrossWorkgroupCastToPtrINTEL: return pointer_at(frame, 3);
    case SpvOpGenericCastToPtrExplicit:
        return EMIT(frame->builder, OP_TO_SPACE, result_type(frame), pointer_at(frame, 3));
    case SpvOpConvertPtrToU: return emit_resized(frame->builder, as_number(frame, 3), result_type(frame)->size, false);
    case SpvOpConvertUToPtr:
        return EMIT(frame->builder, OP_TO_POINTER, result_type(frame),
                    emit_resized(frame->builder, value_at(frame, 3), POINTER_SIZE, false));
    case SpvOpPtrDiff: return difference(frame);
    default: return NULL;
    }
}

/* As written, a load of some lanes is followed at once by their extraction, and one of three lanes is a load of four
 * and a shuffle. */
static struct item load(struct frame *frame) {
    const struct type *type = result_type(frame);
    int64_t alignment = take_alignment(frame, &(uint32_t){4}, type->alignment);
    if (type->kind != TYPE_VECTOR || is_moved_in_parts(type) || !frame->builder->is_as_written)
        return load_item(frame, type, pointer_at(frame, 3), alignment);
    instruction next = module_next(frame->module, frame->at);
    while (debug_owns(frame->module, next)) next = module_next(frame->module, next);
    bool is_taken_apart = (opcode_of(next) == SpvOpCompositeExtract || opcode_of(next) == SpvOpVectorShuffle) &&
                          word_at(next, 3) == frame->at[2];
    bool is_three =
        is_taken_apart && type->count == 4 && length_of(next) == 8 && next[5] == 0 && next[6] == 1 && next[7] == 2;
    struct value *value =
        emit_load(frame->builder, is_three ? type_vector(type->element, 3) : type, pointer_at(frame, 3), alignment);
    value->is_whole = is_three || !is_taken_apart;
    struct item item = unpacked(frame, value);
    if (is_three) item.leaves[3] = constant(type->element, 0);
    return (struct item){type, item.leaves};
}

/* As written, a store to some lanes has just put them into what it loaded. */
static void note_whole_store(const struct frame *frame) {
    SpvOp maker = opcode_of(defined(frame->module, id_at(frame, 2)));
    GPtrArray *values = frame->builder->block->values;
    ((struct value *)values->pdata[values->len - 1])->is_whole =
        maker != SpvOpCompositeInsert && maker != SpvOpVectorShuffle;
}

/* A loop may be waiting for what such a load brings. Marks the accesses from `first` on, if the mask at `index` says
 * so. */
static void keep_volatile(const struct frame *frame, uint32_t index, unsigned first) {
    GPtrArray *values = frame->builder->block->values;
    for (bool is_volatile = index < length_of(frame->at) && frame->at[index] & SpvMemoryAccessVolatileMask;
         is_volatile && first < values->len; first++)
        ((struct value *)values->pdata[first])->is_volatile = true;
}

bool translate_memory(struct frame *frame, SpvOp opcode, struct item *result) {
    unsigned first = frame->builder->block->values->len;
    struct value *value = address(frame, opcode);
    if (value) *result = (struct item){result_type(frame), item_single(value).leaves};
    switch (opcode) {
    case SpvOpLoad:
        *result = load(frame);
        keep_volatile(frame, 4, first);
        return true;
    case SpvOpStore: {
        struct item item = item_at(frame, 2);
        store_item(frame, pointer_at(frame, 1), item, take_alignment(frame, &(uint32_t){3}, item.type->alignment));
        keep_volatile(frame, 3, first);
        if (item.type->kind == TYPE_VECTOR && frame->builder->is_as_written) note_whole_store(frame);
        return true;
    }
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized: copy(frame, opcode == SpvOpCopyMemorySized); return true;
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop: return true;
    default: return value != NULL;
    }
}
