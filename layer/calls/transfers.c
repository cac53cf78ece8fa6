/* Wrappers of the buffer calls. Each only describes its call to transfer.h. */
#include "layer/calls/calls.h"
#include "layer/pipeline/pipeline.h"

/* What all of them have, under the same names. */
#define COMMAND(command_type)                                                                                          \
    .call = &__func__[sizeof "wrap"], .type = (command_type), .queue_handle = queue, .wait_count = wait_count,         \
    .wait_list = wait_list, .event = event

#define TRIPLE(given)                                                                                                  \
    { part(given, 0), part(given, 1), part(given, 2) }

/* The driver will refuse a missing triple. */
static size_t part(const size_t *given, size_t index) { return given ? given[index] : 0; }

static struct side range(cl_mem buffer, size_t offset) { return (struct side){.handle = buffer, .origin = {offset}}; }

static struct side rectangle(cl_mem buffer, const void *pointer, const size_t *origin, size_t row_pitch,
                             size_t slice_pitch) {
    return (struct side){.handle = buffer,
                         .pointer = pointer,
                         .origin = TRIPLE(origin),
                         .row_pitch = row_pitch,
                         .slice_pitch = slice_pitch};
}

static struct side pixels(cl_mem image, const size_t *origin) {
    return (struct side){.handle = image, .is_image = true, .origin = TRIPLE(origin)};
}

cl_int wrap_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking_read, size_t offset,
                                size_t size, void *ptr, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_READ_BUFFER), .blocking = blocking_read,
                                .source = range(buffer, offset), .target.pointer = ptr, .region = {size, 1, 1}};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueReadBuffer(queue, buffer, blocking_read, offset, size, ptr, wait_count,
                                                     wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking_write, size_t offset,
                                 size_t size, const void *ptr, cl_uint wait_count, const cl_event *wait_list,
                                 cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_WRITE_BUFFER), .blocking = blocking_write, .source.pointer = ptr,
                                .target = range(buffer, offset), .region = {size, 1, 1}};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueWriteBuffer(queue, buffer, blocking_write, offset, size, ptr, wait_count,
                                                      wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                                size_t dst_offset, size_t size, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_COPY_BUFFER), .source = range(src_buffer, src_offset),
                                .target = range(dst_buffer, dst_offset), .region = {size, 1, 1}};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueCopyBuffer(queue, src_buffer, dst_buffer, src_offset, dst_offset, size,
                                                     wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                                size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_FILL_BUFFER), .target = range(buffer, offset),
                                .region = {size, 1, 1}};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, wait_count,
                                                     wait_list, transfer.event);
    return transfer.status;
}

void *wrap_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking_map, cl_map_flags map_flags,
                              size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list,
                              cl_event *event, cl_int *errcode_ret) {
    struct transfer transfer = {COMMAND(CL_COMMAND_MAP_BUFFER), .blocking = blocking_map,
                                .target = range(buffer, offset), .region = {size, 1, 1}, .map_flags = map_flags};
    while (transfer_step(&transfer))
        transfer.mapped = driver.clEnqueueMapBuffer(queue, buffer, blocking_map, map_flags, offset, size, wait_count,
                                                    wait_list, transfer.event, &transfer.status);
    if (errcode_ret) *errcode_ret = transfer.status;
    return transfer.mapped;
}

cl_int wrap_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking_read,
                                    const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                                    size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                    size_t host_slice_pitch, void *ptr, cl_uint wait_count, const cl_event *wait_list,
                                    cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_READ_BUFFER_RECT), .blocking = blocking_read,
                                .source = rectangle(buffer, NULL, buffer_origin, buffer_row_pitch, buffer_slice_pitch),
                                .target = rectangle(NULL, ptr, host_origin, host_row_pitch, host_slice_pitch),
                                .region = TRIPLE(region)};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueReadBufferRect(queue, buffer, blocking_read, buffer_origin, host_origin,
                                                         region, buffer_row_pitch, buffer_slice_pitch, host_row_pitch,
                                                         host_slice_pitch, ptr, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking_write,
                                     const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                                     size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                     size_t host_slice_pitch, const void *ptr, cl_uint wait_count,
                                     const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_WRITE_BUFFER_RECT), .blocking = blocking_write,
                                .source = rectangle(NULL, ptr, host_origin, host_row_pitch, host_slice_pitch),
                                .target = rectangle(buffer, NULL, buffer_origin, buffer_row_pitch, buffer_slice_pitch),
                                .region = TRIPLE(region)};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueWriteBufferRect(queue, buffer, blocking_write, buffer_origin, host_origin,
                                                          region, buffer_row_pitch, buffer_slice_pitch, host_row_pitch,
                                                          host_slice_pitch, ptr, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                                    const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                                    size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                                    size_t dst_slice_pitch, cl_uint wait_count, const cl_event *wait_list,
                                    cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_COPY_BUFFER_RECT),
                                .source = rectangle(src_buffer, NULL, src_origin, src_row_pitch, src_slice_pitch),
                                .target = rectangle(dst_buffer, NULL, dst_origin, dst_row_pitch, dst_slice_pitch),
                                .region = TRIPLE(region)};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueCopyBufferRect(queue, src_buffer, dst_buffer, src_origin, dst_origin, region,
                                                         src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch,
                                                         wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking_read, const size_t *origin,
                               const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_READ_IMAGE), .blocking = blocking_read,
                                .source = pixels(image, origin),
                                .target = rectangle(NULL, ptr, NULL, row_pitch, slice_pitch), .region = TRIPLE(region)};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueReadImage(queue, image, blocking_read, origin, region, row_pitch, slice_pitch,
                                                    ptr, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking_write, const size_t *origin,
                                const size_t *region, size_t input_row_pitch, size_t input_slice_pitch, const void *ptr,
                                cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_WRITE_IMAGE), .blocking = blocking_write,
                                .source = rectangle(NULL, ptr, NULL, input_row_pitch, input_slice_pitch),
                                .target = pixels(image, origin), .region = TRIPLE(region)};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueWriteImage(queue, image, blocking_write, origin, region, input_row_pitch,
                                                     input_slice_pitch, ptr, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueCopyImage(cl_command_queue queue, cl_mem src_image, cl_mem dst_image, const size_t *src_origin,
                               const size_t *dst_origin, const size_t *region, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_COPY_IMAGE), .source = pixels(src_image, src_origin),
                                .target = pixels(dst_image, dst_origin), .region = TRIPLE(region)};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueCopyImage(queue, src_image, dst_image, src_origin, dst_origin, region,
                                                    wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem src_image, cl_mem dst_buffer,
                                       const size_t *src_origin, const size_t *region, size_t dst_offset,
                                       cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_COPY_IMAGE_TO_BUFFER), .source = pixels(src_image, src_origin),
                                .target = range(dst_buffer, dst_offset), .region = TRIPLE(region)};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueCopyImageToBuffer(queue, src_image, dst_buffer, src_origin, region,
                                                            dst_offset, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_image, size_t src_offset,
                                       const size_t *dst_origin, const size_t *region, cl_uint wait_count,
                                       const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_COPY_BUFFER_TO_IMAGE), .source = range(src_buffer, src_offset),
                                .target = pixels(dst_image, dst_origin), .region = TRIPLE(region)};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueCopyBufferToImage(queue, src_buffer, dst_image, src_offset, dst_origin,
                                                            region, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *fill_color, const size_t *origin,
                               const size_t *region, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_FILL_IMAGE), .target = pixels(image, origin),
                                .region = TRIPLE(region)};
    while (transfer_step(&transfer))
        transfer.status =
            driver.clEnqueueFillImage(queue, image, fill_color, origin, region, wait_count, wait_list, transfer.event);
    return transfer.status;
}

void *wrap_clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking_map, cl_map_flags map_flags,
                             const size_t *origin, const size_t *region, size_t *image_row_pitch,
                             size_t *image_slice_pitch, cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                             cl_int *errcode_ret) {
    struct transfer transfer = {COMMAND(CL_COMMAND_MAP_IMAGE), .blocking = blocking_map,
                                .target = pixels(image, origin), .region = TRIPLE(region), .map_flags = map_flags};
    while (transfer_step(&transfer))
        transfer.mapped =
            driver.clEnqueueMapImage(queue, image, blocking_map, map_flags, origin, region, image_row_pitch,
                                     image_slice_pitch, wait_count, wait_list, transfer.event, &transfer.status);
    if (errcode_ret) *errcode_ret = transfer.status;
    return transfer.mapped;
}

cl_int wrap_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memobj, void *mapped_ptr, cl_uint wait_count,
                                    const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_UNMAP_MEM_OBJECT), .target.handle = memobj, .mapped = mapped_ptr};
    while (transfer_step(&transfer))
        transfer.status =
            driver.clEnqueueUnmapMemObject(queue, memobj, mapped_ptr, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint num_mem_objects, const cl_mem *mem_objects,
                                       cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
                                       cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_MIGRATE_MEM_OBJECTS), .count = num_mem_objects,
                                .handles = mem_objects};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueMigrateMemObjects(queue, num_mem_objects, mem_objects, flags, wait_count,
                                                            wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking_copy, void *dst_ptr, const void *src_ptr,
                               size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_SVM_MEMCPY), .blocking = blocking_copy, .source.pointer = src_ptr,
                                .target.pointer = dst_ptr, .region = {size, 1, 1}};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueSVMMemcpy(queue, blocking_copy, dst_ptr, src_ptr, size, wait_count, wait_list,
                                                    transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueSVMMemFill(cl_command_queue queue, void *svm_ptr, const void *pattern, size_t pattern_size,
                                size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_SVM_MEMFILL), .target.pointer = svm_ptr, .region = {size, 1, 1}};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueSVMMemFill(queue, svm_ptr, pattern, pattern_size, size, wait_count, wait_list,
                                                     transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking_map, cl_map_flags flags, void *svm_ptr,
                            size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_SVM_MAP), .blocking = blocking_map, .target.pointer = svm_ptr,
                                .region = {size, 1, 1},      .map_flags = flags,       .mapped = svm_ptr};
    while (transfer_step(&transfer))
        transfer.status =
            driver.clEnqueueSVMMap(queue, blocking_map, flags, svm_ptr, size, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueSVMUnmap(cl_command_queue queue, void *svm_ptr, cl_uint wait_count, const cl_event *wait_list,
                              cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_SVM_UNMAP), .target.pointer = svm_ptr, .mapped = svm_ptr};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueSVMUnmap(queue, svm_ptr, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint num_svm_pointers, const void **svm_pointers,
                                   const size_t *sizes, cl_mem_migration_flags flags, cl_uint wait_count,
                                   const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_SVM_MIGRATE_MEM), .count = num_svm_pointers,
                                .pointers = svm_pointers, .sizes = sizes};
    while (transfer_step(&transfer))
        transfer.status = driver.clEnqueueSVMMigrateMem(queue, num_svm_pointers, svm_pointers, sizes, flags, wait_count,
                                                        wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueMemcpyINTEL(const struct extensions *next, cl_command_queue queue, cl_bool blocking, void *dst_ptr,
                                 const void *src_ptr, size_t size, cl_uint wait_count, const cl_event *wait_list,
                                 cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_MEMCPY_INTEL), .blocking = blocking, .source.pointer = src_ptr,
                                .target.pointer = dst_ptr, .region = {size, 1, 1}};
    while (transfer_step(&transfer))
        transfer.status =
            next->clEnqueueMemcpyINTEL(queue, blocking, dst_ptr, src_ptr, size, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueMemFillINTEL(const struct extensions *next, cl_command_queue queue, void *dst_ptr,
                                  const void *pattern, size_t pattern_size, size_t size, cl_uint wait_count,
                                  const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_MEMFILL_INTEL), .target.pointer = dst_ptr, .region = {size, 1, 1}};
    while (transfer_step(&transfer))
        transfer.status = next->clEnqueueMemFillINTEL(queue, dst_ptr, pattern, pattern_size, size, wait_count,
                                                      wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueMemsetINTEL(const struct extensions *next, cl_command_queue queue, void *dst_ptr, cl_int value,
                                 size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_MEMFILL_INTEL), .target.pointer = dst_ptr, .region = {size, 1, 1}};
    while (transfer_step(&transfer))
        transfer.status =
            next->clEnqueueMemsetINTEL(queue, dst_ptr, value, size, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueMigrateMemINTEL(const struct extensions *next, cl_command_queue queue, const void *ptr,
                                     size_t size, cl_mem_migration_flags flags, cl_uint wait_count,
                                     const cl_event *wait_list, cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_MIGRATEMEM_INTEL), .count = 1, .pointers = &ptr, .sizes = &size};
    while (transfer_step(&transfer))
        transfer.status =
            next->clEnqueueMigrateMemINTEL(queue, ptr, size, flags, wait_count, wait_list, transfer.event);
    return transfer.status;
}

cl_int wrap_clEnqueueMemAdviseINTEL(const struct extensions *next, cl_command_queue queue, const void *ptr, size_t size,
                                    cl_mem_advice_intel advice, cl_uint wait_count, const cl_event *wait_list,
                                    cl_event *event) {
    struct transfer transfer = {COMMAND(CL_COMMAND_MEMADVISE_INTEL), .count = 1, .pointers = &ptr, .sizes = &size};
    while (transfer_step(&transfer))
        transfer.status =
            next->clEnqueueMemAdviseINTEL(queue, ptr, size, advice, wait_count, wait_list, transfer.event);
    return transfer.status;
}
