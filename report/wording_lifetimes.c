/* The wording of use-after-release and leak. */
#include "report/wording.h"

#include <inttypes.h>
#include <string.h>

static void word_freed_early(json_t *record, const struct finding *finding) {
    struct phrase user = phrase_command(&finding->other);
    say(record, "message", "%s frees an allocation that %s may still be using", finding->access.call, user.text);
    say_host_note(record, &finding->other.host, phrase("%s, which was not waited for, was enqueued", user.text));
    say(record, "why",
        "Unlike a buffer, an allocation is freed at once, even if commands that use it have yet to run.");
    say(record, "fix", "Call clFinish first, or free it with clEnqueueSVMFree or clMemBlockingFreeINTEL.");
}

static const char *article(const char *noun) { return strchr("aei", *noun) ? "an" : "a"; }

static void word_released_handle(json_t *record, const struct finding *finding) {
    const char *object = handle_name(finding->handle);
    say(record, "message", "%s is given %s %s that has been released", phrase_command(&finding->access).text,
        article(object), object);
    say_host_note(record, &finding->released_in, phrase("its last reference was released"));
    if (finding->misuse == MISUSE_OUTLIVED)
        say(record, "why",
            "The handle is no longer the application's to use. It works only while another object keeps it alive.");
    else say(record, "why", "The driver could use freed memory, so clsan did not pass the call on.");
    say(record, "fix", "Release it after its last use, and once for each create or retain. A query does not retain.");
}

static void word_released_memory(json_t *record, const struct finding *finding) {
    bool is_allocation = finding->subject.is_allocation;
    const char *object = phrase_object(&finding->subject), *gone = is_allocation ? "freed" : "released";
    say(record, "message", "%s is given %s %s that has been %s", phrase_command(&finding->access).text, article(object),
        object, gone);
    say_host_note(record, &finding->released_in, phrase("it was %s", gone));
    say(record, "why", "%sThe driver would use freed memory, so clsan did not pass the call on.",
        finding->kernel ? "Setting a kernel's argument does not keep it alive. " : "");
    say(record, "fix", "%s",
        is_allocation ? "Free the allocation once, after the last command that uses it has ended."
                      : "Release it only after the last command that uses it has been enqueued, and once for each "
                        "create or retain.");
}

static void word_returned(json_t *record, const struct finding *finding) {
    say(record, "message", "%s is given a block that has gone back to its pool", phrase_command(&finding->access).text);
    say_host_note(record, &finding->released_in, phrase("the pool took it back"));
    say(record, "why", "%sThe pool may hand the same bytes to another owner at any time.",
        finding->kernel ? "Setting a kernel's argument does not keep the block. " : "");
    say(record, "fix", "Keep the block until the last command that uses it has been enqueued.");
}

void word_use_after_release(json_t *record, const struct finding *finding) {
    if (finding->misuse == MISUSE_FREED_EARLY) word_freed_early(record, finding);
    else if (finding->misuse == MISUSE_RETURNED) word_returned(record, finding);
    else if (finding->handle) word_released_handle(record, finding);
    else word_released_memory(record, finding);
}

static const char *fix_for_leak(enum handle_type type) {
    switch (type) {
    case HANDLE_MAPPING: return "Call clEnqueueUnmapMemObject once for each map, before the object is released.";
    case HANDLE_ALLOCATION: return "Free each allocation once the commands that use it have ended.";
    case HANDLE_EVENT: return "Call clReleaseEvent for each event, or pass NULL where none is needed.";
    default: return "Release each object once for its creation, and once for each retain.";
    }
}

void word_leak(json_t *record, const struct finding *finding) {
    const struct leak *leak = finding->leak;
    bool is_mapping = finding->handle == HANDLE_MAPPING;
    const char *undone = is_mapping ? "unmapped" : finding->handle == HANDLE_ALLOCATION ? "freed" : "released";
    say(record, "message", "%s from %s %s never %s", phrase_count(leak->objects, handle_name(finding->handle)).text,
        finding->access.call, leak->objects == 1 ? "was" : "were", undone);
    if (leak->bytes) say_detail(record, "%s in all", phrase_count(leak->bytes, "byte").text);
    if (leak->references > leak->objects) say_detail(record, "%" PRIu64 " references are left", leak->references);
    say_host_note(record, &leak->retained_in, phrase("a reference was last added"));
    if (leak->objects > 1 || leak->references > 2)
        say(record, "why", "This place leaks again and again, so a longer run needs ever more memory.");
    else if (is_mapping) say(record, "why", "Until the unmap, what the host wrote there need not reach the device.");
    else say(record, "why", "It keeps its memory, and its context, until the process ends.");
    say(record, "fix", "%s", fix_for_leak(finding->handle));
}
