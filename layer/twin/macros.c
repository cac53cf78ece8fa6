#include "layer/twin/macros.h"

#include "common/wire.h"
#include "layer/collect.h"
#include "layer/hidden.h"

#include <stdio.h>

extern const char probe_code[];

enum { PROBE_ROOM = 1 << 16 };

/* What sources often test, so that most need no probe of their own. */
static const char usual_names[] =
    "__OPENCL_VERSION__ __OPENCL_C_VERSION__ CL_VERSION_1_0 CL_VERSION_1_1 CL_VERSION_1_2 CL_VERSION_2_0 "
    "CL_VERSION_3_0 "
    "__ENDIAN_LITTLE__ __IMAGE_SUPPORT__ __FAST_RELAXED_MATH__ __EMBEDDED_PROFILE__ __clang__ __clang_major__ "
    "__cplusplus "
    "__GNUC__ __SPIR__ __SPIR64__ __NV_CL_C_VERSION __CUDACC__ __AMD__ __x86_64__ FP_FAST_FMA FP_FAST_FMAF NULL "
    "cl_khr_fp16 cl_khr_fp64 cl_amd_fp64 cl_khr_subgroups cl_intel_subgroups cl_khr_int64_base_atomics "
    "cl_khr_int64_extended_atomics cl_khr_byte_addressable_store cl_khr_3d_image_writes __opencl_c_fp64 "
    "__opencl_c_images "
    "__opencl_c_subgroups __opencl_c_generic_address_space __opencl_c_program_scope_global_variables";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static json_t *remembered; /* by key, for when the cache cannot be written */

static char *probe_text(json_t *names) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    (void)fputs("#define PROBE_QUOTE(...) #__VA_ARGS__\n#define PROBE_VALUE(name) PROBE_QUOTE(name)\n__constant char "
                "probe_lines[] =\n",
                out);
    const char *name;
    json_t *unused;
    json_object_foreach (names, name, unused)
        (void)fprintf(out, "#ifdef %1$s\n#define PROBE_ANY\n\"%1$s=\" PROBE_VALUE(%1$s) \"\\n\"\n#endif\n", name);
    (void)fputs("\"\";\n", out);
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}

static bool run_probe(struct context *context, const struct target *target, cl_kernel kernel, char *lines) {
    cl_command_queue queue = collect_may_block() ? hidden_queue(context, target->device) : NULL;
    cl_mem out = queue ? hidden_buffer(context, CL_MEM_WRITE_ONLY, PROBE_ROOM, NULL) : NULL;
    cl_uint room = PROBE_ROOM;
    size_t one = 1;
    bool ran = out && !driver.clSetKernelArg(kernel, 0, sizeof(cl_mem), &out) &&
               !driver.clSetKernelArg(kernel, 1, sizeof room, &room) &&
               !driver.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) &&
               !driver.clEnqueueReadBuffer(queue, out, CL_TRUE, 0, PROBE_ROOM, lines, 0, NULL, NULL);
    hidden_release_buffer(context, out);
    return ran && memchr(lines, 0, PROBE_ROOM);
}

/* Gives each of `names`, which start as null, the value that the driver has for it. */
static bool probe(struct context *context, const struct target *target, const char *options, json_t *names) {
    char *text = probe_text(names), *lines = calloc(PROBE_ROOM, 1);
    cl_program program = text && lines ? hidden_program(context, 2, (const char *[]){text, probe_code}) : NULL;
    cl_int status =
        program ? driver.clBuildProgram(program, 1, &target->device, options, NULL, NULL) : CL_OUT_OF_HOST_MEMORY;
    cl_kernel kernel = status == CL_SUCCESS ? driver.clCreateKernel(program, "probe", &status) : NULL;
    bool is_known = kernel ? run_probe(context, target, kernel, lines) : status == CL_INVALID_KERNEL_NAME;
    for (char *rest = lines, *line; is_known && (line = strsep(&rest, "\n")) && *line;) {
        const char *name = strsep(&line, "=");
        is_known = line && json_object_set_new(names, name, wire_from_text(line)) == 0;
    }
    if (kernel) driver.clReleaseKernel(kernel);
    hidden_release_program(context, program);
    free(lines);
    free(text);
    return is_known;
}

static json_t *missing_names(const json_t *known, json_t *wanted) {
    json_t *missing = json_object();
    bool failed = !missing;
    for (const char *name = usual_names; *name;) {
        size_t length = strcspn(name, " ");
        if (!json_object_getn(known, name, length))
            failed |= json_object_setn_new(missing, name, length, json_null()) != 0;
        name += length + (name[length] != 0);
    }
    const char *name;
    json_t *unused;
    json_object_foreach (wanted, name, unused)
        if (!json_object_get(known, name)) failed |= json_object_set_new(missing, name, json_null()) != 0;
    if (!failed) return missing;
    json_decref(missing);
    return NULL;
}

static json_t *recall(struct digest key) {
    pthread_mutex_lock(&lock);
    json_t *known = json_deep_copy(json_object_getn(remembered, (const char *)&key, sizeof key));
    pthread_mutex_unlock(&lock);
    size_t size;
    char *stored = known ? NULL : cache_load("macros", key, &size);
    if (stored) known = json_loads(stored, 0, NULL);
    free(stored);
    return known ? known : json_object();
}

static void remember(struct digest key, const json_t *known) {
    char *stored = json_dumps(known, JSON_COMPACT);
    if (stored) cache_store("macros", key, stored, strlen(stored));
    free(stored);
    pthread_mutex_lock(&lock);
    if (!remembered) remembered = json_object();
    json_object_setn_new_nocheck(remembered, (const char *)&key, sizeof key, json_deep_copy(known));
    pthread_mutex_unlock(&lock);
}

json_t *macros_of(struct context *context, const struct target *target, const char *options, json_t *wanted) {
    struct digest key = target->identity;
    digest_add_text(&key, options);
    json_t *known = recall(key), *missing = known ? missing_names(known, wanted) : NULL;
    bool is_whole = missing && !json_object_size(missing);
    if (missing && !is_whole && probe(context, target, options, missing) && json_object_update(known, missing) == 0) {
        remember(key, known);
        is_whole = true;
    }
    json_decref(missing);
    if (is_whole) return known;
    json_decref(known);
    return NULL;
}
