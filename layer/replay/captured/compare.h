/* Compares two results as values of an argument's type. */
#pragma once

#include "report/finding.h"

struct comparison {
    const unsigned char *input, *own, *reference;
    size_t size;
    const char *layout; /* of one element, as in twin_parameter */
    double tolerance;
    bool may_round; /* the kernel computes in floating point, so even what it stores as integers may be rounded */
};

enum likeness {
    LIKENESS_SAME,    /* but for padding, addresses, and floating-point values within the tolerance */
    LIKENESS_ROUNDED, /* integers differ, by no more than rounding could explain */
    LIKENESS_DIFFERENT
};

/* Fills in the values and the ranges of `mismatch`, which starts zeroed, if they are different. */
enum likeness compare(const struct comparison *comparison, struct mismatch *mismatch);
/* For bytes of no known type: whether all that differ are parts of floats or doubles that are within the tolerance. */
bool compare_as_reals(const struct comparison *comparison);
