/* Builds a captured launch's program as the application did: from a binary, from one source, or by linking several. */
#include "common/wire.h"
#include "layer/process/quiet.h"
#include "layer/replay/captured/captured.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

struct builder {
    const struct captured_launch *captured;
    const struct bench *bench;
    const char *prelude, *options;
    struct trouble *trouble;
};

/* Returns the program if it was built, and else releases it. */
static cl_program if_built(const struct builder *builder, cl_program program, cl_int status) {
    if (status == CL_SUCCESS) return program;
    char *log = driver_build_log(program, builder->bench->device);
    const char *error = log ? strcasestr(log, "error") : NULL;
    trouble_is(builder->trouble, "the program does not build (status %d)%s%.*s", status, error ? ": " : "",
               error ? (int)strcspn(error, "\n") : 0, error ? error : "");
    free(log);
    if (program) driver.clReleaseProgram(program);
    return NULL;
}

static cl_program create(const struct builder *builder, const json_t *unit, cl_int *status) {
    const struct bench *bench = builder->bench;
    const struct file *file = file_of(builder->captured->files, unit);
    const unsigned char *bytes = file->bytes;
    if (get_flag(unit, "binary"))
        return driver.clCreateProgramWithBinary(bench->context, 1, &bench->device, &file->size, &bytes, NULL, status);
    const char *texts[] = {builder->prelude, (const char *)bytes};
    if (!*builder->prelude) return driver.clCreateProgramWithSource(bench->context, 1, &texts[1], NULL, status);
    if (!strncmp(texts[1], byte_order_mark, strlen(byte_order_mark))) texts[1] += strlen(byte_order_mark);
    return driver.clCreateProgramWithSource(bench->context, 2, texts, NULL, status);
}

static cl_program compile(const struct builder *builder, const json_t *unit, bool is_whole) {
    const cl_device_id *device = &builder->bench->device;
    char *own = has_field(unit, "options") ? wire_to_text(json_object_get(unit, "options")) : strdup(""), *all = NULL;
    if (!own || asprintf(&all, "%s %s", own, builder->options) < 0) all = NULL;
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    cl_program program = all ? create(builder, unit, &status) : NULL;
    if (program && is_whole) status = driver.clBuildProgram(program, 1, device, all, NULL, NULL);
    else if (program) status = driver.clCompileProgram(program, 1, device, all, 0, NULL, NULL, NULL, NULL);
    free(own);
    free(all);
    return if_built(builder, program, status);
}

static cl_program compile_and_link(const struct builder *builder, const json_t *units) {
    const struct bench *bench = builder->bench;
    cl_uint count = 0;
    cl_program *parts = calloc(json_array_size(units), sizeof(cl_program)), program = NULL;
    if (!parts) return if_built(builder, NULL, CL_OUT_OF_HOST_MEMORY);
    while (count < json_array_size(units) && (parts[count] = compile(builder, json_array_get(units, count), false)))
        count++;
    if (count == json_array_size(units)) {
        cl_int status = CL_SUCCESS;
        const char *options = get_text(builder->captured->manifest, "link_options");
        program = driver.clLinkProgram(bench->context, 1, &bench->device, options, count, parts, NULL, NULL, &status);
        program = if_built(builder, program, status);
    }
    while (count--) driver.clReleaseProgram(parts[count]);
    free(parts);
    return program;
}

cl_kernel captured_build(const struct captured_launch *captured, const struct bench *bench, const char *prelude,
                         const char *options, struct trouble *trouble) {
    const struct builder builder = {captured, bench, prelude, options, trouble};
    const json_t *units = json_object_get(captured->manifest, "units");
    cl_program program = NULL;
    quiet_begin();
    if (!json_array_size(units)) trouble_is(trouble, "the launch has no program");
    else if (has_field(captured->manifest, "link_options")) program = compile_and_link(&builder, units);
    else program = compile(&builder, json_array_get(units, 0), true);
    quiet_end();
    if (!program) return NULL;
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = driver.clCreateKernel(program, get_text(captured->manifest, "kernel"), &status);
    if (!kernel) trouble_is(trouble, "the program has no such kernel (status %d)", status);
    driver.clReleaseProgram(program);
    return kernel;
}
