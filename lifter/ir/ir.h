/* A kernel between SPIR-V and OpenCL C: one function in SSA form, with every call inlined. Values are scalars and
 * pointers. A vector exists only on its way to or from memory or a built-in function. */
#pragma once

#include "lifter/ir/types.h"

#include <glib.h>

/* Runs over a GPtrArray, which may grow meanwhile. */
#define EACH(type, name, array)                                                                                        \
    for (__typeof__(type) *(name), *name##_at = NULL;                                                                  \
         GPOINTER_TO_SIZE(name##_at) < (array)->len && ((name) = (array)->pdata[GPOINTER_TO_SIZE(name##_at)], true);   \
         name##_at = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(name##_at) + 1))

/* Whose code a file is. A finding names the place of the highest rank among the calls that lead to it. */
enum rank { RANK_UNKNOWN, RANK_RUNTIME, RANK_LIBRARY, RANK_USER };

struct place {
    const char *file;
    unsigned line, column;
    enum rank rank;
};

enum op {
    /* These belong to no block. */
    OP_CONSTANT,  /* `number` holds its bits */
    OP_UNSET,     /* what `variable` holds before anything is stored there */
    OP_NOTHING,   /* stands where no value is ever used */
    OP_VARIABLE,  /* its address */
    OP_PARAMETER, /* `parameter` itself */
    OP_MEMBER,    /* the bytes at `number` in `parameter` */

    OP_PHI, /* an operand for each predecessor of its block */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_EQUAL,
    OP_LESS,
    OP_NOT,
    OP_RESIZE,
    OP_BITCAST,
    OP_SELECT,
    OP_OFFSET,     /* a pointer, moved by `number` bytes for each step of a signed 64-bit index */
    OP_TO_INTEGER, /* of a pointer, taken as one of type `held` */
    OP_TO_POINTER,
    OP_TO_SPACE, /* the pointer if it leads into that space, else null */
    OP_VECTOR,
    OP_LANE,  /* `number` says which */
    OP_QUERY, /* `text` is a pure function of the launch, such as get_global_id, of one operand or none */
    OP_TEXT,  /* `text` is OpenCL C, in which $N is an operand and $@N its address space */
    OP_LOAD,  /* of a `held` */
    OP_STORE, /* of a `held`: the second operand, where the first points */
    OP_COPY   /* of a `held`: to the first operand, from the second */
};

struct value {
    enum op op;
    const struct type *type, *held;
    int count;
    struct value **operands;
    uint64_t number;
    const char *text;
    const char *prototype; /* of an OP_TEXT: what must be declared for it, or NULL */
    struct variable *variable;
    struct parameter *parameter;
    int64_t row; /* of an OP_OFFSET: the length of the array that the source indexes there, or 0 */
    int64_t alignment, source_alignment; /* of an access, and of what a copy reads */
    bool is_signed;                      /* it takes its operands as signed */
    bool is_of_lane;                     /* an access only to the lane `number` of its `held` */
    bool has_own_line;                   /* a finding may name it, so it is not printed inside another */
    bool is_volatile;
    bool is_whole;        /* an access to a vector that the source makes in full */
    bool is_written_back; /* a load whose lanes were stored again, unchanged */
    bool has_effect;      /* of an OP_TEXT */
    bool may_fuse;        /* of an OP_TEXT: a product of floats, or a sum that may take one in */
    bool is_as_written;   /* no optimiser has been over its function */
    const struct place *place;
    struct block *block;

    struct value *replacement; /* what stands for it from now on: see `current` */
    int uses, weight, name;    /* for passes */
    bool is_inlined;
};

struct variable {
    const char *name; /* in the source, or NULL */
    enum address_space space;
    int64_t size, alignment;
    const struct type *type; /* of the variable that it is cut from, */
    int64_t start;           /* and where in that one it begins */
    bool is_as_written;
    bool is_read_only;
    const unsigned char *bytes;  /* what it starts with, or NULL */
    struct parameter *parameter; /* or the parameter whose bytes it has, */
    const char *query;           /* or the function whose results its lanes are */
    const struct place *place;   /* of its declaration, or NULL */
    bool is_shadow;              /* DPC++ shares a private variable through it, whether or not that is set */
    bool is_spill;               /* it was made to give a value an address */
    struct value *address;
    struct cutting *cutting; /* for simplify/split.c */
    int number;              /* in the printed text, or 0 */
};

struct parameter {
    const char *name;
    const struct type *type, *target; /* what a pointer points to is a hint, or NULL */
    int64_t alignment;
    /* A pointer that the application passes inside another argument becomes a parameter of its own, after the rest. */
    struct parameter *holder;
    int64_t offset;
    GPtrArray *members; /* its OP_MEMBERs, or NULL */
    bool has_bytes;     /* a variable stands for it, and it is read by members */
    int index;
    struct value *value;
};

struct block {
    GPtrArray *phis, *values, *predecessors;
    struct value *condition;  /* chooses the first target */
    struct block *targets[2]; /* none: it returns */
    const struct place *place;
    int order; /* in the function's list */
    bool is_seen;
    struct flow *flow; /* for print/structure.c */
};

struct function {
    const char *name;
    GPtrArray *parameters;
    GPtrArray *blocks; /* the entry first, and each before those that it leads to but by a loop */
    GString *attributes;
    bool has_gotos; /* some loop has two ways in, so it is printed without structure */
};

/* Adds values to the end of a block. */
struct builder {
    struct block *block;
    const struct place *place;
    bool is_as_written;
};

struct value *constant(const struct type *type, uint64_t bits);
int64_t constant_signed(const struct value *value);
static inline bool is_constant(const struct value *value, uint64_t bits) {
    return value->op == OP_CONSTANT && value->number == bits;
}
/* A copy of `model`, with the operands that follow up to a NULL, in no block. */
struct value *value_new(struct value model, ...) G_GNUC_NULL_TERMINATED;
void value_add_operand(struct value *value, struct value *operand);
struct value *append(struct builder *builder, struct value *value);
#define EMIT(builder, what, result, ...)                                                                               \
    append(builder, value_new((struct value){.op = (what), .type = (result)}, __VA_ARGS__, NULL))

struct value *emit_offset(struct builder *builder, struct value *pointer, int64_t bytes);
struct value *emit_load(struct builder *builder, const struct type *type, struct value *pointer, int64_t alignment);
void emit_store(struct builder *builder, const struct type *type, struct value *pointer, struct value *value,
                int64_t alignment);
/* The same bytes as another type of that size. */
struct value *emit_reinterpreted(struct builder *builder, struct value *value, const struct type *type);
struct value *emit_resized(struct builder *builder, struct value *value, int64_t size, bool is_signed);
struct value *emit_lane(struct builder *builder, struct value *vector, int64_t lane);

/* Follows replacements. `settle` does that for all of a value's operands. */
struct value *current(struct value *value);
void settle(struct value *value);

struct variable *variable_new(struct variable model);

/* Where a pointer leads, as far as offsets show. If it is not exact, `offset` is what comes before the first index. */
struct address {
    struct value *root;
    struct variable *variable; /* the root's, or NULL */
    int64_t offset;
    bool is_exact;
    bool is_as_written; /* of every index */
};
struct address address_of(struct value *pointer);
/* Whether `size` bytes there are surely inside a variable that no other work-item can change. */
bool address_is_safe(struct address address, int64_t size);

static inline int64_t alignment_at(int64_t alignment, int64_t offset) {
    return (alignment | offset) & -(alignment | offset);
}

struct block *block_new(void);
void block_jump(struct block *from, struct block *to);
void block_branch(struct block *from, struct value *condition, struct block *yes, struct block *no);
/* Lists the blocks that `entry` leads to, in reverse postorder, and sets their `order`. */
GPtrArray *blocks_from(struct block *entry);
