#include "report/wording.h"

#include <inttypes.h>

void word_array_bounds(json_t *record, const struct finding *finding) {
    say(record, "message", "%s uses the index %" PRId64 " on %s of %s",
        phrase_who(finding, &finding->access, "a work-item").text, finding->value, finding->name,
        phrase_count(finding->access.size, "element").text);
    json_object_del(json_object_get(record, "access"), "size");
    say(record, "why",
        "The address is still inside the object, so it reaches a neighbouring row or member. C leaves that undefined, "
        "and a compiler may assume that it does not happen.");
    say(record, "fix",
        "Keep the index from 0 to %" PRIu64
        ". To go through the whole object on purpose, use a pointer to its first element.",
        finding->access.size - 1);
}
