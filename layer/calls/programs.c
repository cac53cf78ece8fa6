/* Wrappers of the calls on programs. A build is recorded before the driver starts on it, because its callback may make
 * kernels before the call returns. */
#include "layer/objects/programs.h"
#include "layer/calls/calls.h"
#include "layer/lift/modules.h"
#include "layer/objects/binaries.h"
#include "layer/objects/handles.h"
#include "layer/process/reasons.h"
#include "layer/twin/snapshot.h"

cl_program wrap_clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                          const size_t *lengths, cl_int *errcode_ret) {
    cl_program handle = driver.clCreateProgramWithSource(context, count, strings, lengths, errcode_ret);
    if (!handle) return NULL;
    struct program *program = program_new(context, REASON_NO_MEMORY);
    if (program) program_set_source(program, count, strings, lengths);
    record_publish(program, RECORD_PROGRAM, handle);
    return handle;
}

cl_program wrap_clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                          const size_t *lengths, const unsigned char **binaries, cl_int *binary_status,
                                          cl_int *errcode_ret) {
    cl_program handle = driver.clCreateProgramWithBinary(context, num_devices, device_list, lengths, binaries,
                                                         binary_status, errcode_ret);
    if (!handle) return NULL;
    struct program *program = program_new(context, REASON_NO_MEMORY);
    for (cl_uint i = 0; program && i < num_devices; i++) {
        struct build *build = binary_recall(binaries[i], lengths[i], program->context);
        program_set_build(program, 1, &device_list[i], build);
        record_release(build);
    }
    record_publish(program, RECORD_PROGRAM, handle);
    return handle;
}

static cl_program add_without_source(cl_program handle, cl_context context, const char *why) {
    if (!handle) return NULL;
    struct program *program = program_new(context, why);
    struct build *build = program ? build_without_source(program->context, why) : NULL;
    if (program) program_set_build(program, 0, NULL, build);
    record_release(build);
    record_publish(program, RECORD_PROGRAM, handle);
    return handle;
}

static cl_program add_module(cl_program handle, cl_context context, const void *il, size_t length) {
    struct program *program = add_without_source(handle, context, REASON_NO_MEMORY) ? program_find(handle) : NULL;
    if (program && modules_keep(program, il, length)) program->no_source = "the program links SPIR-V with other code";
    record_release(program);
    return handle;
}

cl_program wrap_clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret) {
    return add_module(driver.clCreateProgramWithIL(context, il, length, errcode_ret), context, il, length);
}

cl_program wrap_clCreateProgramWithILKHR(const struct extensions *next, cl_context context, const void *il,
                                         size_t length, cl_int *errcode_ret) {
    return add_module(next->clCreateProgramWithILKHR(context, il, length, errcode_ret), context, il, length);
}

cl_int wrap_clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                               const void *spec_value) {
    cl_int status = driver.clSetProgramSpecializationConstant(program, spec_id, spec_size, spec_value);
    struct program *record = status == CL_SUCCESS ? program_find(program) : NULL;
    if (record) modules_specialise(record, spec_id, spec_size, spec_value);
    record_release(record);
    return status;
}

cl_program wrap_clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                                  const cl_device_id *device_list, const char *kernel_names,
                                                  cl_int *errcode_ret) {
    return add_without_source(
        driver.clCreateProgramWithBuiltInKernels(context, num_devices, device_list, kernel_names, errcode_ret), context,
        "the kernel is built into the driver");
}

cl_int wrap_clRetainProgram(cl_program program) {
    cl_int status = driver.clRetainProgram(program);
    if (status == CL_SUCCESS) record_hold(RECORD_PROGRAM, program);
    return status;
}

cl_int wrap_clReleaseProgram(cl_program program) {
    record_let_go(RECORD_PROGRAM, program);
    return driver.clReleaseProgram(program);
}

struct attempt {
    struct program *program;
    struct builds *before;
};

/* A program that has neither source nor SPIR-V keeps the build that it was made with. */
static struct attempt begin_build(cl_program handle, const struct compilation *compilation) {
    struct attempt attempt = {.program = program_find(handle)};
    if (!attempt.program) return attempt;
    attempt.before = program_builds(attempt.program);
    bool has_text = attempt.program->text != NULL;
    if (!(has_text || modules_has(attempt.program)) || !compilation->device_count != !compilation->devices)
        return attempt;
    struct build *build =
        has_text ? build_compile(attempt.program, compilation) : modules_compile(attempt.program, compilation->options);
    if (build && has_text)
        snapshot_take(build->units[0], build->context, compilation->device_count, compilation->devices);
    program_set_build(attempt.program, compilation->device_count, compilation->devices, build);
    record_release(build);
    return attempt;
}

/* A build that fails for one device may have succeeded for another, so only a refusal undoes the record. */
static cl_int end_build(struct attempt attempt, cl_int status) {
    bool tried = status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE;
    if (attempt.program && !tried) program_restore(attempt.program, attempt.before);
    record_release(attempt.before);
    record_release(attempt.program);
    return status;
}

cl_int wrap_clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                           const char *options, void (*pfn_notify)(cl_program, void *), void *user_data) {
    if (pfn_notify) handles_pin(program);
    struct attempt attempt = begin_build(
        program, &(struct compilation){.device_count = num_devices, .devices = device_list, .options = options});
    return end_build(attempt, driver.clBuildProgram(program, num_devices, device_list, options, pfn_notify, user_data));
}

cl_int wrap_clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                             const char *options, cl_uint num_input_headers, const cl_program *input_headers,
                             const char **header_include_names, void (*pfn_notify)(cl_program, void *),
                             void *user_data) {
    if (pfn_notify) handles_pin(program);
    struct attempt attempt =
        begin_build(program, &(struct compilation){num_devices, device_list, options, num_input_headers, input_headers,
                                                   header_include_names});
    return end_build(attempt, driver.clCompileProgram(program, num_devices, device_list, options, num_input_headers,
                                                      input_headers, header_include_names, pfn_notify, user_data));
}

/* A link's callback may see the new program before the call has returned it. Whichever is first publishes it. */
struct link {
    struct record record;
    struct lock lock;
    struct program *program;
    cl_context context;
    bool published;
    atomic_bool called;
    void (*notify)(cl_program, void *);
    void *data;
};

static void destroy_link(void *record) {
    struct link *link = record;
    if (!link->published) record_release(link->program);
}

static void publish_link(struct link *link, cl_program handle) {
    lock_take(&link->lock);
    if (handle && !link->published) {
        record_publish(link->program, RECORD_PROGRAM, handle);
        handles_add(HANDLE_PROGRAM, handle, link->context, "clLinkProgram", 0);
        if (link->notify) handles_pin(handle);
    }
    link->published |= handle != NULL;
    lock_drop(&link->lock);
}

static void link_ended(cl_program handle, void *data) {
    struct link *link = data;
    publish_link(link, handle);
    link->called = true;
    link->notify(handle, link->data);
    record_release(link);
}

static void link_for(struct program *program, const cl_device_id *device, const char *options, cl_uint count,
                     const cl_program *inputs) {
    struct build *build = build_link(program->context, device ? *device : NULL, options, count, inputs);
    if (build && !build->unit_count) modules_link(build, device ? *device : NULL, options, count, inputs);
    program_set_build(program, device ? 1 : 0, device, build);
    record_release(build);
}

/* Each device gets a build of its own, since the inputs may have been compiled differently for it. */
static struct program *linked_program(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                      const char *options, cl_uint count, const cl_program *inputs) {
    struct program *program = program_new(context, REASON_NO_MEMORY);
    struct program *first = program && inputs && count ? program_find(inputs[0]) : NULL;
    if (!first) return program;
    struct builds *builds = program_builds(first);
    link_for(program, NULL, options, count, inputs);
    for (cl_uint i = 0; devices && i < device_count; i++) link_for(program, &devices[i], options, count, inputs);
    for (const struct builds *entry = builds; !devices && entry && entry->device; entry = entry->earlier)
        link_for(program, &entry->device, options, count, inputs);
    record_release(builds);
    record_release(first);
    return program;
}

cl_program wrap_clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                              const char *options, cl_uint num_input_programs, const cl_program *input_programs,
                              void (*pfn_notify)(cl_program, void *), void *user_data, cl_int *errcode_ret) {
    struct link *link = record_new(sizeof *link, destroy_link);
    if (link) {
        lock_init(&link->lock, LOCK_LINK);
        link->program = linked_program(context, num_devices, device_list, options, num_input_programs, input_programs);
        link->context = context;
        link->notify = pfn_notify;
        link->data = user_data;
    }
    bool calls_back = link && pfn_notify;
    cl_program handle = driver.clLinkProgram(context, num_devices, device_list, options, num_input_programs,
                                             input_programs, calls_back ? link_ended : pfn_notify,
                                             calls_back ? record_retain(link) : user_data, errcode_ret);
    if (link) publish_link(link, handle);
    else record_unlist(RECORD_PROGRAM, handle), handles_forget(handle);
    /* A link that could not begin has no callback still to come. */
    if (calls_back && !handle && !link->called) record_release(link);
    record_release(link);
    return handle;
}

static void remember_binaries(cl_program handle, size_t count, unsigned char *const *binaries) {
    struct program *program = program_find(handle);
    size_t *sizes = calloc(count, sizeof *sizes);
    cl_device_id *devices = calloc(count, sizeof(cl_device_id));
    bool known = program && sizes && devices &&
                 !driver.clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL) &&
                 !driver.clGetProgramInfo(handle, CL_PROGRAM_DEVICES, count * sizeof(cl_device_id), devices, NULL);
    for (size_t i = 0; known && i < count; i++) {
        struct build *build = sizes[i] && binaries[i] ? program_build_for(program, devices[i]) : NULL;
        if (build) binary_remember(binaries[i], sizes[i], build);
        record_release(build);
    }
    free(devices);
    free(sizes);
    record_release(program);
}

cl_int wrap_clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *value, size_t *size_ret) {
    cl_int status = driver.clGetProgramInfo(program, name, size, value, size_ret);
    cl_uint count = 0;
    if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value &&
        !driver.clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL) && count &&
        count <= size / sizeof(unsigned char *))
        remember_binaries(program, count, value);
    return status;
}
