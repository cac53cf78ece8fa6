/* Picks the wording for a kind, and holds the phrases and the line of facts that all kinds share. */
#include "report/wording.h"

#include "common/paths.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void (*const wordings[KIND_COUNT])(json_t *record, const struct finding *finding) = {
#define KIND(constant, symbol, ...) word_##symbol,
#include "common/kinds.def"
#undef KIND
};

void say(json_t *record, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *words = string_vformat(format, arguments);
    va_end(arguments);
    if (words) json_object_set_new(record, key, string_format("%s%s", get_text(record, key), json_string_value(words)));
    json_decref(words);
}

void say_note(json_t *record, const struct place *place, const char *format, ...) {
    json_t *note = json_object();
    va_list arguments;
    va_start(arguments, format);
    json_object_set_new(note, "message", string_vformat(format, arguments));
    va_end(arguments);
    if (place) describe_place(note, place);
    put_item(record, "notes", note);
}

void say_detail(json_t *record, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_item(record, "details", string_vformat(format, arguments));
    va_end(arguments);
}

struct phrase phrase(const char *format, ...) {
    struct phrase made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

struct phrase phrase_count(uint64_t count, const char *noun) {
    return phrase("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static double half_value(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

struct phrase phrase_float(uint64_t bits, uint64_t size) {
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)(bits >> 32)};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    double value = size == 8 ? wide.value : size == 4 ? narrow.value : half_value((uint16_t)(bits >> 48));
    return isnan(value) ? phrase("NaN") : phrase("%g", value);
}

static struct phrase joined(const uint64_t numbers[3], unsigned dimensions, char between) {
    struct phrase all = phrase("%" PRIu64, numbers[0]);
    for (unsigned i = 1; i < dimensions && i < 3; i++) all = phrase("%s%c%" PRIu64, all.text, between, numbers[i]);
    return all;
}

struct phrase phrase_who(const struct finding *finding, const struct access *access, const char *unknown) {
    if (access->by_async_copy) return phrase("an asynchronous copy");
    if (!access->has_global_id) return phrase("%s", unknown);
    struct phrase id = joined(access->global_id, finding->dimensions, ',');
    return finding->dimensions > 1 ? phrase("work-item (%s)", id.text) : phrase("work-item %s", id.text);
}

const char *phrase_verb(const struct access *access) {
    switch (access->operation) {
    case OPERATION_READ: return "reads";
    case OPERATION_WRITE: return "writes";
    case OPERATION_ATOMIC: return "atomically accesses";
    default: return "accesses";
    }
}

const char *phrase_object(const struct subject *subject) {
    if (subject->extent[0]) return "image";
    if (subject->is_allocation) return "allocation";
    return subject->is_sub_buffer ? "sub-buffer" : "buffer";
}

struct phrase phrase_subject(const struct finding *finding) {
    if (finding->has_subject && finding->subject.name) return phrase("'%.200s'", finding->subject.name);
    if (finding->has_subject && finding->subject.arg >= 0) return phrase("argument %d", finding->subject.arg);
    const char *space = space_name(finding->access.space);
    return space ? phrase("%s memory", space) : phrase("memory");
}

/* "bytes 16..31 of 'power' (argument 0, 65536 bytes)" */
static void say_bytes(json_t *line, const struct finding *finding) {
    const struct subject *subject = &finding->subject;
    uint64_t size = finding->access.size;
    if (finding->has_offset && finding->access.space != SPACE_IMAGE) {
        int64_t last = (int64_t)((uint64_t)finding->offset + size - 1);
        if (size > 1) say(line, "text", "bytes %" PRId64 "..%" PRId64 " of ", finding->offset, last);
        else say(line, "text", "byte %" PRId64 " of ", finding->offset);
    }
    if (finding->access.call) {
        struct phrase whole =
            subject->extent[0] ? phrase("%s pixels", joined(subject->extent, subject->extent[2] > 1 ? 3 : 2, 'x').text)
                               : phrase_count(subject->size, "byte");
        say(line, "text", "the %s (%s)", phrase_object(subject), whole.text);
        return;
    }
    const char *space = space_name(finding->access.space);
    struct phrase role = phrase("%s", subject->is_sub_buffer ? "a sub-buffer" : space ? space : "a buffer");
    if (subject->arg >= 0 && subject->name)
        role = phrase("argument %d%s", subject->arg, subject->is_sub_buffer ? ", a sub-buffer" : "");
    say(line, "text", "%s (%s", phrase_subject(finding).text, role.text);
    if (subject->has_size) say(line, "text", ", %s", phrase_count(subject->size, "byte").text);
    say(line, "text", ")");
}

static void say_facts(json_t *record, const struct finding *finding) {
    json_t *line = json_object();
    if (finding->has_subject) say_bytes(line, finding);
    if (finding->kernel) say(line, "text", "%skernel '%s'", finding->has_subject ? ", " : "", finding->kernel);
    if (finding->kernel && finding->dimensions) {
        say(line, "text", ", global %s", joined(finding->global_size, finding->dimensions, 'x').text);
        if (finding->local_size[0])
            say(line, "text", ", local %s", joined(finding->local_size, finding->dimensions, 'x').text);
    }
    if (has_field(line, "text")) say_detail(record, "%s", get_text(line, "text"));
    json_decref(line);
}

static void say_names(json_t *record, const struct finding *finding) {
    const struct subject *subject = &finding->subject;
    if (subject->label) say_detail(record, "the %s is named '%s'", phrase_object(subject), subject->label);
    if (subject->whole_size)
        say_detail(record, "it is a block that a pool handed out, from a%s %s of %s", subject->is_allocation ? "n" : "",
                   phrase_object(subject), phrase_count(subject->whole_size, "byte").text);
}

void word_finding(json_t *record, const struct finding *finding) {
    say_facts(record, finding);
    say_calls(record, "access");
    wordings[finding->kind](record, finding);
    say_names(record, finding);
    if (finding->is_of_spirv && KIND_BIT(finding->kind) & KINDS_IN_KERNEL && !finding->access.place.line)
        say_detail(record, "the kernel's SPIR-V has no line for this: compile it with -g to see where");
    say_blame(record, finding);
    say_surroundings(record, finding);
    say_arguments(record);
    say_host_stacks(record, finding);
    char *saved = finding->saved_in ? path_to_open(NULL, finding->saved_in) : NULL;
    if (saved) say_detail(record, "the launch is saved, for 'clsan rerun', in %s", saved);
    free(saved);
}
