#include "report/wording.h"

/* As clsan_grade numbers it. */
enum { MADE_NAN = 2 };

static void say_operation(json_t *record, const struct finding *finding) {
    json_t *operands = json_array();
    say(record, "message", finding->name ? "in %s" : "%s",
        finding->name   ? finding->name
        : finding->sign ? "from "
                        : "by narrowing ");
    for (unsigned i = 0; i < finding->operand_count; i++) {
        struct phrase operand = phrase_float(finding->operands[i], finding->access.size);
        json_array_append_new(operands, json_string(operand.text));
        if (finding->name) say(record, "message", "%s%s", i ? ", " : "(", operand.text);
        else if (i) say(record, "message", " %c %s", finding->sign, operand.text);
        else say(record, "message", "%s", operand.text);
    }
    if (finding->name && finding->operand_count) say(record, "message", ")");
    json_object_set_new(record, "operands", operands);
}

void word_non_finite_result(json_t *record, const struct finding *finding) {
    json_object_del(record, "value");
    say(record, "message", "%s makes %s ", phrase_who(finding, &finding->access, "a work-item").text,
        finding->variant == MADE_NAN ? "a NaN" : "an infinity");
    say_operation(record, finding);
    say(record, "why",
        "It spreads to most of what is computed from it. Under -cl-fast-relaxed-math or -cl-finite-math-only, the "
        "compiler may also drop the tests that would catch it.");
    say(record, "fix",
        "Keep the operands in the operation's domain. If the result is meant, test it with isfinite in this function, "
        "and build without those options.");
}
