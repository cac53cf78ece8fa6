/* The wording of the calls that a group must make together: barriers, collectives, asynchronous copies and their waits.
 */
#include "common/abi.h"
#include "report/wording.h"

static void say_other_barrier(json_t *record, const struct finding *finding) {
    const struct place *here = &finding->access.place, *there = &finding->other.place;
    struct phrase other = phrase_who(finding, &finding->other, "another work-item");
    bool is_same = here->line == there->line && here->column == there->column && here->text == there->text;
    say(record, "message", "%s of its group %s", other.text,
        !there->line ? "never reaches it"
        : is_same    ? "reaches it by another path"
                     : "waits at another one");
    if (there->line && !is_same) say_note(record, there, "%s waits here", other.text);
}

void word_barrier_divergence(json_t *record, const struct finding *finding) {
    const char *group = finding->is_of_sub_group ? "sub-group" : "work-group",
               *call = finding->name ? "call" : "barrier";
    say(record, "message", "%s %s%s, but ", phrase_who(finding, &finding->access, "a work-item").text,
        finding->name ? "calls " : "waits at this barrier", finding->name ? finding->name : "");
    if (finding->variant == CLSAN_ELSEWHERE) say_other_barrier(record, finding);
    else if (finding->variant == CLSAN_NOT_JOINED) say(record, "message", "some of its %s do not", group);
    else
        say(record, "message", "another work-item of its group does so %s",
            finding->variant == CLSAN_OTHER_ROUND ? "in another round of a loop" : "with other arguments");
    if (finding->variant == CLSAN_OTHER_ARGUMENTS) {
        say(record, "why",
            "The %s is one operation of the whole work-group, and a device may take any work-item's arguments for it.",
            call);
        say(record, "fix", "Give it arguments that do not depend on the work-item.");
        return;
    }
    say(record, "why",
        "Every work-item of a %s must reach the same %s, the same number of times. "
        "Otherwise a device may hang, or let work-items go on too early.",
        group, call);
    say(record, "fix",
        "Move the %s out of any 'if' or loop whose condition differs between work-items, and do "
        "not return before it. Put the condition around the work instead.",
        call);
}

void word_unfinished_copy(json_t *record, const struct finding *finding) {
    struct phrase who = phrase_who(finding, &finding->access, "a work-item");
    if (finding->variant == CLSAN_NEVER_AWAITED) {
        say(record, "message", "%s ends without having waited for this copy", who.text);
        say(record, "why", "The end of a kernel does not wait for its copies, so the bytes may never arrive.");
        say(record, "fix", "Keep the event that the copy returns, and pass it to wait_group_events on every way out.");
        return;
    }
    say(record, "message", "%s waits for an event that belongs to no copy in flight", who.text);
    say(record, "why",
        "An event comes from a copy, and the first wait releases it. A wait for anything else is undefined.");
    say(record, "fix", "Wait once for each event that a copy returned, and only where that copy was made.");
}
