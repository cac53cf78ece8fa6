/* Removing from a set of ranges, against a bit mask: every range from every set of eight bytes. */
#include "common/ranges.h"
#include "tests/support/check.h"

enum { BYTES = 8 };

static void check_removal(unsigned mask, struct range range) {
    struct ranges set = {0};
    for (uint64_t i = 0; i < BYTES; i++)
        if (mask >> i & 1) CHECK(ranges_add(&set, (struct range){i, i + 1}));
    CHECK(ranges_remove(&set, range));
    unsigned left = 0;
    for (size_t i = 0; i < set.count; i++) {
        CHECK(set.at[i].begin < set.at[i].end && (!i || set.at[i - 1].end < set.at[i].begin));
        left |= (1U << set.at[i].end) - (1U << set.at[i].begin);
    }
    CHECK(left == (mask & ~((1U << range.end) - (1U << range.begin))));
    ranges_clear(&set);
}

int main(void) {
    for (unsigned mask = 0; mask < 1U << BYTES; mask++)
        for (uint64_t begin = 0; begin <= BYTES; begin++)
            for (uint64_t end = begin; end <= BYTES; end++) check_removal(mask, (struct range){begin, end});
    return 0;
}
