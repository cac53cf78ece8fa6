#include "layer/replay/capture.h"

#include "common/options.h"
#include "layer/launch/collect.h"
#include "layer/launch/spans.h"
#include "layer/objects/hidden.h"
#include "layer/objects/memory.h"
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

static bool is_in_allocation(const struct launch *launch, const char *bytes) {
    uintptr_t address = 0;
    memcpy(&address, bytes, sizeof address);
    for (size_t i = 0; i < launch->indirect_count; i++)
        if (address - (uintptr_t)launch->indirect[i]->address <= launch->indirect[i]->size) return true;
    return !address;
}

/* A handle means nothing in another context, nor does an address outside the allocations. */
static bool is_unknown_handle(const struct launch *launch, const struct arg *arg,
                              const struct twin_parameter *parameter) {
    if (!parameter || arg->kind != ARG_VALUE || arg->memory || is_sampler(parameter)) return false;
    if (parameter->space != SPACE_NONE) return !is_all_zero(arg);
    for (size_t at = 0; parameter->layout && parameter->layout[at] && at + sizeof(void *) <= arg->size; at++)
        if (parameter->layout[at] == 'p' && !is_in_allocation(launch, (const char *)arg->value + at)) return true;
    return false;
}

static bool follows_pointers(const struct taker *taker) {
    return taker->launch->indirect_count &&
           (!taker->capture->description || taker->capture->description->follows_pointers);
}

/* Allocations that are no arguments are copied while the host waits, as it could free them right after the call. */
static const char *indirect_obstacle(const struct launch *launch) {
    for (size_t i = 0; i < launch->indirect_count; i++)
        if (launch->indirect[i]->kind != MEMORY_SVM) return "it may use USM";
    if (!collect_may_block() || event_any_open() || order_any_stall() || options()->intrudes)
        return "it follows pointers in SVM, and the host could not wait for a copy";
    return NULL;
}

static const char *obstacle(const struct taker *taker) {
    struct launch *launch = taker->launch;
    const struct twin_description *description = taker->capture->description;
    if (description && description->has_program_variables) return "its program has variables, which cannot be copied";
    if (spans_are_stale(launch)) return "one of its arguments has been released";
    if (twin_may_stall(launch)) return "it may share memory with the host as it runs";
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        const struct arg *arg = &launch->args[i];
        if (arg->kind == ARG_POINTER && arg->pointer && (!arg->memory || arg->memory->kind != MEMORY_SVM))
            return "it uses USM, or memory of the host's own";
        if (is_unknown_handle(launch, arg, parameter(taker->capture, i)))
            return "an argument holds a handle or an address";
        if (arg->memory && arg->memory->kind == MEMORY_PIPE) return "it uses a pipe";
        if (arg->memory && arg->memory->kind == MEMORY_BUFFER && taker->spans->of_arg[i] == NO_SPAN)
            return "one of its buffers has properties, or is also an image or an SVM allocation";
    }
    return follows_pointers(taker) ? indirect_obstacle(launch) : NULL;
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

static bool read_allocation(struct chain *chain, const struct source *source, struct file *file) {
    if (source->is_borrowed && !memory_borrow(source->memory)) return false;
    cl_event event = NULL;
    bool is_read =
        !driver.clEnqueueSVMMemcpy(chain->queue->handle, source->is_borrowed, file->bytes, source->memory->address,
                                   file->size, chain->last != NULL, chain->last ? &chain->last : NULL, &event);
    if (source->is_borrowed) memory_give_back(source->memory);
    if (is_read) chain_follow(chain, event), driver.clReleaseEvent(event);
    return is_read;
}

/* The bytes go through a buffer of clsan's, as the host may have no right to read the application's. */
bool capture_read(struct capture *capture, struct chain *chain, const struct source *source, struct file *file) {
    if (!file) return false;
    capture->size += file->size;
    bytes_waiting += file->size;
    if (source->memory->kind == MEMORY_SVM) return read_allocation(chain, source, file);
    cl_mem staged = hidden_buffer(chain->queue->context, CL_MEM_READ_WRITE, file->size, NULL);
    bool is_read = staged && stage(chain, source->memory, source->offset, file->size, staged) &&
                   chain_read(chain, staged, 0, file->size, file->bytes);
    hidden_release_buffer(chain->queue->context, staged);
    return is_read;
}

/* Returns the entry, which the manifest owns, or NULL. */
static json_t *add_memory(struct taker *taker, struct source from, size_t size) {
    struct capture *capture = taker->capture;
    char name[FILE_NAME_SIZE];
    (void)snprintf(name, sizeof name, "memory-%zu.bin", json_array_size(taker->memory));
    struct source *source = &capture->sources[capture->source_count++];
    *source = from;
    bool is_read = capture_read(capture, &taker->chain, source, file_add(&capture->captured.files, name, NULL, size));
    json_t *entry =
        json_pack("{ss sI ss*}", "file", name, "size", (json_int_t)size, "access", access_name(from.memory->flags));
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

static const char *channel_layout(cl_channel_type type) {
    switch (type) {
    case CL_SNORM_INT8:
    case CL_SIGNED_INT8: return "c";
    case CL_UNORM_INT8:
    case CL_UNSIGNED_INT8: return "C";
    case CL_SNORM_INT16:
    case CL_SIGNED_INT16: return "s-";
    case CL_UNORM_INT16:
    case CL_UNSIGNED_INT16: return "S-";
    case CL_SIGNED_INT32: return "i---";
    case CL_UNSIGNED_INT32: return "I---";
    case CL_HALF_FLOAT: return "h-";
    case CL_FLOAT: return "f---";
    default: return NULL;
    }
}

/* Returns the number of its entry, or -1. */
static json_int_t add_allocation(struct taker *taker, struct memory *block, bool is_borrowed) {
    struct memory *allocation = block->whole ? block->whole : block;
    for (size_t i = 0; i < taker->capture->source_count; i++)
        if (taker->capture->sources[i].memory == allocation) return (json_int_t)i;
    json_t *entry = add_memory(taker, (struct source){allocation, 0, is_borrowed}, allocation->size);
    if (!entry) return -1;
    put_number(entry, "address", (int64_t)(uintptr_t)allocation->address);
    note_written(entry, &(struct span){allocation, .size = allocation->size});
    return (json_int_t)json_array_size(taker->memory) - 1;
}

static json_t *describe_pointer(struct taker *taker, const struct arg *arg) {
    if (!arg->pointer) return json_pack("{sI}", "size", (json_int_t)sizeof(cl_mem));
    json_int_t number = add_allocation(taker, arg->memory, false);
    const char *pointer = arg->pointer, *start = memory_whole(arg->memory)->address,
               *end = (char *)arg->memory->address + arg->memory->size;
    return number < 0 ? NULL
                      : json_pack("{sI sI sI}", "memory", number, "origin", (json_int_t)(pointer - start), "size",
                                  (json_int_t)(end - pointer));
}

static json_t *add_image(struct taker *taker, cl_uint index) {
    struct memory *image = taker->launch->args[index].memory;
    for (cl_uint i = 0; i < index; i++)
        if (taker->launch->args[i].memory == image) return json_copy(json_array_get(taker->args, i));
    cl_image_format format;
    cl_mem_object_type type = 0;
    if (driver.clGetImageInfo(image->handle, CL_IMAGE_FORMAT, sizeof format, &format, NULL) ||
        driver.clGetMemObjectInfo(image->handle, CL_MEM_TYPE, sizeof type, &type, NULL))
        return NULL;
    json_int_t number = (json_int_t)json_array_size(taker->memory);
    json_t *entry = add_memory(taker, (struct source){.memory = image},
                               image->pixel_size * image->extent[0] * image->extent[1] * image->extent[2]);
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
    if (arg->kind == ARG_POINTER) return describe_pointer(taker, arg);
    if (arg->kind == ARG_NO_VALUE) return json_pack("{sI}", "size", (json_int_t)arg->size);
    if (arg->memory && arg->memory->kind == MEMORY_IMAGE) return add_image(taker, index);
    if (arg->memory) return describe_buffer(taker->spans, taker->spans->of_arg[index], arg->memory);
    return is_sampler(parameter(taker->capture, index)) ? describe_sampler(arg) : describe_value(arg);
}

static void describe_parameter(const struct taker *taker, json_t *arg, const struct twin_parameter *parameter) {
    const json_t *memory =
        has_field(arg, "memory") ? json_array_get(taker->memory, (size_t)get_number(arg, "memory")) : NULL;
    const json_t *image = json_object_get(memory, "image");
    if (image) put_text(arg, "layout", channel_layout((cl_channel_type)get_number(image, "data_type")));
    if (!parameter) return;
    put_text(arg, "name", parameter->name);
    if (!image) put_text(arg, "layout", parameter->layout);
    if (memory) json_object_set_new(arg, "read", json_boolean(parameter->read));
}

/* A buffer's entry has the number of its span. */
static bool copy_inputs(struct taker *taker) {
    const struct launch *launch = taker->launch;
    if (!chain_join(&taker->chain, launch->wait_count, launch->wait_list)) return false;
    for (const struct span *span = taker->spans->at; span < taker->spans->at + taker->spans->count; span++) {
        json_t *entry =
            add_memory(taker, (struct source){span->holder, span_offset_in_holder(span), false}, span->size);
        if (!entry) return false;
        note_written(entry, span);
    }
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        json_t *arg = describe_argument(taker, i);
        describe_parameter(taker, arg, parameter(taker->capture, i));
        if (json_array_append_new(taker->args, arg)) return false;
    }
    for (size_t i = 0; i < launch->indirect_count && follows_pointers(taker); i++)
        if (add_allocation(taker, launch->indirect[i], true) < 0) return false;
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
    if (capture->description && capture->description->uses_atomics)
        json_object_set_new(capture->captured.manifest, "uses_atomics", json_true());
    if (capture->description && !capture->description->uses_reals)
        json_object_set_new(capture->captured.manifest, "only_integers", json_true());
    const char *why = obstacle(taker);
    if (why) return why;
    if (bytes_waiting > most_bytes_waiting) return "4 GiB of earlier launches' inputs are still waiting";
    if (wants_kernel && !(capture->kernel = hidden_kernel_like(taker->launch->kernel, taker->launch->queue->device)))
        return "the driver would not make another kernel object";
    return copy_inputs(taker) ? NULL : "its inputs could not be copied";
}

struct capture *capture_take(struct launch *launch, bool wants_kernel) {
    struct capture *capture =
        calloc(1, sizeof *capture + (launch->kernel->arg_count + launch->indirect_count) * sizeof *capture->sources);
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

void capture_note_device(json_t *manifest, const struct launch *launch) {
    char name[DEVICE_NAME_SIZE] = "", version[DEVICE_NAME_SIZE] = "";
    device_name(launch->queue->device, name);
    driver.clGetDeviceInfo(launch->queue->device, CL_DRIVER_VERSION, sizeof version, version, NULL);
    put_text(manifest, "device", name);
    put_text(manifest, "driver", version);
}

void capture_free(struct capture *capture) {
    bytes_waiting -= capture->size;
    if (capture->kernel) driver.clReleaseKernel(capture->kernel);
    free(capture->folder);
    files_free(capture->outputs);
    captured_clear(&capture->captured);
    free(capture);
}
