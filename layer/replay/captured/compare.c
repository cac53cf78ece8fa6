#include "layer/replay/captured/compare.h"

#include "common/scalars.h"

#include <math.h>
#include <string.h>

struct walk {
    const struct comparison *of;
    size_t period;
    double typical; /* the size of a floating-point result */
};

/* The scalar that starts at a byte, or '.' if no whole one does. */
static char letter_at(const struct walk *walk, size_t at) {
    char letter = walk->of->layout[at % walk->period];
    if (!scalar_size(letter) || at + scalar_size(letter) > walk->of->size) return '.';
    return letter;
}

/* A sum that nearly cancels has the error of its terms, so a value near 0 is measured against the geometric mean of
 * those that the launch wrote. No few huge values can move that mean far. */
static double typical_size(const struct walk *walk) {
    double exponents = 0, count = 0;
    for (size_t at = 0; at < walk->of->size; at++) {
        char letter = letter_at(walk, at);
        if (!scalar_is_real(letter) || !memcmp(walk->of->input + at, walk->of->reference + at, scalar_size(letter)))
            continue;
        double value = scalar_real(letter, scalar_bits(letter, walk->of->reference + at));
        if (!isnormal(value)) continue;
        exponents += logb(value);
        count++;
    }
    return count ? exp2(exponents / count) : 0;
}

/* A device may flush denormal numbers to 0, and may round a half either way. */
static bool are_close(const struct comparison *of, char letter, size_t at, double typical) {
    double own = scalar_real(letter, scalar_bits(letter, of->own + at));
    double reference = scalar_real(letter, scalar_bits(letter, of->reference + at));
    if (!isfinite(own) || !isfinite(reference)) return own == reference || (isnan(own) && isnan(reference));
    double tolerance = letter == 'h' && of->tolerance ? fmax(of->tolerance, 0x1p-9) : of->tolerance;
    double least_normal = letter == 'h' ? 0x1p-14 : letter == 'f' ? 0x1p-126 : 0x1p-1022;
    double larger = fmax(fabs(own), fabs(reference));
    return larger < least_normal || fabs(own - reference) <= tolerance * fmax(larger, typical);
}

/* Kernels often take bytes and cast them to floats. As floats, small integers would be denormal. */
static bool is_in_close_real(const struct comparison *of, char letter, size_t at) {
    size_t start = at - at % scalar_size(letter);
    if (start + scalar_size(letter) > of->size) return false;
    double size = fabs(scalar_real(letter, scalar_bits(letter, of->reference + start)));
    return size > 0x1p-100 && size < 0x1p100 && are_close(of, letter, start, 0);
}

static enum likeness compare_scalar(const struct walk *walk, char letter, size_t at) {
    const struct comparison *of = walk->of;
    uint64_t own = scalar_bits(letter, of->own + at), reference = scalar_bits(letter, of->reference + at);
    if (own == reference) return LIKENESS_SAME;
    if (scalar_is_real(letter)) return are_close(of, letter, at, walk->typical) ? LIKENESS_SAME : LIKENESS_DIFFERENT;
    bool is_rounded = of->may_round && (own + 1 == reference || reference + 1 == own ||
                                        (scalar_size(letter) <= sizeof(float) && is_in_close_real(of, 'f', at)) ||
                                        is_in_close_real(of, 'd', at));
    return is_rounded ? LIKENESS_ROUNDED : LIKENESS_DIFFERENT;
}

static void note(struct mismatch *mismatch, const struct comparison *of, char letter, size_t at) {
    if (!mismatch->values++) {
        mismatch->letter = letter;
        mismatch->own = scalar_bits(letter, of->own + at);
        mismatch->reference = scalar_bits(letter, of->reference + at);
        mismatch->own_is_input = mismatch->own == scalar_bits(letter, of->input + at);
    }
    if (!mismatch->range_count || at != mismatch->end) {
        if (mismatch->range_count < MISMATCH_RANGES) mismatch->ranges[mismatch->range_count][0] = at;
        mismatch->range_count++;
    }
    mismatch->end = at + scalar_size(letter);
    if (mismatch->range_count <= MISMATCH_RANGES) mismatch->ranges[mismatch->range_count - 1][1] = mismatch->end;
}

enum likeness compare(const struct comparison *comparison, struct mismatch *mismatch) {
    if (!*comparison->layout || !memcmp(comparison->own, comparison->reference, comparison->size)) return LIKENESS_SAME;
    struct walk walk = {comparison, strlen(comparison->layout), 0};
    walk.typical = typical_size(&walk);
    enum likeness worst = LIKENESS_SAME;
    for (size_t at = 0; at < comparison->size; at++) {
        char letter = letter_at(&walk, at);
        enum likeness likeness = letter == '.' ? LIKENESS_SAME : compare_scalar(&walk, letter, at);
        if (likeness == LIKENESS_DIFFERENT) note(mismatch, comparison, letter, at);
        if (likeness > worst) worst = likeness;
    }
    return worst;
}

bool compare_as_reals(const struct comparison *comparison) {
    for (size_t at = 0; at < comparison->size; at++)
        if (comparison->own[at] != comparison->reference[at] && !is_in_close_real(comparison, 'f', at) &&
            !is_in_close_real(comparison, 'd', at))
            return false;
    return true;
}
