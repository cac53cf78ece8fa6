#include "report/wording.h"

void word_conversion_overflow(json_t *record, const struct finding *finding) {
    struct phrase value = phrase_float(finding->operands[0], finding->access.size);
    json_object_set_new(record, "operands", json_pack("[s]", value.text));
    json_object_del(record, "value");
    say(record, "message", "%s converts %s to %s, which cannot hold it",
        phrase_who(finding, &finding->access, "a work-item").text, value.text, finding->name);
    say(record, "why",
        "The result is up to the device: some give the nearest limit, and others the lowest number or 0.");
    say(record, "fix",
        "Keep the value in range, or convert with saturation, by the type's convert_ function that ends in _sat.");
}
