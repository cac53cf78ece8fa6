/* What the proof of unset_proof.c knows of an integer or a pointer. */
#pragma once

#include "rewriter/parse/tree.h"

struct known {
    enum { KNOWN_NOTHING, KNOWN_NUMBER, KNOWN_ADDRESS, KNOWN_WITHIN } kind;
    struct variable *base; /* what an address is in */
    int64_t at, end;       /* the number, the offset, or the bytes that an access through it stays within */
};

static inline struct known known_nothing(void) { return (struct known){0}; }
static inline bool known_is(struct known known, bool truth) {
    return known.kind == KNOWN_NUMBER && (known.at != 0) == truth;
}

struct known known_number(int64_t number, const struct type *type);
struct known known_converted(struct known known, const struct type *type);
/* What holds of a value that is one of the two. */
struct known known_either(struct known a, struct known b);
/* `pointer + index * stride` */
struct known known_moved(struct known pointer, struct known index, int64_t stride);
/* `a op b`, for operands of the type. `op` is a CXBinaryOperatorKind. */
struct known known_applied(int op, const struct type *type, struct known a, struct known b);
