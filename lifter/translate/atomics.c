/* Atomics, fences and barriers. Scopes and semantics are operands, which may become constants only once calls are
 * inlined, so they are turned into OpenCL C's by selections that are folded later. */
#include "lifter/translate/translator.h"

/* The names are passed as operands that print as themselves. */
static struct value *named(const char *name) {
    return value_new((struct value){OP_CONSTANT, type_integer(4), .text = name}, NULL);
}

static struct value *has_any(struct frame *frame, uint32_t index, uint32_t bits) {
    struct builder *builder = frame->builder;
    struct value *all = value_at(frame, index),
                 *some = EMIT(builder, OP_AND, all->type, all, constant(all->type, bits));
    return EMIT(builder, OP_NOT, type_bool(), EMIT(builder, OP_EQUAL, type_bool(), some, constant(all->type, 0)));
}

static struct value *either(struct frame *frame, struct value *condition, struct value *yes, struct value *no) {
    return EMIT(frame->builder, OP_SELECT, yes->type, condition, yes, no);
}

/* A load cannot release, nor a store acquire. */
static struct value *order_at(struct frame *frame, uint32_t index, bool acquires, bool releases) {
    const char *acquire = acquires ? "memory_order_acquire" : "memory_order_relaxed";
    const char *release = releases ? "memory_order_release" : "memory_order_relaxed";
    const char *both = !acquires ? release : !releases ? acquire : "memory_order_acq_rel";
    struct value *order = named("memory_order_relaxed");
    order = either(frame, has_any(frame, index, SpvMemorySemanticsAcquireMask), named(acquire), order);
    order = either(frame, has_any(frame, index, SpvMemorySemanticsReleaseMask), named(release), order);
    order = either(frame, has_any(frame, index, SpvMemorySemanticsAcquireReleaseMask), named(both), order);
    return either(frame, has_any(frame, index, SpvMemorySemanticsSequentiallyConsistentMask),
                  named("memory_order_seq_cst"), order);
}

static struct value *scope_at(struct frame *frame, uint32_t index) {
    static const char *const names[] = {[SpvScopeCrossDevice] = "memory_scope_all_svm_devices",
                                        [SpvScopeDevice] = "memory_scope_device",
                                        [SpvScopeWorkgroup] = "memory_scope_work_group",
                                        [SpvScopeSubgroup] = "memory_scope_sub_group"};
    /* The front end gives the group's scope to OpenCL C 1.2's atomics and fences, which name none. */
    bool is_unnamed = frame->module->is_opencl_c_1;
    struct value *given = value_at(frame, index), *scope = named("memory_scope_work_group");
    for (uint32_t i = 0; i < G_N_ELEMENTS(names); i++)
        scope = either(frame, EMIT(frame->builder, OP_EQUAL, type_bool(), given, constant(given->type, i)),
                       named(names[is_unnamed && i == SpvScopeWorkgroup ? SpvScopeDevice : i]), scope);
    return scope;
}

static struct value *flags_at(struct frame *frame, uint32_t index) {
    struct value *global = has_any(frame, index, SpvMemorySemanticsCrossWorkgroupMemoryMask);
    return either(
        frame, has_any(frame, index, SpvMemorySemanticsWorkgroupMemoryMask),
        either(frame, global, named("CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"), named("CLK_LOCAL_MEM_FENCE")),
        either(frame, global, named("CLK_GLOBAL_MEM_FENCE"), named("0")));
}

static void barrier(struct frame *frame) {
    struct value *scope = value_at(frame, 1), *flags = flags_at(frame, 3);
    if (scope->op != OP_CONSTANT || (scope->number != SpvScopeWorkgroup && scope->number != SpvScopeSubgroup))
        refuse_unmodelled("an OpControlBarrier that is neither a work-group's nor a sub-group's");
    if (scope->number == SpvScopeSubgroup) EMIT_EFFECT(frame, type_void(), "sub_group_barrier($0)", flags);
    else if (frame->module->is_opencl_c_1) EMIT_EFFECT(frame, type_void(), "barrier($0)", flags);
    else EMIT_EFFECT(frame, type_void(), "work_group_barrier($0, $1)", flags, scope_at(frame, 2));
}

static const char *object(const char *type) { return g_strdup_printf("(volatile $@0 atomic_%s *)$0", type); }

static struct value *update(struct frame *frame, const char *function, bool is_signed, struct value *operand) {
    const struct type *type = result_type(frame);
    const char *call = g_strdup_printf("atomic_%s_explicit(%s, %s, $2, $3)", function,
                                       object(is_signed ? type_signed_name(type) : type_name(type)),
                                       is_signed ? as_signed(type, "$1") : "$1");
    return EMIT_EFFECT(frame, type, call, pointer_at(frame, 3), operand, order_at(frame, 5, true, true),
                       scope_at(frame, 4));
}

static struct value *swap(struct frame *frame) {
    const struct type *type = result_type(frame);
    if (frame->module->is_opencl_c_1 && type->size == 4)
        return EMIT_EFFECT(frame, type, "atomic_cmpxchg((volatile $@0 uint *)$0, $1, $2)", pointer_at(frame, 3),
                           value_at(frame, 8), value_at(frame, 7));
    struct value *expected = private_variable(frame, type, type->alignment)->address;
    store_item(frame, expected, item_at(frame, 8), type->alignment);
    const char *call = g_strdup_printf("atomic_compare_exchange_strong_explicit(%s, (private %s *)$1, $2, $3, $4, $5)",
                                       object(type_name(type)), type_name(type));
    EMIT_EFFECT(frame, type_void(), call, pointer_at(frame, 3), expected, value_at(frame, 7),
                order_at(frame, 5, true, true), order_at(frame, 6, true, false), scope_at(frame, 4));
    return emit_load(frame->builder, type, expected, type->alignment);
}

static struct value *atomic_result(struct frame *frame, SpvOp opcode) {
    switch (opcode) {
    case SpvOpAtomicLoad:
        return EMIT_EFFECT(frame, result_type(frame),
                           g_strdup_printf("atomic_load_explicit(%s, $1, $2)", object(type_name(result_type(frame)))),
                           pointer_at(frame, 3), order_at(frame, 5, true, false), scope_at(frame, 4));
    case SpvOpAtomicFlagTestAndSet:
        return EMIT_EFFECT(frame, result_type(frame),
                           g_strdup_printf("atomic_flag_test_and_set_explicit(%s, $1, $2)", object("flag")),
                           pointer_at(frame, 3), order_at(frame, 5, true, true), scope_at(frame, 4));
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak: return swap(frame);
    case SpvOpAtomicExchange: return update(frame, "exchange", false, value_at(frame, 6));
    case SpvOpAtomicIIncrement: return update(frame, "fetch_add", false, constant(result_type(frame), 1));
    case SpvOpAtomicIDecrement: return update(frame, "fetch_sub", false, constant(result_type(frame), 1));
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicIAdd: return update(frame, "fetch_add", false, value_at(frame, 6));
    case SpvOpAtomicISub: return update(frame, "fetch_sub", false, value_at(frame, 6));
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicSMin:
    case SpvOpAtomicUMin: return update(frame, "fetch_min", opcode == SpvOpAtomicSMin, value_at(frame, 6));
    case SpvOpAtomicFMaxEXT:
    case SpvOpAtomicSMax:
    case SpvOpAtomicUMax: return update(frame, "fetch_max", opcode == SpvOpAtomicSMax, value_at(frame, 6));
    case SpvOpAtomicAnd: return update(frame, "fetch_and", false, value_at(frame, 6));
    case SpvOpAtomicOr: return update(frame, "fetch_or", false, value_at(frame, 6));
    case SpvOpAtomicXor: return update(frame, "fetch_xor", false, value_at(frame, 6));
    default: return NULL;
    }
}

bool translate_atomic(struct frame *frame, SpvOp opcode, struct item *result) {
    struct value *value = atomic_result(frame, opcode);
    if (value) *result = item_single(value);
    switch (opcode) {
    case SpvOpAtomicStore:
        value = value_at(frame, 4);
        EMIT_EFFECT(frame, type_void(),
                    g_strdup_printf("atomic_store_explicit(%s, $1, $2, $3)", object(type_name(value->type))),
                    pointer_at(frame, 1), value, order_at(frame, 3, false, true), scope_at(frame, 2));
        return true;
    case SpvOpAtomicFlagClear:
        EMIT_EFFECT(frame, type_void(), g_strdup_printf("atomic_flag_clear_explicit(%s, $1, $2)", object("flag")),
                    pointer_at(frame, 1), order_at(frame, 3, false, true), scope_at(frame, 2));
        return true;
    case SpvOpControlBarrier: barrier(frame); return true;
    case SpvOpMemoryBarrier:
        if (frame->module->is_opencl_c_1) EMIT_EFFECT(frame, type_void(), "mem_fence($0)", flags_at(frame, 2));
        else
            EMIT_EFFECT(frame, type_void(), "atomic_work_item_fence($0, $1, $2)", flags_at(frame, 2),
                        order_at(frame, 2, true, true), scope_at(frame, 1));
        return true;
    default: return value != NULL;
    }
}
