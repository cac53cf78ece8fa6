#include "layer/twin/macros.h"

#include "common/wire.h"
#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"

#include <stdio.h>

extern const char probe_code[];

enum { PROBE_ROOM = 1 << 18 };

/* What sources often test, so that most need no probe of their own; and the language's own constants, which a source
 * may paste or quote without testing them. */
static const char usual_names[] =
    "__OPENCL_VERSION__ __OPENCL_C_VERSION__ CL_VERSION_1_0 CL_VERSION_1_1 CL_VERSION_1_2 CL_VERSION_2_0 "
    "CL_VERSION_3_0 "
    "__ENDIAN_LITTLE__ __IMAGE_SUPPORT__ __FAST_RELAXED_MATH__ __EMBEDDED_PROFILE__ __clang__ __clang_major__ "
    "__cplusplus "
    "__GNUC__ __SPIR__ __SPIR64__ __NV_CL_C_VERSION __CUDACC__ __AMD__ __x86_64__ FP_FAST_FMA FP_FAST_FMAF NULL "
    "cl_khr_fp16 cl_khr_fp64 cl_amd_fp64 cl_khr_subgroups cl_intel_subgroups cl_khr_int64_base_atomics "
    "cl_khr_int64_extended_atomics cl_khr_byte_addressable_store cl_khr_3d_image_writes __opencl_c_fp64 "
    "__opencl_c_images "
    "__opencl_c_subgroups __opencl_c_generic_address_space __opencl_c_program_scope_global_variables "
    "__OPENCL_CPP_VERSION__ __NVPTX__ CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN "
    "USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX FLT_DIG FLT_MANT_DIG FLT_MAX_EXP FLT_MIN_EXP "
    "FLT_RADIX FLT_MAX FLT_MIN FLT_EPSILON DBL_DIG DBL_MANT_DIG DBL_MAX_EXP DBL_MIN_EXP DBL_MAX DBL_MIN DBL_EPSILON "
    "M_PI M_PI_F M_E M_E_F";

static struct lock lock = LOCK(LOCK_MACROS);
static json_t *remembered; /* by key, for when the cache cannot be written */

static bool is_about_files(const char *question) {
    return !strncmp(question, "__has_include", strlen("__has_include")) ||
           !strncmp(question, "__has_embed", strlen("__has_embed"));
}

/* The brackets keep a value with commas in one argument: NVIDIA has no variadic macros in OpenCL C 1.1. It is
 * quoted twice, so that a stray backslash is not taken for an escape. */
static void put_question(FILE *out, const char *question) {
    int name = (int)strcspn(question, "(");
    bool is_defined = !strncmp(question, "defined(", strlen("defined("));
    if (!is_defined) (void)fprintf(out, "#ifdef %.*s\n", name, question);
    if (is_defined || is_about_files(question))
        (void)fprintf(out, "#if %s\nCLSAN_ANSWER((1))\n#else\nCLSAN_ANSWER((0))\n#endif\n", question);
    else (void)fprintf(out, "CLSAN_ANSWER((%s))\n", question);
    (void)fputs(is_defined ? "#define CLSAN_ANY\n\"\\n\"\n" : "#define CLSAN_ANY\n#endif\n\"\\n\"\n", out);
}

/* Each question has a line, which is empty or has the answer in brackets, as a string literal. */
static char *probe_text(json_t *questions) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    (void)fputs("#define CLSAN_QUOTE(clsan_text) #clsan_text\n#define CLSAN_VALUE(clsan_text) CLSAN_QUOTE(clsan_text)\n"
                "#define CLSAN_ANSWER(clsan_text) CLSAN_VALUE(CLSAN_VALUE(clsan_text))\n"
                "__constant char clsan_lines[] =\n",
                out);
    const char *question;
    json_t *unused;
    json_object_foreach (questions, question, unused) put_question(out, question);
    (void)fputs("\"\";\n", out);
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}

static char *unquoted(char *line) {
    char *out = line;
    const char *end = line + strlen(line) - strlen(")\"");
    for (const char *at = line + strlen("\"("); at < end; at++) *out++ = *(at += *at == '\\' && strchr("\\\"", at[1]));
    *out = 0;
    return line;
}

static bool read_answers(char *lines, json_t *questions) {
    const char *layout = strsep(&lines, "\n"), *question;
    json_t *unused;
    json_object_foreach (questions, question, unused) {
        char *line = strsep(&lines, "\n");
        if (!lines) return false;
        if (*line && json_object_set_new(questions, question, wire_from_text(unquoted(line))) != 0) return false;
    }
    return strlen(layout) == LAYOUT_FACTS && json_object_set_new(questions, MACROS_LAYOUT, json_string(layout)) == 0;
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

/* Gives each of `questions`, which start as null, the driver's answer. */
static bool probe(struct context *context, const struct target *target, const char *options, json_t *questions) {
    char *text = probe_text(questions), *lines = calloc(PROBE_ROOM, 1), *quiet = NULL;
    if (asprintf(&quiet, "-w %s", options) < 0) quiet = NULL;
    cl_program program = text && lines && quiet ? hidden_program(context, 2, (const char *[]){text, probe_code}) : NULL;
    cl_int status = program ? hidden_build(program, target->device, quiet) : CL_OUT_OF_HOST_MEMORY;
    cl_kernel kernel = status == CL_SUCCESS ? driver.clCreateKernel(program, "probe", &status) : NULL;
    bool is_known = kernel ? run_probe(context, target, kernel, lines) && read_answers(lines, questions)
                           : status == CL_INVALID_KERNEL_NAME;
    if (kernel) driver.clReleaseKernel(kernel);
    hidden_release_program(context, program);
    free(quiet);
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
        if (!json_object_get(known, name) && !is_about_files(name))
            failed |= json_object_set_new(missing, name, json_null()) != 0;
    if (!failed) return missing;
    json_decref(missing);
    return NULL;
}

static json_t *recall(struct digest key) {
    lock_take(&lock);
    json_t *known = json_deep_copy(json_object_getn(remembered, (const char *)&key, sizeof key));
    lock_drop(&lock);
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
    lock_take(&lock);
    if (!remembered) remembered = json_object();
    json_object_setn_new_nocheck(remembered, (const char *)&key, sizeof key, json_deep_copy(known));
    lock_drop(&lock);
}

json_t *macros_of(struct context *context, const struct target *target, const char *options, json_t *wanted) {
    struct digest key = target->identity;
    digest_add_text(&key, options);
    digest_add_text(&key, probe_code);
    json_t *known = recall(key), *missing = known ? missing_names(known, wanted) : NULL;
    bool is_whole = missing && !json_object_size(missing);
    if (missing && !is_whole && collect_may_block() && probe(context, target, options, missing) &&
        json_object_update(known, missing) == 0) {
        remember(key, known);
        is_whole = true;
    }
    json_decref(missing);
    if (is_whole) return known;
    json_decref(known);
    return NULL;
}

bool macros_ask_of_files(struct context *context, const struct target *target, const char *options, json_t *wanted,
                         json_t *macros) {
    json_auto_t *questions = json_object();
    const char *question;
    json_t *unused;
    json_object_foreach (wanted, question, unused)
        if (is_about_files(question) && json_object_set_new(questions, question, json_null()) != 0) return false;
    return !json_object_size(questions) ||
           (probe(context, target, options, questions) && json_object_update(macros, questions) == 0);
}
