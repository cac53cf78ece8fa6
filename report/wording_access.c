/* The wording of the kinds in which one work-item is at fault by itself. */
#include "report/wording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void say_who_does(json_t *record, const struct finding *finding) {
    say(record, "message", "%s %s ", phrase_who(finding, &finding->access, "a work-item").text,
        phrase_verb(&finding->access));
}

static struct phrase bytes_accessed(const struct finding *finding) {
    return finding->access.size ? phrase_count(finding->access.size, "byte") : phrase("bytes");
}

static void word_outside_image(json_t *record, const struct finding *finding) {
    const int64_t *at = finding->coordinate;
    const uint64_t *extent = finding->subject.extent;
    struct phrase pixel = phrase("%" PRId64, at[0]), size = phrase("%" PRIu64, extent[0]);
    for (size_t i = 1; i < (extent[2] > 1 || at[2] ? 3 : extent[1] > 1 || at[1] ? 2 : 1); i++) {
        pixel = phrase("%s,%" PRId64, pixel.text, at[i]);
        size = phrase("%sx%" PRIu64, size.text, extent[i] ? extent[i] : 1);
    }
    say(record, "message", "pixel (%s), outside the image %s", pixel.text, phrase_subject(finding).text);
    if (extent[0]) say(record, "message", " of %s pixels", size.text);
    say(record, "why",
        "What happens outside an image is undefined, unless it is read through a sampler that clamps or "
        "repeats.");
    say(record, "fix", "Compare the coordinates with get_image_width() and get_image_height() first%s.",
        finding->access.operation == OPERATION_READ ? ", or read through a sampler with CLK_ADDRESS_CLAMP_TO_EDGE"
                                                    : "");
}

static void word_null(json_t *record, const struct finding *finding) {
    say(record, "message", "%s through %s, which is a null pointer", bytes_accessed(finding).text,
        phrase_subject(finding).text);
    say(record, "why", "The host passed NULL for this argument, so there is no buffer behind it.");
    say(record, "fix", "Pass a buffer, or test the argument itself against NULL, before any offset is added to it.");
}

/* Says where the access lies, in elements if it is a whole number of them, since that is how the kernel counts. */
static void say_how_far(json_t *record, const struct finding *finding) {
    const struct subject *subject = &finding->subject;
    int64_t offset = finding->offset, size = (int64_t)finding->access.size;
    bool located = finding->has_subject && finding->has_offset && (offset < 0 || subject->has_size);
    const char *where = !located                           ? "outside"
                        : offset < 0                       ? "before the start of"
                        : (uint64_t)offset < subject->size ? "across the end of"
                                                           : "past the end of";
    say(record, "message", "%s %s %s", bytes_accessed(finding).text, where, phrase_subject(finding).text);
    if (!located || !subject->has_size) return;
    if (size > 0 && !finding->access.by_async_copy && offset % size == 0 && subject->size % (uint64_t)size == 0)
        say(record, "message", " (element %" PRId64 " of %" PRIu64 ")", offset / size, subject->size / (uint64_t)size);
    else say(record, "message", " (at byte %" PRId64 " of %" PRIu64 ")", offset, subject->size);
}

static bool say_size_cause(json_t *record, const struct finding *finding) {
    switch (finding->cause) {
    case CAUSE_ROUNDED_UP:
        say(record, "message", ": the global size is rounded up past the buffer");
        say(record, "why",
            " Only work-items of the last work-group overrun, so the launch seems to have more "
            "work-items than there are elements.");
        say(record, "fix",
            "Pass the number of elements to the kernel, and put this access under "
            "'if (get_global_id(0) < count)'. Keep any barrier outside that 'if'.");
        return true;
    case CAUSE_HALF_SIZE:
        say(record, "message", ": the buffer is exactly half the size that the kernel needs");
        say(record, "why",
            " The host probably sized it with a type that is half as wide as the kernel's, such as int "
            "for long, or float for double.");
        say(record, "fix", "Size the buffer with the cl_ type that matches the kernel's, such as sizeof(cl_ulong).");
        return true;
    case CAUSE_THREE_QUARTERS:
        say(record, "message", ": the buffer is exactly three quarters of the size that the kernel needs");
        say(record, "why",
            " A three-component type such as float3 takes the room of four components, and the host "
            "probably counted three.");
        say(record, "fix",
            "Size the buffer with sizeof(cl_float3) or the like, or keep the data packed and use vload3 "
            "and vstore3 on a pointer to scalars.");
        return true;
    default: return false;
    }
}

static void say_bounds_repair(json_t *record, const struct finding *finding) {
    const struct subject *subject = &finding->subject;
    bool is_tested = has_field(json_object_get(record, "access"), "tests");
    const char *index = is_tested ? "The tests above let this index through: correct them or the index"
                                  : "Test the index before the access";
    if (finding->access.by_async_copy)
        say(record, "fix", "An asynchronous copy counts elements, not bytes. Check its count against both ends.");
    else if (finding->has_offset && finding->offset < 0) say(record, "fix", "The index is negative here. %s.", index);
    else if (finding->has_subject && !subject->name && subject->arg < 0)
        say(record, "fix", "%s, or allocate more.", index);
    else if (!finding->has_subject || subject->arg < 0) say(record, "fix", "%s, or declare the array larger.", index);
    else if (finding->access.space == SPACE_LOCAL)
        say(record, "fix", "%s, or give this argument more bytes in clSetKernelArg.", index);
    else
        say(record, "fix", "%s, or make the %s larger.", index,
            subject->is_sub_buffer ? "sub-buffer's region" : "buffer");
}

static void say_extent(json_t *record, const struct finding *finding) {
    const int64_t *needed = finding->needed;
    uint64_t size = finding->subject.size;
    if (needed[0] < 0)
        say_detail(record, "the launch reaches back to byte %" PRId64 " of %s", needed[0],
                   phrase_subject(finding).text);
    if ((uint64_t)needed[1] > size)
        say_detail(record, "the launch needs %s of %s, which has %" PRIu64,
                   phrase_count((uint64_t)needed[1], "byte").text, phrase_subject(finding).text, size);
}

static void word_changed_band(json_t *record, const struct finding *finding) {
    say(record, "message", "kernel '%s' writes %s %s, as far as %s", finding->kernel,
        finding->offset < 0 ? "before the start of" : "past the end of", phrase_subject(finding).text,
        phrase_count(finding->offset < 0 ? (uint64_t)-finding->offset
                                         : (uint64_t)finding->span[1] - finding->subject.size,
                     "byte")
            .text);
    say(record, "why",
        "The kernel %s, so the line and the work-item are not known. The program's own memory was not hit.",
        finding->subject.is_allocation ? "changed the guard band after the allocation"
                                       : "ran on a copy of the buffer and changed the guard band beside it");
    if (!say_size_cause(record, finding))
        say(record, "fix", "Check the buffer's size against the launch size and the kernel's other arguments.");
}

void word_out_of_bounds(json_t *record, const struct finding *finding) {
    if (finding->by_guard_bands) {
        word_changed_band(record, finding);
        return;
    }
    say_who_does(record, finding);
    if (finding->access.space == SPACE_IMAGE) {
        word_outside_image(record, finding);
        return;
    }
    if (finding->has_subject && finding->subject.is_null) {
        word_null(record, finding);
        return;
    }
    say_how_far(record, finding);
    if (finding->access.operation == OPERATION_READ)
        say(record, "why", "Such a read gives whatever lies there, or crashes; clsan gave it 0.");
    else say(record, "why", "Such a write damages whatever lies there, or crashes; clsan dropped it.");
    if (finding->has_span && finding->count > 1)
        say_detail(record, "the wrong accesses here lie in bytes %" PRId64 "..%" PRId64, finding->span[0],
                   (int64_t)((uint64_t)finding->span[1] - 1));
    say_extent(record, finding);
    if (!say_size_cause(record, finding)) say_bounds_repair(record, finding);
}

void word_access_flags(json_t *record, const struct finding *finding) {
    enum operation operation = finding->access.operation;
    say_who_does(record, finding);
    say(record, "message", "%s, which was created %s", phrase_subject(finding).text,
        operation == OPERATION_READ    ? "with CL_MEM_WRITE_ONLY"
        : operation == OPERATION_WRITE ? "with CL_MEM_READ_ONLY"
                                       : "without CL_MEM_READ_WRITE");
    say(record, "why",
        "These flags say what kernels may do with a buffer, not what the host may do, and a driver may "
        "rely on them to skip copying it.");
    if (operation == OPERATION_ATOMIC) say(record, "why", " An atomic update both reads and writes.");
    say(record, "fix", "Create the buffer with CL_MEM_READ_WRITE.");
}

void word_misaligned_access(json_t *record, const struct finding *finding) {
    say_who_does(record, finding);
    say(record, "message", "%s of %s at an address that is not a multiple of %u", bytes_accessed(finding).text,
        phrase_subject(finding).text, finding->alignment);
    say(record, "why",
        "This pointer's type must be aligned to %u bytes, and a cast does not make it so. Some devices "
        "stop the kernel; others round the address down and use the wrong bytes.",
        finding->alignment);
    say(record, "fix",
        "Use vloadN or vstoreN on a pointer to the element type, which needs only the element's "
        "alignment, or pad the data so that the offset is a multiple of %u.",
        finding->alignment);
}

void word_uninitialized_read(json_t *record, const struct finding *finding) {
    say_who_does(record, finding);
    say(record, "message", "%s of %s that nothing has written", bytes_accessed(finding).text,
        phrase_subject(finding).text);
    if (finding->used_at.line && finding->used_at.line != finding->access.place.line)
        say_note(record, &finding->used_at, "such a value %s here", finding->name);
    if (finding->access.space == SPACE_LOCAL) {
        say(record, "why", "Local memory is not cleared: each work-group starts with whatever an earlier one left.");
        say(record, "fix", "Write these bytes first or, if they are not meant to be read, correct the index.");
        return;
    }
    say(record, "why", "A new buffer is not cleared. It often holds zeros in a small test, and old data later on.");
    say(record, "fix",
        "Fill it before this launch, with clEnqueueFillBuffer, clEnqueueWriteBuffer or "
        "CL_MEM_COPY_HOST_PTR.");
}

/* An origin that is a helper's missing result is named as a call. */
static bool is_result(const struct unset_origin *origin) { return origin->name && strchr(origin->name, '('); }

void word_uninitialized_use(json_t *record, const struct finding *finding) {
    if (finding->access.by_async_copy) say(record, "message", "a value from ");
    else say(record, "message", "in %s, a value from ", phrase_who(finding, &finding->access, "a work-item").text);
    for (const struct unset_origin *origin = finding->origins; origin < finding->origins + MOST_ORIGINS && origin->name;
         origin++) {
        say(record, "message", "%s'%s'", origin > finding->origins ? " or " : "", origin->name);
        say_note(record, &origin->place, "'%s' %s", origin->name,
                 is_result(origin) ? "can end without a return" : "is declared here");
    }
    say(record, "message", ", which nothing has set, %s", finding->name);
    say(record, "why",
        "A private variable starts with whatever its registers held, and a compiler may assume that such a value is "
        "never used.");
    if (is_result(finding->origins)) say(record, "fix", "Return a value on every path.");
    else
        say(record, "fix", "Give '%s' an initial value, or set all of it on every path that leads here.",
            finding->origins->name);
}
