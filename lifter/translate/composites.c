/* Instructions that only move leaves about. */
#include "lifter/translate/translator.h"

#include <string.h>

static void put_leaves(struct item to, int64_t first, struct item from) {
    if (first + from.type->leaves > to.type->leaves) refuse_invalid("a composite's parts do not fit it");
    memcpy(to.leaves + first, from.leaves, (size_t)from.type->leaves * sizeof(struct value *));
}

static struct item joined(struct frame *frame, uint32_t first, uint32_t end) {
    struct item item = item_new(result_type(frame));
    int64_t count = 0;
    for (uint32_t i = first; i < end; i++) {
        struct item part = item_at(frame, i);
        put_leaves(item, count, part);
        count += part.type->leaves;
    }
    if (count != item.type->leaves) refuse_invalid("a composite's parts do not fill it");
    return item;
}

/* The part that the literals from word `first` on lead to. */
static struct item part_of(struct frame *frame, struct item whole, uint32_t first) {
    for (uint32_t i = first + frame->skip; i < length_of(frame->at); i++) {
        int64_t offset, index = frame->at[i];
        const struct type *part = type_part(whole.type, index, &offset);
        if (whole.type->kind != TYPE_STRUCT) whole.leaves += index * part->leaves;
        else
            while (index--) whole.leaves += whole.type->members[index]->leaves;
        whole.type = part;
    }
    return whole;
}

static struct item shuffled(struct frame *frame) {
    struct item item = item_new(result_type(frame)), left = item_at(frame, 3), right = item_at(frame, 4);
    for (int64_t i = 0; i < item.type->leaves; i++) {
        int64_t lane = id_at(frame, 5 + (uint32_t)i), beyond = lane - left.type->leaves;
        item.leaves[i] = beyond < 0                    ? left.leaves[lane]
                         : beyond < right.type->leaves ? right.leaves[beyond]
                                                       : constant(type_lane(item.type), 0);
    }
    return item;
}

/* An index that is not known goes through memory, where its bounds are checked. */
static struct item with_index(struct frame *frame, bool inserts) {
    struct item vector = item_at(frame, 3);
    const struct type *lane = type_lane(vector.type);
    struct value *place = private_variable(frame, type_array(lane, vector.type->leaves), lane->size)->address;
    struct item lanes = {place->variable->type, vector.leaves};
    store_item(frame, place, lanes, lane->size);
    struct value *index = emit_resized(frame->builder, value_at(frame, 4 + inserts), 8, false);
    struct value *chosen = EMIT(frame->builder, OP_OFFSET, place->type, place, index);
    chosen->number = (uint64_t)lane->size;
    if (!inserts) return load_item(frame, lane, chosen, lane->size);
    store_item(frame, chosen, item_at(frame, 4), lane->size);
    return (struct item){vector.type, load_item(frame, lanes.type, place, lane->size).leaves};
}

static struct item selected(struct frame *frame) {
    struct item item = item_new(result_type(frame));
    for (int64_t i = 0; i < item.type->leaves; i++) {
        struct value *yes = leaf_at(frame, 4, i);
        item.leaves[i] = EMIT(frame->builder, OP_SELECT, yes->type, leaf_at(frame, 3, i), yes, leaf_at(frame, 5, i));
    }
    return item;
}

static struct item reinterpreted(struct frame *frame) {
    struct item from = item_at(frame, 3), item = item_new(result_type(frame));
    if (from.type->leaves != item.type->leaves || type_is_aggregate(item.type))
        return unpacked(frame, emit_reinterpreted(frame->builder, packed(frame, from), item.type));
    for (int64_t i = 0; i < item.type->leaves; i++)
        item.leaves[i] = emit_reinterpreted(frame->builder, from.leaves[i], type_lane(item.type));
    return item;
}

bool translate_composite(struct frame *frame, SpvOp opcode, struct item *result) {
    switch (opcode) {
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpExpectKHR: *result = joined(frame, 3, 4); break;
    case SpvOpCompositeConstruct: *result = joined(frame, 3, length_of(frame->at) - frame->skip); break;
    case SpvOpCompositeExtract: *result = part_of(frame, item_at(frame, 3), 4); break;
    case SpvOpCompositeInsert:
        *result = joined(frame, 4, 5);
        put_leaves(part_of(frame, *result, 5), 0, item_at(frame, 3));
        break;
    case SpvOpVectorShuffle: *result = shuffled(frame); break;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic: *result = with_index(frame, opcode == SpvOpVectorInsertDynamic); break;
    case SpvOpSelect: *result = selected(frame); break;
    case SpvOpBitcast: *result = reinterpreted(frame); break;
    case SpvOpUndef: *result = global_item(frame, frame->module, word_at(frame->at, 2)); break;
    default: return false;
    }
    return true;
}
