/* A phi and a function's result go through a variable here, and simplify/promote.c makes values of those again. */
#include "lifter/translate/calls.h"

#include "lifter/ir/refuse.h"
#include "lifter/translate/kinds.h"

enum { LONGEST_CHAIN_OF_CASES = 3 };

struct call {
    struct frame frame;
    GHashTable *blocks; /* by label */
    GHashTable *slots;  /* the addresses of the phis' variables, by id */
    GPtrArray *order;   /* the labels' instructions, in postorder */
    uint32_t label;
    struct block *after;
    struct value *result;
};

static uint32_t literal_words(struct module *module, instruction at) {
    return type_of(module, word_at(defined(module, word_at(at, 1)), 1))->size > 4 ? 2 : 1;
}

static bool ends_block(instruction at) {
    return (opcode_of(at) >= SpvOpBranch && opcode_of(at) <= SpvOpUnreachable) || opcode_of(at) == SpvOpFunctionEnd;
}

static void find_blocks(struct call *call, uint32_t label) {
    struct module *module = call->frame.module;
    if (g_hash_table_contains(call->blocks, GUINT_TO_POINTER(label))) return;
    g_hash_table_insert(call->blocks, GUINT_TO_POINTER(label), block_new());
    instruction start = defined(module, label), at = start;
    if (opcode_of(start) != SpvOpLabel) refuse_invalid("a branch leads to no label");
    while (!ends_block(at)) at = module_next(module, at);
    if (opcode_of(at) == SpvOpBranch) find_blocks(call, word_at(at, 1));
    for (uint32_t i = 2; opcode_of(at) == SpvOpBranchConditional && i < 4; i++) find_blocks(call, word_at(at, i));
    for (uint32_t i = 2; opcode_of(at) == SpvOpSwitch && i < length_of(at); i += literal_words(module, at) + 1)
        find_blocks(call, at[i]);
    g_ptr_array_add(call->order, (void *)start);
}

static struct value *slot_of(struct call *call, instruction phi) {
    struct value *slot = g_hash_table_lookup(call->slots, GUINT_TO_POINTER(word_at(phi, 2)));
    if (!slot) slot = private_variable(&call->frame, type_of(call->frame.module, phi[1]), 1)->address;
    g_hash_table_insert(call->slots, GUINT_TO_POINTER(phi[2]), slot);
    return slot;
}

/* Gives the label's phis what comes from the block at hand, and returns its block. */
static struct block *prepare_jump(struct call *call, uint32_t label) {
    struct frame *frame = &call->frame;
    for (instruction at = module_next(frame->module, defined(frame->module, label));
         opcode_of(at) == SpvOpPhi || debug_owns(frame->module, at); at = module_next(frame->module, at)) {
        for (uint32_t i = 3; opcode_of(at) == SpvOpPhi && i + 1 < length_of(at); i += 2) {
            if (at[i + 1] != call->label) continue;
            struct value *slot = slot_of(call, at);
            store_item(frame, slot, item_of(frame, at[i]), slot->variable->alignment);
            break;
        }
    }
    return g_hash_table_lookup(call->blocks, GUINT_TO_POINTER(label));
}

struct choice {
    uint64_t number;
    struct block *block;
};

static int by_number(const void *left, const void *right) {
    const struct choice *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

/* A search, so that a long switch does not nest deeper than compilers allow. */
static void choose(struct builder builder, struct value *selector, const struct choice *choices, size_t count,
                   struct block *otherwise) {
    if (!count) {
        block_jump(builder.block, otherwise);
        return;
    }
    size_t half = count > LONGEST_CHAIN_OF_CASES ? count / 2 : 0;
    struct builder low = builder, rest = builder;
    low.block = half ? block_new() : choices->block;
    rest.block = block_new();
    builder.block->place = builder.place;
    block_branch(builder.block,
                 EMIT(&builder, half ? OP_LESS : OP_EQUAL, type_bool(), selector,
                      constant(selector->type, choices[half].number)),
                 low.block, rest.block);
    if (half) choose(low, selector, choices, half, otherwise);
    choose(rest, selector, choices + MAX(half, 1), count - MAX(half, 1), otherwise);
}

static void translate_switch(struct call *call, instruction at) {
    struct value *selector = value_at(&call->frame, 1);
    uint32_t words = literal_words(call->frame.module, at);
    GArray *choices = g_array_new(false, false, sizeof(struct choice));
    for (uint32_t i = 3; i + words < length_of(at); i += words + 1) {
        uint64_t number = at[i] | (words > 1 ? (uint64_t)at[i + 1] << 32 : 0);
        struct choice choice = {constant(selector->type, number)->number, prepare_jump(call, at[i + words])};
        g_array_append_val(choices, choice);
    }
    g_array_sort(choices, by_number);
    struct block *otherwise = prepare_jump(call, word_at(at, 2));
    choose(*call->frame.builder, selector, (void *)choices->data, choices->len, otherwise);
}

static void translate_ending(struct call *call, instruction at) {
    struct frame *frame = &call->frame;
    struct block *block = frame->builder->block;
    block->place = frame->builder->place;
    switch (opcode_of(at)) {
    case SpvOpBranch: block_jump(block, prepare_jump(call, at[1])); break;
    case SpvOpBranchConditional:
        block_branch(block, value_at(frame, 1), prepare_jump(call, at[2]), prepare_jump(call, at[3]));
        break;
    case SpvOpSwitch: translate_switch(call, at); break;
    case SpvOpReturnValue:
        store_item(frame, call->result, item_at(frame, 1), call->result->variable->alignment);
        block_jump(block, call->after);
        break;
    case SpvOpReturn: block_jump(block, call->after); break;
    case SpvOpUnreachable: break;
    default: refuse_unmodelled(opcode_name(opcode_of(at)));
    }
}

/* DPC++ links a body for it, but a driver that has its own prints the message and aborts. */
static struct item fail_assertion(struct frame *frame) {
    struct value *call = EMIT_EFFECT(
        frame, type_void(), "__devicelib_assert_fail($0, $1, $2, $3, $4, $5, $6, $7, $8, $9)", value_at(frame, 4));
    for (uint32_t i = 5; i < length_of(frame->at); i++) value_add_operand(call, value_at(frame, i));
    call->prototype = "void __devicelib_assert_fail(const generic uchar *, const generic uchar *, uint, const generic "
                      "uchar *, ulong, ulong, ulong, ulong, ulong, ulong);";
    return (struct item){0};
}

static struct item translate_call(struct frame *frame) {
    uint32_t count = length_of(frame->at) - 4, callee = word_at(frame->at, 3);
    if (!g_strcmp0(module_link_name(frame->module, callee), "__devicelib_assert_fail")) return fail_assertion(frame);
    struct item *arguments = g_new(struct item, count + 1);
    for (uint32_t i = 0; i < count; i++) arguments[i] = item_at(frame, 4 + i);
    struct item result = inline_call(frame->builder, frame->module, callee, arguments, count);
    g_free(arguments);
    return result;
}

static void take_debug_information(struct frame *frame, instruction at) {
    if (debug_follow(frame->module, at, &frame->position))
        frame->builder->place = debug_place(frame->module, &frame->position);
    uint32_t id = 0;
    const char *name = debug_declared_name(frame->module, at, &id);
    const struct item *item = name ? g_hash_table_lookup(frame->items, GUINT_TO_POINTER(id)) : NULL;
    const struct value *value = item && item->type->leaves == 1 ? item->leaves[0] : NULL;
    if (value && value->op == OP_VARIABLE && opcode_of(defined(frame->module, id)) == SpvOpVariable) {
        value->variable->name = name;
        value->variable->place = frame->builder->place;
    }
    if (value && value->op == OP_VARIABLE && !value->variable->name) value->variable->name = name;
    if (value && value->op == OP_PARAMETER && !value->parameter->name) value->parameter->name = name;
}

static void translate_instruction(struct call *call, instruction at) {
    struct frame *frame = &call->frame;
    struct item item = {0};
    SpvOp opcode = opcode_of(at);
    if (opcode == SpvOpNop || opcode == SpvOpLoopMerge || opcode == SpvOpSelectionMerge ||
        opcode == SpvOpLoopControlINTEL || opcode == SpvOpAssumeTrueKHR)
        return;
    /* The translator wraps each kernel in a function that only calls it. */
    is_optimised |= !frame->builder->is_as_written && opcode != SpvOpFunctionCall;
    if (is_optimised) kinds_hidden |= KIND_BIT(KIND_SHIFT_WRAPS) | KIND_BIT(KIND_INTEGER_OVERFLOW);
    if (opcode == SpvOpPhi)
        item = load_item(frame, result_type(frame), slot_of(call, at), result_type(frame)->alignment);
    else if (opcode == SpvOpFunctionCall) item = translate_call(frame);
    else if (!translate_memory(frame, opcode, &item) && !translate_composite(frame, opcode, &item) &&
             !translate_arithmetic(frame, opcode, &item) && !translate_extended(frame, opcode, &item) &&
             !translate_atomic(frame, opcode, &item) && !translate_group(frame, opcode, &item))
        refuse_unmodelled(opcode_name(opcode));
    if (item.type) g_hash_table_insert(frame->items, GUINT_TO_POINTER(at[2]), g_memdup2(&item, sizeof item));
}

static void translate_block(struct call *call, instruction label) {
    struct frame *frame = &call->frame;
    call->label = label[1];
    frame->builder->block = g_hash_table_lookup(call->blocks, GUINT_TO_POINTER(call->label));
    frame->builder->place = frame->position.caller;
    frame->position = (struct position){.caller = frame->position.caller};
    for (instruction at = module_next(frame->module, label);; at = module_next(frame->module, at)) {
        frame->at = at;
        if (ends_block(at)) break;
        if (debug_owns(frame->module, at)) take_debug_information(frame, at);
        else translate_instruction(call, at);
    }
    translate_ending(call, frame->at);
}

/* Without SPV_INTEL_optnone, clang's -O0 shows in that nothing is inlined and each parameter gets a variable. */
static bool is_as_written(const struct module *module, instruction function) {
    if (word_at(function, 3) & SpvFunctionControlOptNoneINTELMask) return true;
    if (!(function[3] & SpvFunctionControlDontInlineMask)) return false;
    instruction at = function;
    while (!ends_block(at) && opcode_of(at) != SpvOpStore) at = module_next(module, at);
    return opcode_of(at) == SpvOpStore && opcode_of(defined(module, word_at(at, 1))) == SpvOpVariable &&
           opcode_of(defined(module, word_at(at, 2))) == SpvOpFunctionParameter;
}

/* Returns the function's first label. */
static instruction take_arguments(struct frame *frame, instruction at, const struct item *arguments, uint32_t count) {
    uint32_t taken = 0;
    for (; opcode_of(at) != SpvOpLabel && opcode_of(at) != SpvOpFunctionEnd; at = module_next(frame->module, at)) {
        if (opcode_of(at) != SpvOpFunctionParameter) continue;
        if (taken == count) refuse_invalid("a call lacks an argument");
        struct item item = {type_of(frame->module, word_at(at, 1)), arguments[taken].leaves};
        if (item.type->leaves != arguments[taken++].type->leaves) refuse_invalid("an argument has the wrong type");
        if (is_by_value(frame->module, word_at(at, 2))) {
            const struct type *type = target_of(frame->module, at[2]);
            struct value *copy = private_variable(frame, type, declared_alignment(frame->module, at[2], type))->address;
            copy_object(frame, type, copy, item.leaves[0]);
            item.leaves = item_single(copy).leaves;
        }
        g_hash_table_insert(frame->items, GUINT_TO_POINTER(at[2]), g_memdup2(&item, sizeof item));
    }
    if (opcode_of(at) != SpvOpLabel) refuse_invalid("a function has no body");
    return at;
}

struct item inline_call(struct builder *builder, struct module *module, uint32_t function, const struct item *arguments,
                        uint32_t count) {
    if (!module_follow_import(&module, &function))
        refuse_unmodelled(g_strdup_printf("a call of the driver's own '%s'", module_link_name(module, function)));
    struct definition *definition = definition_of(module, function);
    instruction start = defined(module, function);
    if (opcode_of(start) != SpvOpFunction) refuse_invalid("what is called is no function");
    if (definition->is_open) refuse("a function in the SPIR-V calls itself");
    definition->is_open = true;

    struct builder inner = {builder->block, builder->place, is_as_written(module, start)};
    struct call call = {.frame = {module, &inner, g_hash_table_new(NULL, NULL), .position.caller = builder->place},
                        .blocks = g_hash_table_new(NULL, NULL),
                        .slots = g_hash_table_new(NULL, NULL),
                        .order = g_ptr_array_new(),
                        .after = block_new()};
    const struct type *type = type_of(module, start[1]);
    call.result = private_variable(&call.frame, type, 1)->address;
    uint32_t first = word_at(take_arguments(&call.frame, start, arguments, count), 1);
    find_blocks(&call, first);
    block_jump(builder->block, g_hash_table_lookup(call.blocks, GUINT_TO_POINTER(first)));
    for (unsigned i = call.order->len; i--;) translate_block(&call, call.order->pdata[i]);

    definition->is_open = false;
    builder->block = call.after;
    call.frame.builder = builder;
    return type->kind == TYPE_VOID ? (struct item){0} : load_item(&call.frame, type, call.result, type->alignment);
}
