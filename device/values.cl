/* What the checks of values have in common. */

CLSAN_INLINE bool clsan_meets_precondition(clsan_context *clsan, uint site, ulong value, ulong least, ulong most,
                                           bool excludes) {
    bool holds = (value - least <= most - least) != excludes;
    if (!holds) clsan_report(clsan->reporter, CLSAN_FAULT_VALUE, site, CLSAN_NO_OBJECT, value, 0);
    return holds;
}

/* A fault in an operation, with up to three operands. Only the top half of the third is kept. */
CLSAN_INLINE void clsan_report_operation(clsan_context *clsan, uint site, uint variant, ulong a, ulong b, ulong c) {
    clsan_enter_fault(clsan->reporter.results, clsan->reporter.entry_mask, clsan->reporter.who,
                      CLSAN_FAULT_KEY(CLSAN_FAULT_VALUE, site, variant), CLSAN_NO_OBJECT, (uint)(c >> 32), a, b, 1);
}

/* Whether `a sign b` leaves the signed type of `size` bytes. */
CLSAN_INLINE bool clsan_overflows(char sign, long a, long b, uint size) {
    long least = (long)(~0UL << (8 * size - 1));
    if (sign == '/' || sign == '%') return a == least && b == -1;
    long result = (long)(sign == '+' ? (ulong)a + (ulong)b : sign == '-' ? (ulong)a - (ulong)b : (ulong)a * (ulong)b);
    if (size < 8) return result < least || result > ~least;
    if (sign == '*') return mul_hi(a, b) != result >> 63;
    return ((a ^ result) & (sign == '+' ? b ^ result : a ^ b)) < 0;
}

#if defined(__FAST_RELAXED_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#define CLSAN_PROMISES_FINITE 1
#else
#define CLSAN_PROMISES_FINITE 0
#endif

/* The bits of the exponent in a float of `size` bytes. All are set in one that is not finite. */
#define CLSAN_EXPONENT(size) ((size) == 2 ? 0x7c00UL : (size) == 4 ? 0x7f800000UL : 0x7ffUL << 52)
/* The signs of as many such floats as 64 bits hold. */
#define CLSAN_SIGNS(size) ((size) == 2 ? 0x8000800080008000UL : (size) == 4 ? 0x8000000080000000UL : 1UL << 63)

/* 0 if a float is finite, 1 for an infinity and 2 for a NaN. Its bits are at the top of `bits`. A compiler that was
 * promised finite values would take the answer for granted, unless it cannot see where the bits came from. */
CLSAN_INLINE uint clsan_grade(ulong bits, uint size) {
#if CLSAN_PROMISES_FINITE
    volatile uint hidden = (uint)(bits >> 32) | ((uint)bits != 0);
    bits = (ulong)hidden << 32;
#endif
    ulong infinity = CLSAN_EXPONENT(size) << (65 - 8 * size);
    return (bits << 1 >= infinity) + (bits << 1 > infinity);
}

/* Code among the application's own calls no built-in that has a common name, as a variable may hide it. */
CLSAN_INLINE uint clsan_worse(uint grade, uint other) { return max(grade, other); }
