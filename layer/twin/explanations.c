#include "layer/twin/explanations.h"

#include "common/options.h"
#include "common/packed.h"
#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"
#include "layer/objects/memory.h"
#include "layer/twin/faults.h"
#include "layer/twin/partner.h"
#include "layer/twin/rewriter.h"
#include "layer/twin/source.h"
#include "report/record.h"

#include <sys/param.h>

/* Each round follows one more load whose address came from a load. */
enum { MOST_QUESTIONS = 64, MOST_ROUNDS = 4 };

static json_t *hexadecimal(const unsigned char *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    char *text = malloc(2 * size + 1);
    for (size_t i = 0; text && i < size; i++)
        text[2 * i] = digits[bytes[i] >> 4], text[2 * i + 1] = digits[bytes[i] & 15];
    json_t *string = text ? json_stringn_nocheck(text, 2 * size) : NULL;
    free(text);
    return string;
}

static json_t *triple(const uint64_t numbers[3]) {
    return json_pack("[III]", (json_int_t)numbers[0], (json_int_t)numbers[1], (json_int_t)numbers[2]);
}

/* Whether it still holds what the launch read, and can be read now. A driver may make the read wait for the buffer's
 * other commands, so none of those may be waiting for the host. Traps would take the driver's read of host memory for
 * the application's. */
static bool is_readable(const struct surveyed *object) {
    const struct memory *memory = object->memory;
    if (!memory || memory->released || memory->whole || memory->root->changes != object->changes) return false;
    bool is_plain = memory->kind == MEMORY_BUFFER || (memory->kind == MEMORY_SVM && !memory->fine_grained);
    return is_plain && !((memory->host_pointer || memory->address) && options()->intrudes) && collect_may_block() &&
           !event_any_open() && !order_any_stall();
}

static json_t *describe_launch(const struct outcome *outcome, const struct finding *finding) {
    const struct launch *launch = outcome->launch;
    json_t *args = json_array();
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        const struct surveyed *object = &outcome->survey->objects[i];
        const struct arg *arg = &launch->args[i];
        bool is_value = outcome->kernel->facts.objects[i].kind == OBJECT_VALUE && arg->kind == ARG_VALUE;
        json_array_append_new(args, is_value
                                        ? json_pack("{so}", "bytes", hexadecimal(arg->value, arg->size))
                                        : json_pack("{sI sI sb}", "size", (json_int_t)object->size, "start",
                                                    (json_int_t)object->start, "is_readable", is_readable(object)));
    }
    uint64_t offset[3] = {launch->offset[0], launch->offset[1], launch->offset[2]};
    return json_pack("{si so so so so}", "dimensions", (int)launch->dimensions, "offset", triple(offset), "global_size",
                     triple(finding->global_size), "local_size", triple(finding->local_size), "args", args);
}

static json_t *ask_about(size_t site, int64_t path, const struct access *access, const struct found *found,
                         uint64_t size) {
    bool is_own_object = found->entry->object < CLSAN_FIRST_INDIRECT && found->finding.cause != CAUSE_ALIASED_ARGUMENTS;
    const int64_t *pixel = found->finding.coordinate;
    bool is_image = access->space == SPACE_IMAGE;
    /* The fault of an unset value says nothing by which to know the time that it was used, so it gets only its calls.
     */
    bool is_followed = access->has_global_id && found->finding.kind != KIND_UNINITIALIZED_USE;
    return json_pack("{sI sI so* sI sI sI sI}", "site", (json_int_t)site, "path", (json_int_t)path, "id",
                     is_followed ? triple(access->global_id) : NULL, "object",
                     is_own_object ? (json_int_t)found->entry->object : -1, "offset",
                     is_image ? pixel[0] : (json_int_t)found->entry->offset, "size", (json_int_t)size, "row",
                     is_image ? pixel[1] : (json_int_t)found->entry->extra);
}

static json_t *question_for(const struct outcome *outcome, const struct found *found) {
    const struct finding *finding = &found->finding;
    const struct site_facts *partner = fault_is_race(found->entry) ? partner_of(outcome, found->entry).site : NULL;
    const char *fault = finding->kind == KIND_OUT_OF_BOUNDS || finding->kind == KIND_ARRAY_BOUNDS ? "overrun"
                        : finding->kind == KIND_UNINITIALIZED_READ                                ? "unwritten"
                        : fault_is_race(found->entry)                                             ? "race"
                                                                                                  : "other";
    json_t *other = partner ? ask_about((size_t)(partner - outcome->kernel->facts.sites), -1, &finding->other, found,
                                        finding->access.size)
                            : NULL;
    return json_pack("{ss so so*}", "fault", fault, "access",
                     ask_about(fault_site(found->entry),
                               found->entry->path < CLSAN_NO_PATH ? (int64_t)found->entry->path : -1, &finding->access,
                               found, 0),
                     "other", other);
}

/* `name` is "ARGUMENT CHUNK". */
static json_t *read_chunk(const struct outcome *outcome, const char *name) {
    char *rest = NULL;
    size_t index = strtoull(name, &rest, 10), offset = strtoull(rest, NULL, 10) * CLSAN_CHUNK_BYTES;
    const struct queue *queue = outcome->launch->queue;
    if (index >= outcome->launch->kernel->arg_count || !is_readable(&outcome->survey->objects[index])) return NULL;
    struct memory *memory = outcome->survey->objects[index].memory;
    if (offset >= memory->size) return NULL;
    size_t size = MIN(memory->size - offset, (size_t)CLSAN_CHUNK_BYTES);
    cl_command_queue own = hidden_queue(queue->context, queue->device);
    unsigned char *bytes = own ? malloc(size) : NULL;
    cl_event read = NULL;
    if (bytes && memory_borrow(memory)) {
        if (memory->handle
                ? driver.clEnqueueReadBuffer(own, memory->handle, CL_FALSE, offset, size, bytes, 0, NULL, &read)
                : driver.clEnqueueSVMMemcpy(own, CL_FALSE, bytes, (char *)memory->address + offset, size, 0, NULL,
                                            &read))
            read = NULL;
        memory_give_back(memory);
    }
    json_t *chunk = read && driver.clWaitForEvents(1, &read) == CL_SUCCESS ? hexadecimal(bytes, size) : NULL;
    if (read) driver.clReleaseEvent(read);
    free(bytes);
    return chunk;
}

static bool add_chunks(const struct outcome *outcome, json_t *request, const json_t *wants) {
    bool has_more = false;
    for (size_t i = 0; i < json_array_size(wants); i++)
        has_more |= !json_object_set_new(put_object(request, "chunks"), item_text(wants, i),
                                         read_chunk(outcome, item_text(wants, i)));
    return has_more;
}

/* What rests on a buffer's present contents counts only if it leads to the very address that the twin saw. */
static void take_answers(const json_t *reply, bool is_first, struct found *const *asked, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const json_t *answer = json_array_get(json_object_get(reply, "answers"), i);
        struct finding *finding = &asked[i]->finding;
        if (!answer || !(is_first || get_flag(answer, "is_exact"))) continue;
        finding->access.story = json_object_get(answer, "access");
        finding->other.story = json_object_get(answer, "other");
        finding->story_files = json_object_get(reply, "files");
        finding->blame = (struct blame){json_object_get(answer, "blame"), finding->story_files};
        asked[i]->origin = json_string_value(json_object_get(answer, "origin"));
    }
}

/* A run mostly has the findings of the last one, and an explanation depends on nothing but its request. */
static json_t *recall_or_ask(json_t *request, const char **why) {
    struct digest key = {0};
    if (!packed_digest(&key, request)) return rewriter_ask(json_incref(request), why);
    rewriter_identify(&key);
    json_t *answer = packed_load("explained", key);
    if (answer) return answer;
    answer = rewriter_ask(json_incref(request), why);
    if (has_field(answer, "answers")) packed_store("explained", key, answer);
    return answer;
}

json_t *explanations_add(const struct outcome *outcome, struct found *all, size_t count) {
    struct found *asked[MOST_QUESTIONS];
    size_t asked_count = 0;
    for (size_t i = 0; i < count && asked_count < MOST_QUESTIONS; i++)
        if (all[i].is_new) asked[asked_count++] = &all[i];
    if (!asked_count) return NULL;
    const struct rewritten *rewritten = outcome->kernel->rewritten;
    const char *why = NULL;
    json_auto_t *request = source_request(rewritten->build, &rewritten->target, outcome->kernel->name, &why);
    if (!has_field(request, "units")) return NULL;
    put_text(request, "command", "explain");
    json_object_set_new(request, "launch", describe_launch(outcome, &asked[0]->finding));
    for (size_t i = 0; i < asked_count; i++) put_item(request, "questions", question_for(outcome, asked[i]));
    json_t *replies = json_array();
    for (int round = 0; round < MOST_ROUNDS; round++) {
        json_t *reply = recall_or_ask(request, &why);
        if (json_array_append_new(replies, reply)) break;
        if (json_array_size(json_object_get(reply, "answers")) == asked_count)
            take_answers(reply, !round, asked, asked_count);
        if (!add_chunks(outcome, request, json_object_get(reply, "wants"))) break;
    }
    return replies;
}
