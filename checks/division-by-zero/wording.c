#include "report/wording.h"

void word_division_by_zero(json_t *record, const struct finding *finding) {
    say(record, "message", "%s divides an integer by zero", phrase_who(finding, &finding->access, "a work-item").text);
    say(record, "why",
        "OpenCL C leaves the quotient and the remainder unspecified, so they can differ from device to device. "
        "This run went on with a divisor of 1.");
    say(record, "fix",
        "Test the divisor first, as in 'n ? x / n : 0'. For a vector, replace its zeros before dividing.");
}
