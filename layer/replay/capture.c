#include "layer/replay/capture.h"

#include "layer/launch/spans.h"
#include "layer/objects/hidden.h"
#include "layer/objects/written.h"
#include "layer/process/reasons.h"

#include <stdio.h>

/* An application may enqueue any number of launches before it waits. */
static const size_t most_bytes_waiting = (size_t)4 << 30;
static atomic_size_t bytes_waiting;

struct taker {
    struct capture *capture;
    struct launch *launch;
    struct spans *spans;
    struct chain chain;
    json_t *memory, *args;
};

static const struct twin_parameter *parameter(const struct capture *capture, cl_uint index) {
    return capture->description ? &capture->description->parameters[index] : NULL;
}

static bool is_sampler(const struct twin_parameter *parameter) {
    return parameter && parameter->space == SPACE_NONE && !strcmp(parameter->type, "sampler_t");
}

static bool is_all_zero(const struct arg *arg) {
    for (size_t i = 0; i < arg->size; i++)
        if (((const char *)arg->value)[i]) return false;
    return true;
}

/* A handle or an address means nothing in another context. */
static bool is_unknown_handle(const struct arg *arg, const struct twin_parameter *parameter) {
    if (!parameter || arg->kind != ARG_VALUE || arg->memory || is_sampler(parameter)) return false;
    return (parameter->space != SPACE_NONE || (parameter->layout && strchr(parameter->layout, 'p'))) &&
           !is_all_zero(arg);
}

static const char *obstacle(const struct taker *taker) {
    const struct launch *launch = taker->launch;
    const struct twin_description *description = taker->capture->description;
    if (description && description->has_program_variables) return "its program has variables, which cannot be copied";
    if (launch->indirect_count && (!description || description->follows_pointers)) return "it may use SVM or USM";
    if (spans_are_stale(launch)) return "one of its arguments has been released";
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        const struct arg *arg = &launch->args[i];
        if (arg->kind == ARG_POINTER) return "it uses SVM or USM";
        if (is_unknown_handle(arg, parameter(taker->capture, i))) return "an argument holds a handle or an address";
        if (arg->memory && arg->memory->kind == MEMORY_PIPE) return "it uses a pipe";
        if (arg->memory && arg->memory->kind == MEMORY_BUFFER && taker->spans->of_arg[i] == NO_SPAN)
            return "one of its buffers has properties, or is also an image or an SVM allocation";
    }
    return NULL;
}

static const char *access_name(cl_mem_flags flags) {
    if (flags & CL_MEM_READ_ONLY) return "read";
    return flags & CL_MEM_WRITE_ONLY ? "write" : NULL;
}

static json_t *sizes_of(const size_t sizes[3], cl_uint count) {
    json_t *array = json_pack("[III]", (json_int_t)sizes[0], (json_int_t)sizes[1], (json_int_t)sizes[2]);
    while (json_array_size(array) > count) json_array_remove(array, count);
    return array;
}

static bool stage(struct chain *chain, const struct memory *memory, size_t offset, size_t size, cl_mem target) {
    if (memory->kind == MEMORY_BUFFER) return chain_copy(chain, memory->handle, offset, target, 0, size);
    cl_event event = NULL;
    if (driver.clEnqueueCopyImageToBuffer(chain->queue->handle, memory->handle, target, (size_t[3]){0}, memory->extent,
                                          0, chain->last != NULL, chain->last ? &chain->last : NULL, &event))
        return false;
    chain_follow(chain, event);
    driver.clReleaseEvent(event);
    return true;
}

/* The bytes go through a buffer of clsan's, as the host may have no right to read the application's. */
bool capture_read(struct capture *capture, struct chain *chain, const struct source *source, struct file *file) {
    if (!file) return false;
    capture->size += file->size;
    bytes_waiting += file->size;
    cl_mem staged = hidden_buffer(chain->queue->context, CL_MEM_READ_WRITE, file->size, NULL);
    bool is_read = staged && stage(chain, source->memory, source->offset, file->size, staged) &&
                   chain_read(chain, staged, 0, file->size, file->bytes);
    hidden_release_buffer(chain->queue->context, staged);
    return is_read;
}

/* Returns the entry, which the manifest owns, or NULL. */
static json_t *add_memory(struct taker *taker, const struct memory *memory, size_t offset, size_t size) {
    struct capture *capture = taker->capture;
    char name[FILE_NAME_SIZE];
    (void)snprintf(name, sizeof name, "memory-%zu.bin", json_array_size(taker->memory));
    struct source *source = &capture->sources[capture->source_count++];
    *source = (struct source){memory, offset};
    bool is_read = capture_read(capture, &taker->chain, source, file_add(&capture->captured.files, name, NULL, size));
    json_t *entry =
        json_pack("{ss sI ss*}", "file", name, "size", (json_int_t)size, "access", access_name(memory->flags));
    return json_array_append_new(taker->memory, entry) == 0 && is_read ? entry : NULL;
}

/* Where only the device knows what has been written, all counts as written. */
static void note_written(json_t *entry, const struct span *span) {
    if (written_in_full(span->holder) || written_has_map(span->holder)) return;
    struct ranges known = {0};
    uint64_t first = span_offset_in_holder(span), end = first + span->size;
    written_ranges(span->holder, &known);
    json_object_set_new(entry, "written", json_array());
    for (const struct range *range = known.at; range < known.at + known.count; range++) {
        if (range->end <= first || range->begin >= end) continue;
        put_item(entry, "written",
                 json_pack("[II]", (json_int_t)(range->begin > first ? range->begin - first : 0),
                           (json_int_t)((range->end < end ? range->end : end) - first)));
    }
    ranges_clear(&known);
}

static json_t *add_image(struct taker *taker, cl_uint index) {
    const struct memory *image = taker->launch->args[index].memory;
    for (cl_uint i = 0; i < index; i++)
        if (taker->launch->args[i].memory == image) return json_copy(json_array_get(taker->args, i));
    cl_image_format format;
    cl_mem_object_type type = 0;
    if (driver.clGetImageInfo(image->handle, CL_IMAGE_FORMAT, sizeof format, &format, NULL) ||
        driver.clGetMemObjectInfo(image->handle, CL_MEM_TYPE, sizeof type, &type, NULL))
        return NULL;
    json_int_t number = (json_int_t)json_array_size(taker->memory);
    json_t *entry =
        add_memory(taker, image, 0, image->pixel_size * image->extent[0] * image->extent[1] * image->extent[2]);
    json_t *shape = json_pack("{si si si so}", "type", type, "order", format.image_channel_order, "data_type",
                              format.image_channel_data_type, "extent", sizes_of(image->extent, 3));
    return json_object_set_new(entry, "image", shape) ? NULL : json_pack("{sI}", "memory", number);
}

static json_t *describe_sampler(const struct arg *arg) {
    cl_sampler sampler = NULL;
    cl_uint normalized = 0, addressing = 0, filter = 0;
    memcpy(&sampler, arg->value, sizeof(cl_sampler));
    if (driver.clGetSamplerInfo(sampler, CL_SAMPLER_NORMALIZED_COORDS, sizeof normalized, &normalized, NULL) ||
        driver.clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, sizeof addressing, &addressing, NULL) ||
        driver.clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, sizeof filter, &filter, NULL))
        return NULL;
    return json_pack("{s{sb si si}}", "sampler", "normalized", normalized, "addressing", addressing, "filter", filter);
}

static json_t *describe_buffer(const struct spans *spans, int number, const struct memory *buffer) {
    const struct span *span = &spans->at[number];
    if (buffer == span->holder && buffer->size == span->size) return json_pack("{si}", "memory", number);
    return json_pack("{si sI sI ss*}", "memory", number, "origin", (json_int_t)(buffer->origin - span->begin), "size",
                     (json_int_t)buffer->size, "access", access_name(buffer->flags));
}

static json_t *describe_value(const struct arg *arg) {
    json_t *bytes = json_array();
    for (size_t i = 0; i < arg->size; i++) json_array_append_new(bytes, json_integer(((const uint8_t *)arg->value)[i]));
    if (json_array_size(bytes) == arg->size) return json_pack("{so}", "bytes", bytes);
    json_decref(bytes);
    return NULL;
}

static json_t *describe_argument(struct taker *taker, cl_uint index) {
    const struct arg *arg = &taker->launch->args[index];
    if (arg->kind == ARG_NO_VALUE) return json_pack("{sI}", "size", (json_int_t)arg->size);
    if (arg->memory && arg->memory->kind == MEMORY_IMAGE) return add_image(taker, index);
    if (arg->memory) return describe_buffer(taker->spans, taker->spans->of_arg[index], arg->memory);
    return is_sampler(parameter(taker->capture, index)) ? describe_sampler(arg) : describe_value(arg);
}

/* A buffer's entry has the number of its span. */
static bool copy_inputs(struct taker *taker) {
    const struct launch *launch = taker->launch;
    if (!chain_join(&taker->chain, launch->wait_count, launch->wait_list)) return false;
    for (const struct span *span = taker->spans->at; span < taker->spans->at + taker->spans->count; span++) {
        json_t *entry = add_memory(taker, span->holder, span_offset_in_holder(span), span->size);
        if (!entry) return false;
        note_written(entry, span);
    }
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        json_t *arg = describe_argument(taker, i);
        if (parameter(taker->capture, i)) put_text(arg, "name", parameter(taker->capture, i)->name);
        if (json_array_append_new(taker->args, arg)) return false;
    }
    return true;
}

static json_t *start_manifest(const struct taker *taker) {
    const struct launch *launch = taker->launch;
    json_t *manifest =
        json_pack("{si ss so so sO sO}", "format", CAPTURED_FORMAT, "kernel", launch->kernel->symbol, "global_size",
                  sizes_of(launch->global_size, launch->dimensions), "offset",
                  sizes_of(launch->offset, launch->dimensions), "args", taker->args, "memory", taker->memory);
    if (!launch->local_size[0] ||
        json_object_set_new(manifest, "local_size", sizes_of(launch->local_size, launch->dimensions)) == 0)
        return manifest;
    json_decref(manifest);
    return NULL;
}

static const char *fill(struct taker *taker, bool wants_kernel) {
    struct capture *capture = taker->capture;
    capture->captured.manifest = start_manifest(taker);
    if (!taker->spans || !capture->captured.manifest) return REASON_NO_MEMORY;
    const char *why = obstacle(taker);
    if (why) return why;
    if (bytes_waiting > most_bytes_waiting) return "4 GiB of earlier launches' inputs are still waiting";
    if (wants_kernel && !(capture->kernel = hidden_kernel_like(taker->launch->kernel, taker->launch->queue->device)))
        return "the driver would not make another kernel object";
    return copy_inputs(taker) ? NULL : "its inputs could not be copied";
}

struct capture *capture_take(struct launch *launch, bool wants_kernel) {
    struct capture *capture = calloc(1, sizeof *capture + launch->kernel->arg_count * sizeof *capture->sources);
    if (!capture) return NULL;
    capture->description = build_is_lifted(launch->kernel->build) ? NULL : twin_describe(launch);
    struct taker taker = {capture, launch, spans_of(launch), {launch->queue, NULL}, json_array(), json_array()};
    const char *why = fill(&taker, wants_kernel);
    capture->is_whole = !why || trouble_is(&capture->trouble, "%s", why);
    capture->ready = taker.chain.last;
    json_decref(taker.memory);
    json_decref(taker.args);
    free(taker.spans);
    return capture;
}

void capture_free(struct capture *capture) {
    bytes_waiting -= capture->size;
    if (capture->kernel) driver.clReleaseKernel(capture->kernel);
    free(capture->folder);
    files_free(capture->outputs);
    captured_clear(&capture->captured);
    free(capture);
}
