/* Affine expressions over bounded symbols: what a proof knows of an integer.
 *
 * An expression that has terms never goes beyond AFFINE_LIMIT, whatever its symbols' values, so a few can be added
 * without overflow. One that would is top: it may be anything. */
#pragma once

#include "layer/proof/work.h"

#include <stdint.h>

#define AFFINE_LIMIT ((int64_t)1 << 59)
enum { MOST_TERMS = 24 };

enum role {
    ROLE_UNKNOWN,
    ROLE_LOCAL_ID,
    ROLE_GROUP_ID,
    ROLE_COUNTER, /* of a loop's rounds */
    ROLE_DEFINED  /* a quotient or a remainder, which a fact defines */
};

/* An integer from 0 to `most`. To divide it, it is split into digits, which inherit all but its range. */
struct symbol {
    int id;
    enum role role;
    int64_t most;
    bool varies;         /* between the work-items of a group */
    bool is_constrained; /* some fact names it */
    struct symbol *root; /* what it is a digit of, or itself */
    struct symbol *low, *high;
    struct rounds *rounds;     /* of a counter */
    const struct truth *truth; /* if it is the value of a condition */
    size_t taken_at;           /* if it is the result of an increment: one more than that's index among the accesses */
    int mark, columns[3];      /* scratch for whoever lays symbols out in a table */
};

struct term {
    struct symbol *symbol;
    int64_t factor;
};

struct affine {
    int64_t constant;
    const struct term *terms; /* by rising id */
    int count;                /* -1 if it is top */
};

struct span {
    int64_t least, most;
};

static inline struct affine affine_constant(int64_t value) { return (struct affine){.constant = value}; }
static inline struct affine affine_top(void) { return (struct affine){.count = -1}; }
static inline bool affine_is_constant(struct affine affine) { return affine.count == 0; }
static inline bool affine_is_top(struct affine affine) { return affine.count < 0; }

static inline int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t magnitude(int64_t a) { return a < 0 ? -a : a; }
/* For a positive divisor. */
static inline int64_t floor_divide(int64_t a, int64_t divisor) { return a / divisor - (a % divisor < 0); }
static inline int64_t ceiling_divide(int64_t a, int64_t divisor) { return a / divisor + (a % divisor > 0); }
int64_t common_divisor(int64_t a, int64_t b);

/* Any value in `span`, with a new symbol unless there is only one. */
struct affine affine_fresh(struct work *work, struct span span, enum role role, bool varies);
/* Copies the terms. */
struct affine affine_from(struct work *work, int64_t constant, const struct term *terms, int count);
/* `radix` divides the number of the symbol's values. */
void symbol_split(struct work *work, struct symbol *symbol, int64_t radix);
/* The same value, in the digits of whichever symbols have been split. */
struct affine affine_current(struct work *work, struct affine affine);

/* a + factor * b */
struct affine affine_add(struct work *work, struct affine a, int64_t factor, struct affine b);
struct affine affine_times(struct work *work, struct affine affine, int64_t factor);
struct affine affine_plus(struct affine affine, int64_t constant);

/* What the symbols' own ranges allow; all of int64_t if it is top. */
struct span affine_span(struct affine affine);
bool affine_varies(struct affine affine);
bool affine_has_same_terms(struct affine a, struct affine b);
int64_t affine_factor_of(struct affine affine, const struct symbol *symbol);
/* The greatest common divisor of its factors; 0 for a constant. */
int64_t affine_stride(struct affine affine);
