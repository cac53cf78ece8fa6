/* Turns a finding's struct into the fields of its record, leaving out what is not known. */
#include "report/describe.h"

#include "report/source.h"
#include "report/statuses.h"
#include "report/story.h"

#include <errno.h>
#include <string.h>

/* Generated kernels can be one huge line; a record shows this much of it on each side of the column. */
enum { CODE_REACH = 120 };

const char *operation_name(enum operation operation) {
    static const char *const names[] = {[OPERATION_READ] = "read",
                                        [OPERATION_WRITE] = "write",
                                        [OPERATION_ATOMIC] = "atomic",
                                        [OPERATION_BARRIER] = "barrier",
                                        [OPERATION_COMPUTE] = "compute"};
    return names[operation];
}

const char *space_name(enum space space) {
    static const char *const names[] = {[SPACE_GLOBAL] = "global",
                                        [SPACE_LOCAL] = "local",
                                        [SPACE_CONSTANT] = "constant",
                                        [SPACE_PRIVATE] = "private",
                                        [SPACE_IMAGE] = "image"};
    return names[space];
}

const char *handle_name(enum handle_type type) {
    static const char *const names[HANDLE_TYPES] = {[HANDLE_DEVICE] = "sub-device",
                                                    [HANDLE_CONTEXT] = "context",
                                                    [HANDLE_QUEUE] = "queue",
                                                    [HANDLE_MEMORY] = "memory object",
                                                    [HANDLE_SAMPLER] = "sampler",
                                                    [HANDLE_PROGRAM] = "program",
                                                    [HANDLE_KERNEL] = "kernel",
                                                    [HANDLE_EVENT] = "event",
                                                    [HANDLE_COMMAND_BUFFER] = "command buffer",
                                                    [HANDLE_ALLOCATION] = "allocation",
                                                    [HANDLE_MAPPING] = "mapped region"};
    return names[type];
}

static const char *cause_name(enum cause cause) {
    static const char *const names[] = {[CAUSE_ROUNDED_UP] = "rounded-up",
                                        [CAUSE_HALF_SIZE] = "half-size",
                                        [CAUSE_THREE_QUARTERS] = "three-quarters",
                                        [CAUSE_ONE_SLOT] = "one-slot",
                                        [CAUSE_ALIASED_ARGUMENTS] = "aliased-arguments"};
    return names[cause];
}

static const char *misuse_name(enum misuse misuse) {
    static const char *const names[] = {[MISUSE_PAST_END] = "past-end",
                                        [MISUSE_NEGATIVE] = "negative",
                                        [MISUSE_OVERLAP] = "overlap",
                                        [MISUSE_UNORDERED] = "unordered",
                                        [MISUSE_MAPPED] = "mapped",
                                        [MISUSE_HOST_CHANGED] = "host-changed",
                                        [MISUSE_RELEASED] = "released",
                                        [MISUSE_FREED_EARLY] = "freed-early",
                                        [MISUSE_RETURNED] = "returned",
                                        [MISUSE_OUTLIVED] = "outlived",
                                        [MISUSE_BUFFERED] = "blocking-write",
                                        [MISUSE_ENDLESS_WAIT] = "endless-wait",
                                        [MISUSE_HOST_TOUCHED] = "host-touched",
                                        [MISUSE_HOST_FREED] = "host-freed",
                                        [MISUSE_FRAME_GONE] = "frame-gone",
                                        [MISUSE_BACKING_FREED] = "backing-freed",
                                        [MISUSE_BACKING_RETURNED] = "backing-returned",
                                        [MISUSE_SHORT_ARRAY] = "short-array"};
    return names[misuse];
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t character_start(struct line line, size_t byte) {
    while (byte && byte < line.size && (line.at[byte] & 0xc0) == 0x80) byte--;
    return byte;
}

static void describe_code(json_t *object, struct line line, const struct place *place) {
    size_t from = least(place->column ? place->column - 1 : 0, line.size);
    size_t begin =
        line.size > 2 * (size_t)CODE_REACH && from > CODE_REACH ? character_start(line, from - CODE_REACH) : 0;
    size_t end = character_start(line, least(line.size, begin + 2 * (size_t)CODE_REACH));
    json_object_set_new(object, "code", string_of(line.at + begin, end - begin));
    if (begin) put_number(object, "code_from", (int64_t)string_characters(line.at, begin));
    if (!place->column) return;
    size_t to = least(from + (place->width ? place->width : 1), end);
    uint64_t mark[] = {string_characters(line.at + begin, from - begin),
                       string_characters(line.at + begin, to - begin)};
    put_sizes(object, "mark", mark, 2);
}

void describe_place(json_t *object, const struct place *place) {
    put_text(object, "file", place->file);
    if (!place->line) return;
    put_number(object, "line", place->line);
    if (place->column) put_number(object, "column", place->column);
    struct line line = source_line(place->text, place->line);
    if (!line.at) return;
    put_text(object, "source", source_id(place->text).text);
    describe_code(object, line, place);
}

static json_t *describe_frame(const struct host_place *place) {
    json_t *frame = json_object();
    put_text(frame, "function", place->function);
    put_text(frame, "file", place->file);
    put_text(frame, "directory", place->directory);
    if (place->file && place->line) put_number(frame, "line", place->line);
    put_text(frame, "module", place->module);
    return frame;
}

void describe_host_place(json_t *object, const char *key, const struct host_place *place) {
    if (place->function || place->file || place->module) json_object_set_new(object, key, describe_frame(place));
}

static void describe_host_stack(json_t *record, const char *key, const struct host_place *place) {
    describe_host_place(record, key, place);
    for (const struct host_place *frame = place->caller; frame; frame = frame->caller)
        put_item(json_object_get(record, key), "callers", describe_frame(frame));
}

static void describe_access(json_t *record, const char *key, const struct access *access) {
    bool is_command = access->call || access->kernel;
    if (access->operation == OPERATION_NONE && !access->place.line && !access->has_global_id && !is_command) return;
    json_t *side = put_object(record, key);
    put_text(side, "op", operation_name(access->operation));
    if (access->size) put_number(side, "size", (int64_t)access->size);
    put_text(side, "space", space_name(access->space));
    describe_place(side, &access->place);
    if (access->has_global_id) put_sizes(side, "global_id", access->global_id, 3);
    put_text(side, "call", access->call);
    put_text(side, "kernel", access->kernel);
    describe_host_place(side, "host", &access->host);
    if (access->is_in_helper) json_object_set_new(side, "in_helper", json_true());
    if (access->by_async_copy) json_object_set_new(side, "async_copy", json_true());
}

static void describe_subject(json_t *record, const struct subject *subject) {
    json_t *buffer = put_object(record, "buffer");
    if (subject->arg >= 0) put_number(buffer, "arg", subject->arg);
    put_text(buffer, "name", subject->name);
    put_text(buffer, "label", subject->label);
    if (subject->whole_size) put_number(buffer, "whole_size", (int64_t)subject->whole_size);
    if (subject->has_size) put_number(buffer, "size", (int64_t)subject->size);
    if (subject->is_null) json_object_set_new(buffer, "null", json_true());
    if (subject->is_sub_buffer) json_object_set_new(buffer, "sub_buffer", json_true());
    if (subject->is_allocation) json_object_set_new(buffer, "allocation", json_true());
    if (subject->extent[0]) put_sizes(buffer, "extent", subject->extent, 3);
}

static void describe_launch(json_t *record, const struct finding *finding) {
    size_t dimensions = least(finding->dimensions, 3);
    put_text(record, "application", program_invocation_short_name);
    if (finding->source) put_text(record, "source", source_id(finding->source).text);
    put_sizes(record, "global_size", finding->global_size, dimensions);
    if (finding->local_size[0]) put_sizes(record, "local_size", finding->local_size, dimensions);
}

static void describe_label(json_t *record, const struct label *label) {
    if (!label) return;
    put_text(record, "label", label->text);
    put_number(record, "label_number", (int64_t)label->number);
}

static void describe_particulars(json_t *record, const struct finding *finding) {
    if (finding->has_offset) put_number(record, "offset", finding->offset);
    if (finding->has_span) put_sizes(record, "span", (const uint64_t *)finding->span, 2);
    if (finding->needed[0] || finding->needed[1]) put_sizes(record, "needed", (const uint64_t *)finding->needed, 2);
    put_text(record, "saved_in", finding->saved_in);
    if (finding->relation) put_text(record, "groups", finding->relation == RELATION_SAME_GROUP ? "same" : "different");
    put_text(record, "cause", cause_name(finding->cause));
    put_text(record, "misuse", misuse_name(finding->misuse));
    if (finding->excess) put_number(record, "excess", (int64_t)finding->excess);
    if (finding->excess && finding->subject.extent[0]) put_number(record, "axis", finding->axis);
    describe_host_stack(record, "released_in", &finding->released_in);
    if (finding->kind == KIND_UNINITIALIZED_READ && finding->used_at.line)
        describe_place(put_object(record, "use"), &finding->used_at);
    if (finding->origins[0].name) {
        describe_place(put_object(record, "variable"), &finding->origins[0].place);
        put_text(json_object_get(record, "variable"), "name", finding->origins[0].name);
    }
    if (finding->barrier.line) describe_place(put_object(record, "barrier"), &finding->barrier);
    if (finding->by_guard_bands) json_object_set_new(record, "guard_bands", json_true());
    if (finding->alignment) put_number(record, "alignment", finding->alignment);
    if (KIND_BIT(finding->kind) & KINDS_OF_VALUE) put_number(record, "value", finding->value);
    if (finding->has_subject && finding->subject.extent[0] && finding->access.space == SPACE_IMAGE &&
        (KIND_BIT(finding->kind) & KINDS_IN_KERNEL))
        put_sizes(record, "coordinate", (const uint64_t *)finding->coordinate, 3);
}

static void describe_refusal(json_t *record, const struct refusal *refusal) {
    put_number(record, "status", refusal->status);
    put_text(record, "error", status_name(refusal->status));
    put_text(record, "cause", refusal_name(refusal->cause));
}

static void describe_misfit(json_t *record, const struct misfit *misfit) {
    static const char *const causes[] = {[MISFIT_CLASS] = "class",
                                         [MISFIT_SIZE] = "size",
                                         [MISFIT_CONTEXT] = "context",
                                         [MISFIT_IMAGE_TYPE] = "image-type",
                                         [MISFIT_HANDLE_INSIDE] = "handle-inside",
                                         [MISFIT_REFUSED] = "refused"};
    json_t *argument = put_object(record, "argument");
    put_number(argument, "index", misfit->index);
    put_text(argument, "name", misfit->name);
    put_text(argument, "type", misfit->type);
    put_number(argument, "given_size", (int64_t)misfit->given_size);
    if (misfit->cause == MISFIT_SIZE) put_number(argument, "size", (int64_t)misfit->wanted_size);
    if (misfit->status) put_number(record, "status", misfit->status);
    put_text(record, "cause", causes[misfit->cause]);
}

static void describe_host_fault(json_t *record, const struct finding *finding) {
    put_text(record, "object", handle_name(finding->handle));
    if (finding->refusal) describe_refusal(record, finding->refusal);
    if (finding->misfit) describe_misfit(record, finding->misfit);
    if (finding->alias) put_number(record, "alias", finding->alias->arg);
    if (finding->array) put_number(record, "room", (int64_t)finding->array->room);
    if (finding->leak) put_number(record, "objects", (int64_t)finding->leak->objects);
}

static void digest_fields(struct digest *digest, const json_t *object, const char *const *keys) {
    for (; *keys; keys++) {
        int64_t number = has_field(object, *keys) ? get_number(object, *keys) : -1;
        digest_add(digest, &number, sizeof number);
        digest_add_text(digest, get_text(object, *keys));
    }
}

/* A place in kernel text belongs to its program. Where there is no text, the kernel, its argument and the host's call
 * stand in for the place. */
static struct id place_id(const json_t *record, const json_t *side) {
    static const char *const host_keys[] = {"function", "file", "line", "module", "address", NULL};
    struct digest digest = {0};
    digest_fields(&digest, side, (const char *[]){"source", "file", "line", "column", NULL});
    if (has_field(side, "line") && !has_field(side, "call")) {
        digest_fields(&digest, record, (const char *[]){"source", NULL});
        return id_of(digest);
    }
    digest_fields(&digest, record, (const char *[]){"kernel", "source", NULL});
    digest_fields(&digest, json_object_get(record, "buffer"), (const char *[]){"arg", NULL});
    if (has_field(record, "argument"))
        digest_fields(&digest, json_object_get(record, "argument"), (const char *[]){"index", NULL});
    if (has_field(record, "status")) digest_fields(&digest, record, (const char *[]){"status", "cause", NULL});
    if (get_flag(record, "guard_bands"))
        digest_add_text(&digest, get_number(record, "offset") < 0 ? "before" : "after");
    digest_fields(&digest, side, (const char *[]){"call", "kernel", NULL});
    digest_fields(&digest, side, host_keys);
    digest_fields(&digest, json_object_get(side, "host"), host_keys);
    return id_of(digest);
}

static void name_places(json_t *record) {
    for (size_t i = 0; i < 2; i++) {
        json_t *side = json_object_get(record, record_sides[i]);
        if (side) put_text(side, "place", place_id(record, side).text);
        else if (i == 0) put_text(record, "place", place_id(record, NULL).text);
    }
}

json_t *describe_finding(const struct finding *finding) {
    json_t *record = record_of_type("finding");
    put_text(record, "kind", kind_name(finding->kind));
    put_text(record, "severity", kind_is_error(finding->kind) ? "error" : "warning");
    put_text(record, "kernel", finding->kernel);
    if (finding->symbol && strcmp(finding->symbol, finding->kernel) != 0) put_text(record, "symbol", finding->symbol);
    put_number(record, "count", finding->count > INT64_MAX ? INT64_MAX : finding->count ? (int64_t)finding->count : 1);
    if (finding->is_counted) put_number(record, "count", 0);
    if (finding->count_saturated) json_object_set_new(record, "count_saturated", json_true());
    if (finding->has_subject) describe_subject(record, &finding->subject);
    describe_access(record, "access", &finding->access);
    /* In a kernel, "other" promises a second place. */
    bool unplaced = KIND_BIT(finding->kind) & KINDS_IN_KERNEL && !finding->other.place.line;
    describe_access(record, unplaced ? "other_item" : "other", &finding->other);
    describe_host_stack(record, "called_from", &finding->called_from);
    describe_host_stack(record, "created_in", &finding->created_in);
    /* Where there is no line of a kernel to point at, the host's call is the place. */
    if (!finding->access.place.line && has_field(record, "called_from"))
        describe_host_place(put_object(record, "access"), "host", &finding->called_from);
    describe_particulars(record, finding);
    describe_host_fault(record, finding);
    describe_launch(record, finding);
    describe_label(record, finding->called_from.label);
    story_describe(record, finding);
    name_places(record);
    return record;
}
