/* What the work-items of a group or a sub-group do together. */
#include "lifter/translate/translator.h"

static const struct fold {
    SpvOp uniform, non_uniform;
    const char *name;
    bool is_signed;
} folds[] = {
    {SpvOpGroupIAdd, SpvOpGroupNonUniformIAdd, "add", false},
    {SpvOpGroupFAdd, SpvOpGroupNonUniformFAdd, "add", false},
    {SpvOpGroupIMulKHR, SpvOpGroupNonUniformIMul, "mul", false},
    {SpvOpGroupFMulKHR, SpvOpGroupNonUniformFMul, "mul", false},
    {SpvOpGroupSMin, SpvOpGroupNonUniformSMin, "min", true},
    {SpvOpGroupUMin, SpvOpGroupNonUniformUMin, "min", false},
    {SpvOpGroupFMin, SpvOpGroupNonUniformFMin, "min", false},
    {SpvOpGroupSMax, SpvOpGroupNonUniformSMax, "max", true},
    {SpvOpGroupUMax, SpvOpGroupNonUniformUMax, "max", false},
    {SpvOpGroupFMax, SpvOpGroupNonUniformFMax, "max", false},
    {SpvOpGroupBitwiseAndKHR, SpvOpGroupNonUniformBitwiseAnd, "and", false},
    {SpvOpGroupBitwiseOrKHR, SpvOpGroupNonUniformBitwiseOr, "or", false},
    {SpvOpGroupBitwiseXorKHR, SpvOpGroupNonUniformBitwiseXor, "xor", false},
    {SpvOpGroupLogicalAndKHR, SpvOpGroupNonUniformLogicalAnd, "logical_and", false},
    {SpvOpGroupLogicalOrKHR, SpvOpGroupNonUniformLogicalOr, "logical_or", false},
    {SpvOpGroupLogicalXorKHR, SpvOpGroupNonUniformLogicalXor, "logical_xor", false},
};

/* Calls whose operands are all that follows the scope, or with INTEL's instructions the result. */
static const struct call {
    SpvOp opcode;
    const char *text;
    bool by_lane;
} calls[] = {
    {SpvOpGroupNonUniformElect, "sub_group_elect()", false},
    {SpvOpGroupNonUniformAll, "sub_group_non_uniform_all($0)", false},
    {SpvOpGroupNonUniformAny, "sub_group_non_uniform_any($0)", false},
    {SpvOpGroupNonUniformAllEqual, "sub_group_non_uniform_all_equal($0)", false},
    {SpvOpGroupNonUniformBallot, "sub_group_ballot($0)", false},
    {SpvOpGroupNonUniformInverseBallot, "sub_group_inverse_ballot($0)", false},
    {SpvOpGroupNonUniformBallotBitExtract, "sub_group_ballot_bit_extract($0, $1)", false},
    {SpvOpGroupNonUniformBallotFindLSB, "sub_group_ballot_find_lsb($0)", false},
    {SpvOpGroupNonUniformBallotFindMSB, "sub_group_ballot_find_msb($0)", false},
    {SpvOpGroupNonUniformBroadcast, "sub_group_non_uniform_broadcast($0, (uint)$1)", true},
    {SpvOpGroupNonUniformBroadcastFirst, "sub_group_broadcast_first($0)", true},
    {SpvOpGroupNonUniformShuffle, "sub_group_shuffle($0, (uint)$1)", true},
    {SpvOpGroupNonUniformShuffleXor, "sub_group_shuffle_xor($0, (uint)$1)", true},
    {SpvOpGroupNonUniformShuffleUp, "sub_group_shuffle_up($0, (uint)$1)", true},
    {SpvOpGroupNonUniformShuffleDown, "sub_group_shuffle_down($0, (uint)$1)", true},
    {SpvOpSubgroupShuffleINTEL, "intel_sub_group_shuffle($0, (uint)$1)", true},
    {SpvOpSubgroupShuffleXorINTEL, "intel_sub_group_shuffle_xor($0, (uint)$1)", true},
    {SpvOpSubgroupShuffleDownINTEL, "intel_sub_group_shuffle_down($0, $1, (uint)$2)", true},
    {SpvOpSubgroupShuffleUpINTEL, "intel_sub_group_shuffle_up($0, $1, (uint)$2)", true},
};

static const char *group_at(struct frame *frame, uint32_t index) {
    struct value *scope = value_at(frame, index);
    if (is_constant(scope, SpvScopeWorkgroup)) return "work_group";
    if (is_constant(scope, SpvScopeSubgroup)) return "sub_group";
    refuse_unmodelled(g_strconcat("an ", opcode_name(opcode_of(frame->at)), " of another scope than a group's", NULL));
}

/* The operands are those from word `first` on. */
static struct item call_with(struct frame *frame, const char *text, uint32_t first, bool by_lane) {
    struct item item = item_new(result_type(frame));
    for (int64_t lane = 0; lane < (by_lane ? item.type->leaves : 1); lane++) {
        struct value *call = value_new(
            (struct value){OP_TEXT, by_lane ? type_lane(item.type) : item.type, .text = text, .has_effect = true},
            NULL);
        for (uint32_t i = first; i < length_of(frame->at); i++)
            value_add_operand(call, by_lane ? leaf_at(frame, i, lane) : value_at(frame, i));
        item.leaves[lane] = append(frame->builder, call);
    }
    return by_lane ? item : unpacked(frame, item.leaves[0]);
}

/* The functions take nothing narrower than an int. */
static const char *widened(const struct type *type, bool is_signed) {
    const char *operand = is_signed ? as_signed(type, "$0") : "$0";
    if (type->kind == TYPE_FLOAT || type->size >= 4) return operand;
    return g_strconcat(is_signed || type->kind == TYPE_BOOL ? "(int)" : "(uint)", operand, NULL);
}

static struct item folded(struct frame *frame, const struct fold *fold, bool is_uniform) {
    static const char *const ways[] = {"reduce", "scan_inclusive", "scan_exclusive", "clustered_reduce"};
    uint32_t way = word_at(frame->at, 4);
    if (way >= G_N_ELEMENTS(ways)) refuse_unmodelled("a partitioned operation of a group");
    const struct type *type = type_lane(result_type(frame));
    /* A sub-group has the further operations only as non-uniform ones. */
    is_uniform &= fold->uniform < SpvOpGroupIMulKHR || !is_constant(value_at(frame, 3), SpvScopeSubgroup);
    bool is_clustered = way == SpvGroupOperationClusteredReduce;
    const char *text =
        g_strdup_printf("%s_%s%s_%s(%s%s)", group_at(frame, 3), is_uniform || is_clustered ? "" : "non_uniform_",
                        ways[way], fold->name, widened(type, fold->is_signed), is_clustered ? ", $1" : "");
    /* The first work-item gets the extreme of an int, and is owed that of its own type. */
    if (fold->is_signed && type->size < 4) text = g_strdup_printf("convert_%s_sat(%s)", type_signed_name(type), text);
    struct item item = call_with(frame, text, 5, true);
    /* clang 19 does not know those of cl_khr_work_group_uniform_arithmetic. */
    const char *taken = type->kind == TYPE_BOOL                        ? "int"
                        : type->kind == TYPE_INTEGER && type->size < 4 ? "uint"
                                                                       : type_name(type);
    for (int64_t i = 0; is_uniform && fold->uniform >= SpvOpGroupIMulKHR && i < item.type->leaves; i++)
        item.leaves[i]->prototype = g_strdup_printf("%s __attribute__((overloadable, convergent)) %s_%s_%s(%s);", taken,
                                                    group_at(frame, 3), ways[way], fold->name, taken);
    return item;
}

static struct item broadcast(struct frame *frame) {
    struct item item = item_new(result_type(frame)), place = item_at(frame, 5);
    const struct type *type = type_lane(item.type);
    const char *more = place.type->leaves == 3 ? ", $2, $3" : place.type->leaves == 2 ? ", $2" : "";
    const char *text = g_strdup_printf("%s_broadcast(%s, $1%s)", group_at(frame, 3), widened(type, false), more);
    for (int64_t lane = 0; lane < item.type->leaves; lane++) {
        item.leaves[lane] = EMIT_EFFECT(frame, type, text, leaf_at(frame, 4, lane));
        for (int64_t i = 0; i < place.type->leaves; i++) value_add_operand(item.leaves[lane], place.leaves[i]);
    }
    return item;
}

/* A block is read and written as each work-item's own elements, which can be checked. */
static struct value *block_element(struct frame *frame, struct value *block, const struct type *type, int64_t lane) {
    struct builder *builder = frame->builder;
    const struct type *index_type = type_integer(4);
    struct value *own =
        append(builder, value_new((struct value){OP_QUERY, index_type, .text = "get_sub_group_local_id"}, NULL));
    struct value *width =
        append(builder, value_new((struct value){OP_QUERY, index_type, .text = "get_max_sub_group_size"}, NULL));
    struct value *index = EMIT(builder, OP_ADD, index_type, own,
                               EMIT(builder, OP_MULTIPLY, index_type, width, constant(index_type, (uint64_t)lane)));
    struct value *element = EMIT(builder, OP_OFFSET, block->type, block, emit_resized(builder, index, 8, false));
    element->number = (uint64_t)type->size;
    return element;
}

static struct item block_access(struct frame *frame, bool writes) {
    struct item item = writes ? item_at(frame, 2) : item_new(result_type(frame));
    const struct type *type = type_lane(item.type);
    for (int64_t i = 0; i < item.type->leaves; i++) {
        struct value *element = block_element(frame, pointer_at(frame, writes ? 1 : 3), type, i);
        if (writes) emit_store(frame->builder, type, element, item.leaves[i], type->size);
        else item.leaves[i] = emit_load(frame->builder, type, element, type->size);
    }
    return writes ? (struct item){0} : item;
}

static struct item asynchronous_copy(struct frame *frame) {
    const char *element = type_name(target_of(frame->module, id_at(frame, 4)));
    bool to_local = item_at(frame, 4).type->space == AS_LOCAL, is_dense = is_constant(value_at(frame, 7), 1);
    return call_with(frame,
                     g_strdup_printf("async_work_group_%scopy((%s %s *)$0, (const %s %s *)$1, $2, %s$4)",
                                     is_dense ? "" : "strided_", to_local ? "local" : "global", element,
                                     to_local ? "global" : "local", element, is_dense ? "" : "$3, "),
                     4, false);
}

bool translate_group(struct frame *frame, SpvOp opcode, struct item *result) {
    static const char *const counts[] = {"sub_group_ballot_bit_count($0)", "sub_group_ballot_inclusive_scan($0)",
                                         "sub_group_ballot_exclusive_scan($0)"};
    for (const struct fold *fold = folds; fold < folds + G_N_ELEMENTS(folds); fold++)
        if (opcode == fold->uniform || opcode == fold->non_uniform)
            return *result = folded(frame, fold, opcode == fold->uniform), true;
    for (const struct call *call = calls; call < calls + G_N_ELEMENTS(calls); call++)
        if (opcode == call->opcode)
            return *result = call_with(frame, call->text, opcode >= SpvOpSubgroupShuffleINTEL ? 3 : 4, call->by_lane),
                   true;
    switch (opcode) {
    case SpvOpGroupAll: *result = call_with(frame, g_strconcat(group_at(frame, 3), "_all($0)", NULL), 4, false); break;
    case SpvOpGroupAny: *result = call_with(frame, g_strconcat(group_at(frame, 3), "_any($0)", NULL), 4, false); break;
    case SpvOpGroupBroadcast: *result = broadcast(frame); break;
    case SpvOpGroupNonUniformBallotBitCount:
        *result = call_with(frame, counts[word_at(frame->at, 4) % G_N_ELEMENTS(counts)], 5, false);
        break;
    case SpvOpSubgroupBlockReadINTEL:
    case SpvOpSubgroupBlockWriteINTEL: *result = block_access(frame, opcode == SpvOpSubgroupBlockWriteINTEL); break;
    case SpvOpGroupAsyncCopy:
        if (!is_constant(value_at(frame, 3), SpvScopeWorkgroup)) refuse_unmodelled("a sub-group's OpGroupAsyncCopy");
        *result = asynchronous_copy(frame);
        break;
    case SpvOpGroupWaitEvents:
        EMIT_EFFECT(frame, type_void(), "wait_group_events($0, ($@1 event_t *)$1)", value_at(frame, 2),
                    pointer_at(frame, 3));
        break;
    default: return false;
    }
    return true;
}
