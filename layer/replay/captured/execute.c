/* Makes a captured launch's memory objects and arguments, launches its kernel, and reads the results. The manifest may
 * come from a file, so its sizes are checked here wherever the driver could not check them. */
#include "layer/replay/captured/addresses.h"
#include "layer/replay/captured/captured.h"

#include <stdlib.h>
#include <string.h>

struct staging {
    const struct captured_launch *captured;
    const struct bench *bench;
    const json_t *memory, *args;
    cl_mem *objects;      /* for each entry of `memory` */
    cl_mem *sub_buffers;  /* for each argument, or NULL */
    cl_sampler *samplers; /* likewise */
    void **allocations;   /* for each entry of `memory` that has an address */
    struct moves *moves;  /* from those addresses to the allocations */
};

static const size_t corner[3];

static bool take_sizes(const json_t *entry, const char *key, size_t sizes[3]) {
    const json_t *array = json_object_get(entry, key);
    for (size_t i = 0; i < 3; i++) sizes[i] = (size_t)item_number(array, i);
    return array != NULL;
}

static cl_mem_flags flags_of(const json_t *entry) {
    if (text_is(entry, "access", "read")) return CL_MEM_READ_ONLY;
    return text_is(entry, "access", "write") ? CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE;
}

static cl_int make_image(const struct staging *staging, const json_t *entry, const struct file *file, cl_mem *made) {
    const json_t *image = json_object_get(entry, "image");
    size_t extent[3], pixel_size = 0, size = 0;
    take_sizes(image, "extent", extent);
    cl_image_format format = {(cl_uint)get_number(image, "order"), (cl_uint)get_number(image, "data_type")};
    cl_image_desc shape = {.image_type = (cl_uint)get_number(image, "type"), .image_width = extent[0]};
    *(shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? &shape.image_array_size : &shape.image_height) = extent[1];
    *(shape.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? &shape.image_array_size : &shape.image_depth) = extent[2];
    cl_int status = CL_SUCCESS;
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = driver.clCreateBuffer(staging->bench->context, CL_MEM_READ_WRITE, file->size, NULL, &status);
    if (!status) *made = driver.clCreateImage(staging->bench->context, flags_of(entry), &format, &shape, NULL, &status);
    if (shape.buffer) driver.clReleaseMemObject(shape.buffer);
    if (!status) status = driver.clGetImageInfo(*made, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_size, &pixel_size, NULL);
    if (status) return status;
    if (__builtin_mul_overflow(extent[0] * extent[1], extent[2] * pixel_size, &size) || size != file->size)
        return CL_INVALID_IMAGE_SIZE;
    return driver.clEnqueueWriteImage(staging->bench->queue, *made, CL_TRUE, corner, extent, 0, 0, file->bytes, 0, NULL,
                                      NULL);
}

static cl_int write_part(const struct staging *staging, size_t index, const unsigned char *bytes, size_t begin,
                         size_t end) {
    cl_command_queue queue = staging->bench->queue;
    if (staging->allocations[index])
        return driver.clEnqueueSVMMemcpy(queue, CL_TRUE, (char *)staging->allocations[index] + begin, bytes + begin,
                                         end - begin, 0, NULL, NULL);
    return driver.clEnqueueWriteBuffer(queue, staging->objects[index], CL_TRUE, begin, end - begin, bytes + begin, 0,
                                       NULL, NULL);
}

static cl_int make_buffer(const struct staging *staging, size_t index, const struct file *file, const json_t *written) {
    cl_int status = CL_SUCCESS;
    unsigned char *bytes = malloc(file->size + 1);
    if (!bytes) return CL_OUT_OF_HOST_MEMORY;
    moves_apply(staging->moves, memcpy(bytes, file->bytes, file->size), file->size);
    if (!staging->allocations[index])
        staging->objects[index] = driver.clCreateBuffer(staging->bench->context,
                                                        flags_of(json_array_get(staging->memory, index)) |
                                                            (written ? 0 : CL_MEM_COPY_HOST_PTR),
                                                        file->size, written ? NULL : bytes, &status);
    else if (!written) status = write_part(staging, index, bytes, 0, file->size);
    for (size_t i = 0; !status && i < json_array_size(written); i++) {
        size_t begin = (size_t)item_number(json_array_get(written, i), 0);
        size_t end = (size_t)item_number(json_array_get(written, i), 1);
        status = begin > end || end > file->size ? CL_INVALID_VALUE : write_part(staging, index, bytes, begin, end);
    }
    free(bytes);
    return status;
}

static cl_int make_object(const struct staging *staging, size_t index, enum contents contents) {
    const json_t *entry = json_array_get(staging->memory, index);
    const struct file *file = file_of(staging->captured->files, entry);
    if (has_field(entry, "image")) return make_image(staging, entry, file, &staging->objects[index]);
    return make_buffer(staging, index, file, contents == CONTENTS_AS_SEEN ? json_object_get(entry, "written") : NULL);
}

/* All come first, since each may hold pointers to the others. */
static bool allocate(const struct staging *staging, cl_kernel kernel, struct trouble *trouble) {
    cl_device_svm_capabilities has = 0;
    size_t count = 0;
    void **listed = staging->allocations + staging->moves->count;
    driver.clGetDeviceInfo(staging->bench->device, CL_DEVICE_SVM_CAPABILITIES, sizeof has, &has, NULL);
    for (size_t i = 0; i < staging->moves->count; i++) {
        const json_t *entry = json_array_get(staging->memory, i);
        if (!has_field(entry, "address")) continue;
        if (!has) return trouble_is(trouble, "the device has no shared virtual memory");
        listed[count++] = staging->allocations[i] = driver.clSVMAlloc(
            staging->bench->context, flags_of(entry), file_of(staging->captured->files, entry)->size, 0);
        if (!staging->allocations[i]) return trouble_is(trouble, "memory object %zu could not be allocated", i);
        staging->moves->at[i].to = (uintptr_t)staging->allocations[i];
    }
    cl_int status =
        count ? driver.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, count * sizeof *listed, listed)
              : CL_SUCCESS;
    return !status || trouble_is(trouble, "the kernel could not be given its allocations (status %d)", status);
}

static cl_int set_memory(const struct staging *staging, cl_kernel kernel, cl_uint index, const json_t *arg) {
    size_t number = (size_t)get_number(arg, "memory");
    if (number >= json_array_size(staging->memory)) return CL_INVALID_MEM_OBJECT;
    if (staging->allocations[number])
        return driver.clSetKernelArgSVMPointer(kernel, index,
                                               (char *)staging->allocations[number] + get_number(arg, "origin"));
    cl_mem object = staging->objects[number];
    cl_int status = CL_SUCCESS;
    if (has_field(arg, "origin")) {
        cl_buffer_region region = {(size_t)get_number(arg, "origin"), (size_t)get_number(arg, "size")};
        object = driver.clCreateSubBuffer(object, flags_of(arg), CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        staging->sub_buffers[index] = object;
    }
    return status ? status : driver.clSetKernelArg(kernel, index, sizeof(cl_mem), &object);
}

static cl_int set_sampler(const struct staging *staging, cl_kernel kernel, cl_uint index, const json_t *sampler) {
    cl_int status = CL_SUCCESS;
    staging->samplers[index] = driver.clCreateSampler(staging->bench->context, get_flag(sampler, "normalized"),
                                                      (cl_uint)get_number(sampler, "addressing"),
                                                      (cl_uint)get_number(sampler, "filter"), &status);
    return status ? status : driver.clSetKernelArg(kernel, index, sizeof(cl_sampler), &staging->samplers[index]);
}

static cl_int set_argument(const struct staging *staging, cl_kernel kernel, cl_uint index) {
    const json_t *arg = json_array_get(staging->args, index), *bytes = json_object_get(arg, "bytes");
    if (has_field(arg, "memory")) return set_memory(staging, kernel, index, arg);
    if (has_field(arg, "sampler")) return set_sampler(staging, kernel, index, json_object_get(arg, "sampler"));
    if (!bytes) return driver.clSetKernelArg(kernel, index, (size_t)get_number(arg, "size"), NULL);
    unsigned char *value = malloc(json_array_size(bytes) + 1);
    if (!value) return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < json_array_size(bytes); i++) value[i] = (unsigned char)item_number(bytes, i);
    moves_apply(staging->moves, value, json_array_size(bytes));
    cl_int status = driver.clSetKernelArg(kernel, index, json_array_size(bytes), value);
    free(value);
    return status;
}

static cl_int launch(const struct staging *staging, cl_kernel kernel) {
    const json_t *manifest = staging->captured->manifest;
    size_t offset[3], global_size[3], local_size[3],
        dimensions = json_array_size(json_object_get(manifest, "global_size"));
    if (dimensions > 3) return CL_INVALID_WORK_DIMENSION;
    take_sizes(manifest, "offset", offset);
    take_sizes(manifest, "global_size", global_size);
    bool has_local_size = take_sizes(manifest, "local_size", local_size);
    cl_int status = driver.clEnqueueNDRangeKernel(staging->bench->queue, kernel, (cl_uint)dimensions, offset,
                                                  global_size, has_local_size ? local_size : NULL, 0, NULL, NULL);
    return status ? status : driver.clFinish(staging->bench->queue);
}

static cl_int read_object(const struct staging *staging, size_t index, struct file **results) {
    const json_t *entry = json_array_get(staging->memory, index);
    const struct file *input = file_of(staging->captured->files, entry);
    struct file *result = file_add(results, input->name, NULL, input->size);
    size_t extent[3];
    if (!result) return CL_OUT_OF_HOST_MEMORY;
    if (staging->allocations[index])
        return driver.clEnqueueSVMMemcpy(staging->bench->queue, CL_TRUE, result->bytes, staging->allocations[index],
                                         result->size, 0, NULL, NULL);
    if (take_sizes(json_object_get(entry, "image"), "extent", extent))
        return driver.clEnqueueReadImage(staging->bench->queue, staging->objects[index], CL_TRUE, corner, extent, 0, 0,
                                         result->bytes, 0, NULL, NULL);
    return driver.clEnqueueReadBuffer(staging->bench->queue, staging->objects[index], CL_TRUE, 0, result->size,
                                      result->bytes, 0, NULL, NULL);
}

static bool perform(const struct staging *staging, cl_kernel kernel, enum contents contents, struct file **results,
                    struct trouble *trouble) {
    cl_int status = CL_SUCCESS;
    if (!allocate(staging, kernel, trouble)) return false;
    for (size_t i = 0; i < json_array_size(staging->memory); i++)
        if ((status = make_object(staging, i, contents)))
            return trouble_is(trouble, "memory object %zu could not be made (status %d)", i, status);
    for (cl_uint i = 0; i < json_array_size(staging->args); i++)
        if ((status = set_argument(staging, kernel, i)))
            return trouble_is(trouble, "argument %u could not be set (status %d)", i, status);
    if ((status = launch(staging, kernel))) return trouble_is(trouble, "the launch failed (status %d)", status);
    for (size_t i = 0; i < json_array_size(staging->memory); i++)
        if ((status = read_object(staging, i, results)))
            return trouble_is(trouble, "memory object %zu could not be read (status %d)", i, status);
    moves_reverse(staging->moves);
    for (struct file *result = *results; result; result = result->next)
        moves_apply(staging->moves, result->bytes, result->size);
    return true;
}

bool captured_execute(const struct captured_launch *captured, const struct bench *bench, cl_kernel kernel,
                      enum contents contents, struct file **results, struct trouble *trouble) {
    struct staging staging = {.captured = captured,
                              .bench = bench,
                              .memory = json_object_get(captured->manifest, "memory"),
                              .args = json_object_get(captured->manifest, "args")};
    size_t objects = json_array_size(staging.memory), args = json_array_size(staging.args);
    staging.objects = calloc(objects + args + 1, sizeof(cl_mem));
    staging.samplers = calloc(args + 1, sizeof(cl_sampler));
    staging.allocations = calloc(2 * objects + 1, sizeof(void *));
    staging.moves = moves_of(staging.memory);
    bool has_run = false;
    if (staging.objects && staging.samplers && staging.allocations && staging.moves) {
        staging.sub_buffers = staging.objects + objects;
        has_run = perform(&staging, kernel, contents, results, trouble);
        for (size_t i = objects + args; i--;)
            if (staging.objects[i]) driver.clReleaseMemObject(staging.objects[i]);
        for (size_t i = 0; i < args; i++)
            if (staging.samplers[i]) driver.clReleaseSampler(staging.samplers[i]);
        for (size_t i = 0; i < objects; i++)
            if (staging.allocations[i]) driver.clSVMFree(bench->context, staging.allocations[i]);
    } else trouble_is(trouble, "memory ran out");
    free(staging.allocations);
    free(staging.moves);
    free(staging.objects);
    free(staging.samplers);
    return has_run;
}
