/* A value that one work-item computed, with all that it was made from. Its number may be unknown, and its making is
 * kept even then, so that it can be solved for. A pointer is an object and an offset in bytes. */
#pragma once

#include "rewriter/parse/tree.h"

enum term_kind {
    TERM_CONSTANT,
    TERM_QUERY,    /* a work-item function: `op` is its enum query, and `lane` the dimension */
    TERM_LOADED,   /* from the address `a` */
    TERM_NAMED,    /* `a`, as a variable was given it */
    TERM_CONVERT,  /* `a`, in this type */
    TERM_OPERATOR, /* `op` on `a` and `b` */
    TERM_OPAQUE,   /* made from `a` and `b`, which may be NULL, in a way that is not followed */
    TERM_LANES,
    TERM_WHOLE /* a struct or an array, whose contents are `object` */
};

/* Beside the CXBinaryOperatorKinds. */
enum { OPERATOR_MIN = 100, OPERATOR_MAX };

/* What a term may vary with. The ids' bits are shifted by the dimension. */
enum {
    WITH_LOCAL_ID = 1,
    WITH_GROUP_ID = 1 << 3,
    WITH_DATA = 1 << 6,
    WITH_ROUND = 1 << 7 /* of a loop */
};

struct number {
    bool is_known;
    union {
        int64_t integer;
        double real;
    };
};

/* A node, and the function that it is in. */
struct spot {
    const struct node *node;
    const struct function *function;
};

struct term {
    enum term_kind kind;
    int op, lane;
    unsigned varies;
    uint32_t wants; /* a bit for each chunk of memory for lack of which it is unknown */
    unsigned visit; /* the traversal that last came by, and left `memo` */
    const struct type *type;
    struct spot spot; /* has no node if the source has no such step */
    struct number number, memo;
    struct term *a, *b, **lanes;
    struct storage *object;
    const struct variable *variable; /* of a TERM_NAMED that is all of one, or a lane of one */
};

extern const struct type term_long, term_int;

/* Terms live until the next terms_clear. */
struct term *term_new(struct term term);
void *terms_allocate(size_t size);
void terms_clear(void);
/* A number for `visit` that no term has yet. */
unsigned term_new_visit(void);

struct term *term_integer(const struct type *type, int64_t value);
struct term *term_opaque(const struct type *type, struct spot spot, struct term *a, struct term *b);
/* These two work lane by lane on vectors, where a scalar stands for itself in each lane. */
struct term *term_convert(const struct type *type, struct spot spot, struct term *a);
struct term *term_operator(int op, const struct type *type, struct spot spot, struct term *a, struct term *b);
struct term *term_lanes(const struct type *vector);
struct term *term_lane(struct term *term, int lane);
/* The same value, which something that varies in these ways has chosen. */
struct term *term_chosen(struct term *term, unsigned varies);
/* `pointer`, moved by `index` times `scale` bytes. */
struct term *term_advance(struct term *pointer, struct term *index, int64_t scale);

bool term_is_true(const struct term *term);
bool is_comparison(int op);
/* Skips names and conversions. */
struct term *term_core(struct term *term);

/* The number that a conversion or an operator gives, if its operands have these. */
struct number term_apply(const struct term *term, struct number a, struct number b);
/* The term's number, had each of `changed` been `values` instead. */
struct number term_what_if(struct term *term, struct term *const *changed, const int64_t *values, size_t count);
/* Makes unknown whatever in it may differ from one round of a loop to the next. */
void term_forget_rounds(struct term *term);
/* Given the number that an unknown term had, finds those of its operands that follow from it. */
void term_solve(struct term *term, int64_t value);

static inline bool is_real(const struct type *type) { return type->kind == TYPE_FLOAT; }
static inline bool is_computed(const struct term *term) {
    return term->kind == TERM_NAMED || term->kind == TERM_CONVERT || term->kind == TERM_OPERATOR;
}
static inline bool term_has(const struct term *term, int op) { return term->kind == TERM_OPERATOR && term->op == op; }
