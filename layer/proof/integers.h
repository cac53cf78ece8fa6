/* OpenCL C's integer operators, on affine expressions.
 *
 * An expression is only congruent to its value, modulo 2 to the type's width. Sums and products keep that, so whether
 * something wrapped is asked only where it matters, and by then a guard may have ruled it out. */
#pragma once

#include "common/facts.h"
#include "layer/proof/path.h"

struct integer_type {
    int bits;
    bool is_signed;
};

struct reckoning {
    struct work *work;
    struct path **path; /* gains the facts about new symbols */
    bool ignores_wrap;  /* for guesses, which are verified later */
};

static inline struct integer_type type_of(const struct step *step) {
    return (struct integer_type){(int)step->bits, step->is_signed != 0};
}

int64_t integer_wrap(uint64_t value, struct integer_type type);
struct affine integer_unknown(struct work *work, struct integer_type type, bool varies);
/* An expression that equals the value. A ulong above INT64_MAX has none. */
struct affine integer_exact(const struct reckoning *at, struct affine affine, struct integer_type type);
/* The value if it also fits `narrow`, or else anything. */
struct affine integer_if_fits(const struct reckoning *at, struct affine affine, struct integer_type type,
                              struct integer_type narrow);
/* `op` is from STEP_ADD to STEP_MAX. */
struct affine integer_apply(const struct reckoning *at, enum step_op op, struct integer_type type, struct affine a,
                            struct affine b);
