/* What the files that translate instructions share. A SPIR-V value becomes its leaves: the scalars and pointers in it,
 * in order. */
#pragma once

#include "lifter/read/debug.h"

enum { MOST_LEAVES = 1 << 16 };

struct item {
    const struct type *type;
    struct value **leaves;
};

/* One inlined call. */
struct frame {
    struct module *module;
    struct builder *builder;
    GHashTable *items; /* by id */
    struct position position;
    instruction at; /* what is being translated */
    uint32_t skip;  /* the words in front of its operands that are not its opcode, its type or its id */
};

/* types.c */
const struct type *type_of(struct module *module, uint32_t id);
/* What the pointer with that id points to, by its type. */
const struct type *target_of(struct module *module, uint32_t id);
enum address_space space_of(SpvStorageClass storage);

/* items.c */
struct item item_new(const struct type *type);
struct item item_single(struct value *value);
struct item item_of(struct frame *frame, uint32_t id);
/* The id at a word of the instruction at hand. */
static inline uint32_t id_at(const struct frame *frame, uint32_t index) {
    return word_at(frame->at, index + frame->skip);
}
static inline struct item item_at(struct frame *frame, uint32_t index) { return item_of(frame, id_at(frame, index)); }
/* Likewise, as one value: a scalar, a pointer or a vector. */
struct value *value_at(struct frame *frame, uint32_t index);
struct value *pointer_at(struct frame *frame, uint32_t index);
struct value *packed(struct frame *frame, struct item item);
struct item unpacked(struct frame *frame, struct value *value);
const struct type *result_type(const struct frame *frame);
/* The leaf of an operand that goes with leaf `index` of the result. A scalar goes with all. */
struct value *leaf_at(struct frame *frame, uint32_t operand, int64_t index);
/* An OP_TEXT, with the operands up to a NULL. */
struct value *emit_text(struct frame *frame, const struct type *type, const char *text, ...) G_GNUC_NULL_TERMINATED;
#define EMIT_EFFECT(frame, type, ...) with_effect(emit_text(frame, type, __VA_ARGS__, NULL))
static inline struct value *with_effect(struct value *value) { return value->has_effect = true, value; }
/* Text that takes an expression of `type` as signed, and text that brings one back. */
const char *as_signed(const struct type *type, const char *text);
const char *as_unsigned(const struct type *type, const char *text);

/* constants.c: a constant or a variable outside functions. */
struct item global_item(struct frame *frame, struct module *module, uint32_t id);
uint64_t constant_number(struct module *module, uint32_t id);

/* memory.c */
struct variable *private_variable(const struct frame *frame, const struct type *type, int64_t alignment);
struct item load_item(struct frame *frame, const struct type *type, struct value *pointer, int64_t alignment);
void store_item(struct frame *frame, struct value *pointer, struct item item, int64_t alignment);
void copy_object(struct frame *frame, const struct type *type, struct value *to, struct value *from);
int64_t declared_alignment(const struct module *module, uint32_t id, const struct type *type);

/* Each of these translates the instruction at hand if it is one of its own, and returns whether it was. */
bool translate_arithmetic(struct frame *frame, SpvOp opcode, struct item *result);
bool translate_composite(struct frame *frame, SpvOp opcode, struct item *result);
bool translate_memory(struct frame *frame, SpvOp opcode, struct item *result);
bool translate_atomic(struct frame *frame, SpvOp opcode, struct item *result);
bool translate_group(struct frame *frame, SpvOp opcode, struct item *result);
bool translate_extended(struct frame *frame, SpvOp opcode, struct item *result);
