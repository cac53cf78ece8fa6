/* The wording of host-race. */
#include "report/wording.h"

#include <inttypes.h>

static void say_wait(json_t *record, const struct access *command) {
    if (command->kernel) say(record, "fix", "Wait for the launch first, with clFinish or its event.");
    else say(record, "fix", "Pass CL_TRUE to make the call block, or wait for its event first.");
}

static void word_changed(json_t *record, const struct finding *finding) {
    if (finding->has_subject)
        say(record, "message", "the host changed or freed the memory under %s %s before waiting for %s",
            finding->subject.extent[0] ? "an" : "a", phrase_object(&finding->subject),
            phrase_command(&finding->access).text);
    else
        say(record, "message", "the host changed or freed the memory given to a non-blocking %s before waiting for it",
            finding->access.call);
    say_detail(record, "%s of host memory", phrase_count(finding->access.size, "byte").text);
    say(record, "why",
        "A command that does not block takes the data at some later time, so the device may get the old bytes, the "
        "new ones or a mixture. A local variable that goes out of scope changes too.");
    say_wait(record, &finding->access);
}

static void word_touched(json_t *record, const struct finding *finding) {
    struct phrase user = phrase_command(&finding->other);
    bool frees = finding->misuse == MISUSE_HOST_FREED;
    say(record, "message", "the host %s memory that %s may still be %s",
        frees ? "frees" : phrase_verb(&finding->access), user.text,
        finding->other.operation == OPERATION_WRITE ? "writing" : "reading");
    say_host_note(record, &finding->other.host, phrase("%s, which was not waited for, was enqueued", user.text));
    say_detail(record, "%s of host memory", phrase_count(finding->other.size, "byte").text);
    say(record, "why",
        "Until the host has seen a command end, the memory that it uses is the driver's. Neither clFlush nor "
        "releasing a buffer waits.");
    say_wait(record, &finding->other);
}

static void word_frame_gone(json_t *record, const struct finding *finding) {
    say(record, "message", "%s uses a local variable of a function that returned without waiting for it",
        phrase_command(&finding->access).text);
    say_detail(record, "%s of the stack", phrase_count(finding->access.size, "byte").text);
    say(record, "why", "The next calls put their own variables and return addresses in those bytes.");
    say(record, "fix", "Wait for the command before the function returns, or use memory that lives longer.");
}

static void word_backing_gone(json_t *record, const struct finding *finding) {
    say(record, "message", "%s uses %s %s whose host memory %s", phrase_command(&finding->access).text,
        finding->subject.extent[0] ? "an" : "a", phrase_object(&finding->subject),
        finding->misuse == MISUSE_BACKING_FREED ? "has been freed" : "was in a function that has returned");
    say_host_note(record, &finding->released_in, phrase("it was freed"));
    say(record, "why",
        "With CL_MEM_USE_HOST_PTR, the host's memory is the object's storage for as long as it is used.");
    say(record, "fix", "Keep the memory until the last command on it has ended, or use CL_MEM_COPY_HOST_PTR.");
}

static void word_short_array(json_t *record, const struct finding *finding) {
    static const char *const storages[] = {[STORAGE_UNKNOWN] = "the host's array",
                                           [STORAGE_HEAP] = "the block on the heap",
                                           [STORAGE_STACK] = "the local variable",
                                           [STORAGE_STATIC] = "the static variable"};
    const struct host_array *array = finding->array;
    say(record, "message", "%s %s %s of host memory, but %s", finding->access.call, phrase_verb(&finding->access),
        phrase_count(finding->access.size, "byte").text, storages[array->storage]);
    if (array->name) say(record, "message", " '%.200s'", array->name);
    say(record, "message", " has %s %" PRIu64 " from there on", array->is_at_most ? "at most" : "only", array->room);
    say(record, "why", "The driver cannot know where the array ends, and goes on into what lies behind it.%s",
        finding->access.operation == OPERATION_WRITE ? " clsan returned CL_INVALID_VALUE in its place." : "");
    say(record, "fix", "Take the array's size and the call's from one expression. Both count bytes.");
}

void word_host_race(json_t *record, const struct finding *finding) {
    switch (finding->misuse) {
    case MISUSE_HOST_CHANGED: word_changed(record, finding); break;
    case MISUSE_FRAME_GONE: word_frame_gone(record, finding); break;
    case MISUSE_BACKING_FREED:
    case MISUSE_BACKING_RETURNED: word_backing_gone(record, finding); break;
    case MISUSE_SHORT_ARRAY: word_short_array(record, finding); break;
    default: word_touched(record, finding);
    }
}
