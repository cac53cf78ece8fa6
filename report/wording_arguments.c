/* The wording of argument-mismatch and image-aliasing. */
#include "report/wording.h"

#include <inttypes.h>

static const char *const classes[] = {[CLASS_UNKNOWN] = "something else",
                                      [CLASS_VALUE] = "a value",
                                      [CLASS_BUFFER] = "a buffer",
                                      [CLASS_LOCAL] = "a size of local memory",
                                      [CLASS_IMAGE] = "an image",
                                      [CLASS_SAMPLER] = "a sampler",
                                      [CLASS_POINTER] = "an SVM or USM pointer",
                                      [CLASS_OTHER_OBJECT] = "another type of object"};

/* "argument 1 ('by', float)" */
static struct phrase phrase_parameter(const struct misfit *misfit) {
    if (!misfit->name) return phrase("argument %u", misfit->index);
    if (!misfit->type) return phrase("argument %u ('%.100s')", misfit->index, misfit->name);
    bool is_pointer = misfit->wanted == CLASS_BUFFER || misfit->wanted == CLASS_LOCAL;
    return phrase("argument %u ('%.100s', %s%.100s%s)", misfit->index, misfit->name,
                  misfit->wanted == CLASS_LOCAL ? "local " : "", misfit->type, is_pointer ? " *" : "");
}

static const char *fix_for_class(const struct misfit *misfit) {
    if (misfit->wanted == CLASS_LOCAL) return "Pass the number of bytes as the size, and NULL as the value.";
    if (misfit->wanted == CLASS_BUFFER && misfit->given == CLASS_VALUE)
        return "Pass sizeof(cl_mem) and the address of a cl_mem. The host's own array must be put in a buffer first, "
               "and SVM goes through clSetKernelArgSVMPointer.";
    if (misfit->wanted == CLASS_BUFFER && misfit->given == CLASS_LOCAL)
        return "Pass a buffer, or declare the parameter 'local'.";
    return "Compare the indices in the host's calls with the order of the kernel's parameters.";
}

static void word_size(json_t *record, const struct misfit *misfit) {
    say(record, "message", "takes %s, but is given %" PRIu64, phrase_count(misfit->wanted_size, "byte").text,
        misfit->given_size);
    if (misfit->members) {
        say_detail(record, "on the device: %s", misfit->members);
        say(record, "fix",
            "Give the host's struct those offsets: use the cl_ types, put the widest members first, and pack "
            "neither side or both. A vector of 3 takes the room of 4.");
    } else if (misfit->wanted == CLASS_VALUE) {
        say(record, "fix",
            "Pass a variable of the matching cl_ type, and its sizeof. A double is no float, a size_t is no int, and "
            "a vector of 3 takes the room of 4.");
    } else {
        say(record, "fix", "Pass the size of the handle, not that of the data.");
    }
}

static void word_misfit(json_t *record, const struct misfit *misfit) {
    switch (misfit->cause) {
    case MISFIT_SIZE: word_size(record, misfit); return;
    case MISFIT_CLASS:
        say(record, "message", "takes %s, but is given %s", classes[misfit->wanted],
            misfit->given == CLASS_LOCAL ? "NULL" : classes[misfit->given]);
        if (misfit->given == CLASS_VALUE)
            say(record, "message", " of %s", phrase_count(misfit->given_size, "byte").text);
        say(record, "fix", "%s", fix_for_class(misfit));
        return;
    case MISFIT_CONTEXT:
        say(record, "message", "is given %s of another context", classes[misfit->given]);
        say(record, "fix", "Make it in the context of the kernel's program.");
        return;
    case MISFIT_IMAGE_TYPE:
        say(record, "message", "is given an image of the type %s", misfit->given_type);
        say(record, "fix", "Make the image with the image_type that the parameter has.");
        return;
    case MISFIT_HANDLE_INSIDE:
        say(record, "message", "has a pointer at byte %" PRIu64 ", but is given a cl_mem there", misfit->offset);
        say(record, "fix", "Pass the buffer as an argument of its own. Only there does a handle become an address.");
        return;
    default:
        say(record, "message", "does not take the %s that it is given", phrase_count(misfit->given_size, "byte").text);
        say(record, "fix", "Compare the call with the kernel's parameter.");
    }
}

void word_argument_mismatch(json_t *record, const struct finding *finding) {
    const struct misfit *misfit = finding->misfit;
    say(record, "message", "%s ", phrase_parameter(misfit).text);
    word_misfit(record, misfit);
    if (misfit->status)
        say(record, "why", "The call returned %s, and left the argument as it was.",
            phrase_status(misfit->status).text);
    else say(record, "why", "This driver takes the bytes as they are, so the kernel would not get what was meant.");
}

void word_image_aliasing(json_t *record, const struct finding *finding) {
    const struct subject *reader = finding->alias;
    struct phrase read = reader->name ? phrase("'%.200s'", reader->name) : phrase("argument %d", reader->arg);
    say(record, "message", "kernel '%.200s' reads an image through %s and writes it through %s", finding->kernel,
        read.text, phrase_subject(finding).text);
    say(record, "why",
        "Reads of an image go through a cache that writes do not update, so the result is undefined even if each "
        "work-item keeps to its own pixel.");
    say(record, "fix", "Write to a second image, or pass the image once, as 'read_write'.");
}
