/* The wording of faults between commands: bad-transfer and command-race. */
#include "report/wording.h"

#include <inttypes.h>

struct phrase phrase_command(const struct access *side) {
    return side->kernel ? phrase("kernel '%.200s'", side->kernel) : phrase("%s", side->call);
}

void say_host_note(json_t *record, const struct host_place *place, struct phrase words) {
    place = host_place_to_show(place);
    struct phrase where = phrase_host_place(place);
    if (!*where.text) return;
    say_note(record, NULL, "%s %s", words.text, place->line ? "here" : phrase("in %s", where.text).text);
    json_t *notes = json_object_get(record, "notes");
    describe_host_place(json_array_get(notes, json_array_size(notes) - 1), "host", place);
}

static void word_past_image(json_t *record, const struct finding *finding) {
    static const char *const bounds[] = {"width", "height", "depth"};
    say(record, "message", "the region of %s exceeds the image's %s of %" PRIu64 " by %" PRIu64, finding->access.call,
        bounds[finding->axis], finding->subject.extent[finding->axis], finding->excess);
    say(record, "fix",
        "Keep origin[%u] + region[%u] at %" PRIu64 " or less. Both count pixels, or layers of an array, not bytes; in "
        "a dimension that the image lacks, the origin is 0 and the region 1.",
        finding->axis, finding->axis, finding->subject.extent[finding->axis]);
}

static void word_past_end(json_t *record, const struct finding *finding) {
    const char *object = phrase_object(&finding->subject);
    say(record, "message", "%s goes %s past the end of the %s that it %s", finding->access.call,
        phrase_count(finding->excess, "byte").text, object, phrase_verb(&finding->access));
    say(record, "fix",
        "Keep the offset plus the size at %" PRIu64 " or less, or make the %s %" PRIu64
        " bytes long. Both count bytes, "
        "so check the type in each 'sizeof'.",
        finding->subject.size, object, finding->subject.size + finding->excess);
}

void word_bad_transfer(json_t *record, const struct finding *finding) {
    if (finding->misuse == MISUSE_OVERLAP) {
        say(record, "message", "the source and the destination of %s overlap", finding->access.call);
        say(record, "why", "A copy may not write bytes that it also reads: drivers refuse it, or garble the data.");
        say(record, "fix", "Copy to a second buffer and back, or choose regions that lie apart.");
        return;
    }
    if (finding->misuse == MISUSE_NEGATIVE) {
        say(record, "message", "%s is given an offset or a size beyond all memory", finding->access.call);
        say(record, "fix", "Look for a negative number: as a size_t it becomes a huge one.");
    } else if (finding->subject.extent[0]) {
        word_past_image(record, finding);
    } else {
        word_past_end(record, finding);
    }
    if (finding->subject.is_allocation)
        say(record, "why", "The driver may overrun the allocation, so clsan returned CL_INVALID_VALUE in its place.");
    else if (finding->subject.whole_size)
        say(record, "why", "The driver knows only the pool's whole buffer, and lets a call through that fits in that.");
    else say(record, "why", "The driver refuses such a call with an error code, and no data is moved.");
}

static void word_unordered(json_t *record, const struct finding *finding) {
    struct phrase other = phrase_command(&finding->other);
    const char *what = finding->subject.extent[0] ? "pixels" : finding->has_subject ? "bytes" : "host memory";
    say(record, "message", "%s %s %s that an earlier %s%s %s, with nothing to order the two",
        phrase_command(&finding->access).text, phrase_verb(&finding->access), what,
        finding->other.kernel ? "launch of " : "", other.text, phrase_verb(&finding->other));
    say_host_note(record, &finding->other.host, phrase("%s was enqueued", other.text));
    say(record, "why",
        "Commands on different queues, or on an out-of-order queue, may run in either order or at once, whichever was "
        "enqueued first. %s",
        finding->misuse == MISUSE_BUFFERED
            ? "A blocking write only promises that its source may be reused, not that the data has arrived."
            : "clFlush does not wait.");
    say(record, "fix",
        "Take the event of the earlier command and put it in the wait list of the later one, or call clFinish on the "
        "earlier one's queue between them.");
}

static void word_mapped(json_t *record, const struct finding *finding) {
    say(record, "message", "%s %s %s that the host has mapped for %s", phrase_command(&finding->access).text,
        phrase_verb(&finding->access), finding->subject.extent[0] ? "pixels" : "bytes",
        finding->other.operation == OPERATION_WRITE ? "writing" : "reading");
    say_host_note(record, &finding->other.host, phrase("%s mapped them", finding->other.call));
    say(record, "why",
        "A mapped region belongs to the host, which may be working on a copy. Until the unmap, neither side need see "
        "what the other writes.");
    say(record, "fix", "Call %s before this command, and map the region again afterwards.",
        finding->subject.is_allocation ? "clEnqueueSVMUnmap" : "clEnqueueUnmapMemObject");
}

static void word_endless_wait(json_t *record, const struct finding *finding) {
    say(record, "message", "%s waits for a user event that nobody can set", finding->access.call);
    say_host_note(record, &finding->released_in, phrase("it was released, without a status,"));
    say(record, "why", "%s The wait would never end, so clsan returned CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.",
        finding->released_in.module ? "Releasing a user event does not complete it."
                                    : "No callback is due, and any other thread is waiting too.");
    say(record, "fix", "Call clSetUserEventStatus before waiting for a command that depends on the event.");
}

void word_command_race(json_t *record, const struct finding *finding) {
    if (finding->misuse == MISUSE_MAPPED) word_mapped(record, finding);
    else if (finding->misuse == MISUSE_ENDLESS_WAIT) word_endless_wait(record, finding);
    else word_unordered(record, finding);
}
