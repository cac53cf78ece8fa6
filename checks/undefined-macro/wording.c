#include "report/wording.h"

void word_undefined_macro(json_t *record, const struct finding *finding) {
    json_object_del(record, "value");
    put_text(record, "macro", finding->name);
    say(record, "message", "a condition takes '%s' for 0, since nothing defined it", finding->name);
    say(record, "why", "A name that is misspelt, or that the host forgot to pass, switches code off without a word.");
    say(record, "fix", "Pass '-D%s=...' when building or, if it may be absent, test it with 'defined'.", finding->name);
}
