#include "report/wording.h"

#include <inttypes.h>

void word_shift_wraps(json_t *record, const struct finding *finding) {
    uint64_t bits = (uint64_t)finding->range[1] + 1;
    put_number(record, "shift_count", finding->value);
    put_text(put_object(record, "access"), "op", "shift");
    put_number(put_object(record, "access"), "size", (int64_t)bits / 8);
    say(record, "message",
        "%s shifts a %" PRIu64 "-bit value by %" PRId64 ", which OpenCL C takes as a shift by %" PRIu64,
        phrase_who(finding, &finding->access, "a work-item").text, bits, finding->value,
        (uint64_t)finding->value % bits);
    say(record, "why", "A shift uses its count modulo the width of the value, so the bits are not shifted out.");
    say(record, "fix",
        "Widen the value before the shift, as in '(ulong)x << 32', and check the parentheses: 'a >> 1 + b' "
        "means 'a >> (1 + b)'. If the wrap is meant, mask the count.");
}
