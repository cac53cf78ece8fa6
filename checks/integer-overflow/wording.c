#include "report/wording.h"

#include <inttypes.h>

static void word_wide_factor(json_t *record, const struct finding *finding) {
    say(record, "message", "%s gives %s the factor %" PRId64 ", which needs more than 24 bits",
        phrase_who(finding, &finding->access, "a work-item").text, finding->name, finding->value);
    say(record, "why", "Some devices drop the upper bits of such a factor, and others use them.");
    say(record, "fix", "Multiply with '*'.");
}

void word_integer_overflow(json_t *record, const struct finding *finding) {
    if (!finding->sign) {
        word_wide_factor(record, finding);
        return;
    }
    int64_t a = (int64_t)finding->operands[0], b = (int64_t)finding->operands[1];
    json_object_set_new(record, "operands", json_pack("[II]", (json_int_t)a, (json_int_t)b));
    say(record, "message", "%s computes %" PRId64 " %c %" PRId64 ", which overflows a signed %" PRIu64 "-bit integer",
        phrase_who(finding, &finding->access, "a work-item").text, a, finding->sign, b, 8 * finding->access.size);
    say(record, "why",
        "A signed overflow is undefined. The result usually wraps, but a compiler may assume that it never happens.");
    say(record, "fix", "Compute in a wider type or, if the wrap is meant, in an unsigned one.");
}
