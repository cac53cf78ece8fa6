/* The wording of failed-call. */
#include "report/statuses.h"
#include "report/wording.h"

#include <inttypes.h>
#include <string.h>

/* In `cause` and `fix`, $n, $t, $i, $g and $l stand for the refusal's name, text, index, given and limit. */
static const struct {
    const char *name, *cause, *fix;
} causes[REFUSAL_CAUSES] = {
    [REFUSAL_NULL] = {"null", "'$n' is NULL", "Check the status of the call that should have set it."},
    [REFUSAL_ZERO] = {"zero", "'$n' is 0", "Leave the call out when there is nothing to do."},
    [REFUSAL_NO_OBJECT] = {"no-object", "'$n' is no object of the type that the call takes",
                           "Check the order of the arguments, and that the variable has been set."},
    [REFUSAL_OTHER_CONTEXT] = {"other-context", "'$n' belongs to another context than '$t'",
                               "Make both in one context. Data goes between contexts through the host."},
    [REFUSAL_OTHER_DEVICE] = {"other-device", "'$n' is not a device of the context",
                              "Give clCreateContext every device that will be used with it."},
    [REFUSAL_WAIT_COUNT] = {"wait-count", "the number of events is $g, which does not agree with their list",
                            "Pass NULL for the list exactly when the number is 0."},
    [REFUSAL_WAIT_ENTRY] = {"wait-entry", "entry $i of its list of events is no event",
                            "List only events that a successful call has returned."},
    [REFUSAL_ARGUMENT_UNSET] = {"argument-unset", "argument $i$n was never set",
                                "Call clSetKernelArg for argument $i before the launch, and check its status."},
    [REFUSAL_ARGUMENT_INDEX] = {"argument-index", "there is no argument $g in a kernel that has $l",
                                "Count arguments from 0, and compare the calls with the kernel's parameters."},
    [REFUSAL_DIMENSIONS] = {"dimensions", "it has $g dimensions, and the device allows 1 to $l",
                            "Pass the number of entries that the arrays of sizes have."},
    [REFUSAL_INDIVISIBLE] = {"indivisible", "in dimension $i, the local size $g does not divide the global size $l",
                             "Round the global size up to a multiple of $g and let the surplus work-items return, or "
                             "pass NULL as the local size. The global size counts work-items, not groups."},
    [REFUSAL_LOCAL_SIZE] = {"local-size", "in dimension $i, the local size $g is above the device's limit of $l",
                            "Keep within CL_DEVICE_MAX_WORK_ITEM_SIZES."},
    [REFUSAL_GROUP_SIZE] = {"group-size", "a work-group has $g work-items, and this kernel allows $l on the device",
                            "Keep the product of the local sizes within CL_KERNEL_WORK_GROUP_SIZE."},
    [REFUSAL_REQUIRED_SIZE] = {"required-size",
                               "in dimension $i, the local size is $g, and reqd_work_group_size demands $l",
                               "Pass exactly the local size that the kernel's attribute names; NULL counts as 0."},
    [REFUSAL_LOCAL_MEMORY] = {"local-memory", "it needs $g bytes of local memory, and the device has $l",
                              "Make the local arrays and arguments smaller. Their sizes are for one work-group."},
    [REFUSAL_BUILD_LOG] = {"build-log", "$t", "Repair that error. CL_PROGRAM_BUILD_LOG has the rest."},
    [REFUSAL_OPTIONS] = {"options", "the driver does not take the options '$t'",
                         "Leave out those that belong to another vendor or version."},
    [REFUSAL_NOT_BUILT] = {"not-built", "the program has not been built for the device",
                           "Call clBuildProgram first, for each device that it runs on. A binary needs that too."},
    [REFUSAL_BUILD_FAILED] = {"build-failed", "the program's build had failed: $t",
                              "Repair that error, and check the status of the build."},
    [REFUSAL_KERNEL_NAME] = {"kernel-name", "the program has no kernel '$n', only '$t'",
                             "Check the spelling, and that the function is declared 'kernel'."},
    [REFUSAL_TOO_LARGE] = {"too-large", "'$n' is $g, and the device allows $l",
                           "Split the data. A huge number may be a negative one."},
    [REFUSAL_HOST_POINTER] = {"host-pointer", "'host_ptr' does not agree with the flags",
                              "Pass a pointer exactly when the flags have CL_MEM_COPY_HOST_PTR or "
                              "CL_MEM_USE_HOST_PTR."},
    [REFUSAL_FLAGS] = {"flags", "$t exclude each other", "Choose one of them."},
    [REFUSAL_HOST_ACCESS] = {"host-access", "the memory object was made with $t", "Make it without that flag."},
    [REFUSAL_MISALIGNED] = {"misaligned", "'$n' is $g, which is no multiple of $l", "Round it to a multiple of $l."},
    [REFUSAL_PAST_PARENT] = {"past-parent", "the region ends at byte $g of a buffer that has $l",
                             "Keep the origin plus the size at $l or less. Both count bytes."},
    [REFUSAL_NESTED] = {"nested", "the buffer is itself a sub-buffer", "Make it from the parent, and add the origins."},
    [REFUSAL_IMAGE_FORMAT] = {"image-format", "the device has no images of channel order $g with data type $l",
                              "Choose among what clGetSupportedImageFormats lists. CL_RGBA always works."},
    [REFUSAL_PATTERN] = {"pattern", "the pattern has $g bytes", "Use a pattern of 1, 2, 4, 8, 16, 32, 64 or 128."},
    [REFUSAL_NOT_MAPPED] = {"not-mapped", "the pointer is not one that is mapped from this object",
                            "Unmap once, with the very pointer that the map returned."},
    [REFUSAL_SET_TWICE] = {"set-twice", "the event's status has been set before", "Make a user event for each use."}};

static struct phrase phrase_number(const struct refusal *refusal, uint64_t number) {
    return refusal->cause == REFUSAL_IMAGE_FORMAT ? phrase("0x%" PRIX64, number) : phrase("%" PRIu64, number);
}

static struct phrase phrase_field(const struct refusal *refusal, char letter) {
    switch (letter) {
    case 'i': return phrase("%u", refusal->index);
    case 'g': return phrase_number(refusal, refusal->given);
    case 'l': return phrase_number(refusal, refusal->limit);
    case 't': return phrase("%s", refusal->text ? refusal->text : "");
    default:
        if (refusal->name && refusal->cause == REFUSAL_ARGUMENT_UNSET) return phrase(" ('%.200s')", refusal->name);
        return phrase("%s", refusal->name ? refusal->name : "");
    }
}

static void say_filled(json_t *record, const char *key, const char *pattern, const struct refusal *refusal) {
    for (const char *mark = NULL; (mark = strchr(pattern, '$')); pattern = mark + 2)
        say(record, key, "%.*s%s", (int)(mark - pattern), pattern, phrase_field(refusal, mark[1]).text);
    say(record, key, "%s", pattern);
}

const char *refusal_name(enum refusal_cause cause) { return causes[cause].name; }

struct phrase phrase_status(int status) {
    if (!status) return phrase("NULL");
    return status_name(status) ? phrase("%s", status_name(status)) : phrase("error %d", status);
}

void word_failed_call(json_t *record, const struct finding *finding) {
    const struct refusal *refusal = finding->refusal;
    say(record, "message", "%s returned %s", finding->access.call, phrase_status(refusal->status).text);
    if (refusal->cause) {
        say(record, "message", ": ");
        say_filled(record, "message", causes[refusal->cause].cause, refusal);
        say_filled(record, "fix", causes[refusal->cause].fix, refusal);
    } else {
        if (status_meaning(refusal->status)) say(record, "message", ": %s", status_meaning(refusal->status));
        say(record, "fix", "Check the call's status, and its arguments against the specification.");
    }
    say(record, "why", "%sThe call did nothing. If the program only tries it, and handles the error, all is well.",
        refusal->is_preempted ? "The driver might abort, so clsan returned the error in its place. " : "");
}
