#include "layer/twin/compile.h"

#include "common/options.h"
#include "layer/objects/hidden.h"
#include "layer/twin/build_options.h"
#include "layer/twin/dump.h"

#include <stdio.h>

extern const char device_code[];

enum { MOST_DEVICES = 64, LONGEST_COMPLAINT = 200 };

static void explain(const struct rewritten *rewritten, cl_program program, cl_int status, char **failure) {
    char *log = driver_build_log(program, rewritten->target.device);
    const char *error = log ? strcasestr(log, "error") : NULL;
    size_t length = error ? strcspn(error, "\n") : 0;
    if (asprintf(failure, "the driver could not build the instrumented kernel (status %d)%s%.*s", status,
                 error ? ": " : "", length < LONGEST_COMPLAINT ? (int)length : LONGEST_COMPLAINT,
                 error ? error : "") < 0)
        *failure = NULL;
    free(log);
}

/* The options of a unit, which may be NULL, and of the link, which may be too. Warnings are off, as some drivers print
 * them. */
static char *options_for(const struct unit *unit, const char *link_options, const char *more) {
    char *all = NULL, *options = NULL;
    struct build_options parts = {0};
    if (asprintf(&all, "%s %s %s %s", unit ? unit->options : "", link_options ? link_options : "", unit ? "-w" : "",
                 more) < 0)
        return NULL;
    if (build_options_split(all, &parts)) options = strdup(parts.twin);
    build_options_free(&parts);
    free(all);
    return options;
}

static cl_program compile_unit(const struct rewritten *rewritten, size_t index, const char *definitions,
                               const char *more_options, char **failure) {
    const struct build *build = rewritten->build;
    bool is_whole = build->unit_count == 1;
    char *options = options_for(build->units[index], is_whole ? build->link_options : NULL, more_options);
    const char *texts[] = {definitions, device_code, rewritten->texts[index]};
    cl_uint count = sizeof texts / sizeof *texts;
    cl_program program = options ? hidden_program(build->context, count, texts) : NULL;
    cl_int status = !program   ? CL_OUT_OF_HOST_MEMORY
                    : is_whole ? hidden_build(program, rewritten->target.device, options)
                               : hidden_compile(program, rewritten->target.device, options);
    dump_build(rewritten, count, texts, options, program);
    free(options);
    if (status == CL_SUCCESS) return program;
    explain(rewritten, program, status, failure);
    hidden_release_program(build->context, program);
    return NULL;
}

static cl_program compile_and_link(const struct rewritten *rewritten, const char *definitions, const char *more_options,
                                   char **failure) {
    const struct build *build = rewritten->build;
    if (build->unit_count == 1) return compile_unit(rewritten, 0, definitions, more_options, failure);
    cl_program *parts = calloc(build->unit_count, sizeof(cl_program)), program = NULL;
    char *options = options_for(NULL, build->link_options, "");
    size_t count = 0;
    while (parts && options && count < build->unit_count &&
           (parts[count] = compile_unit(rewritten, count, definitions, more_options, failure)))
        count++;
    if (count == build->unit_count)
        program = hidden_link(build->context, rewritten->target.device, options, (cl_uint)count, parts);
    while (count--) hidden_release_program(build->context, parts[count]);
    free(options);
    free(parts);
    return program;
}

static struct digest key_of(const struct rewritten *rewritten, const char *definitions) {
    struct digest key = rewritten->target.identity;
    digest_add_text(&key, definitions);
    digest_add_text(&key, device_code);
    digest_add_text(&key, rewritten->build->link_options);
    for (size_t i = 0; i < rewritten->build->unit_count; i++) {
        digest_add_text(&key, rewritten->texts[i]);
        digest_add_text(&key, rewritten->build->units[i]->options);
    }
    return key;
}

static cl_program load_binary(const struct rewritten *rewritten, struct digest key, const char *more_options) {
    size_t size;
    struct context *context = rewritten->build->context;
    char *binary = cache_load("twins", key, &size),
         *options = binary ? options_for(rewritten->build->units[0], NULL, more_options) : NULL;
    cl_program program =
        options ? hidden_binary(context, rewritten->target.device, (const unsigned char *)binary, size) : NULL;
    bool is_built = program && hidden_build(program, rewritten->target.device, options) == CL_SUCCESS;
    free(options);
    free(binary);
    if (is_built) return program;
    hidden_release_program(context, program);
    return NULL;
}

/* The program has a place for each device of the context, and a binary for one. */
static void store_binary(cl_program program, struct digest key) {
    size_t sizes[MOST_DEVICES] = {0}, filled = 0, at = 0;
    if (driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &filled) != CL_SUCCESS) return;
    while (at + 1 < MOST_DEVICES && !sizes[at]) at++;
    unsigned char *binaries[MOST_DEVICES] = {0};
    binaries[at] = sizes[at] ? malloc(sizes[at]) : NULL;
    if (binaries[at] && driver.clGetProgramInfo(program, CL_PROGRAM_BINARIES, filled, binaries, NULL) == CL_SUCCESS)
        cache_store("twins", key, binaries[at], sizes[at]);
    free(binaries[at]);
}

cl_program compile_twin(const struct rewritten *rewritten, const char *definitions, const char *more_options,
                        char **failure) {
    if (rewritten->target.caches_builds || options()->dump)
        return compile_and_link(rewritten, definitions, more_options, failure);
    struct digest key = key_of(rewritten, definitions);
    digest_add_text(&key, more_options);
    cl_program program = load_binary(rewritten, key, more_options);
    if (program) return program;
    program = compile_and_link(rewritten, definitions, more_options, failure);
    if (program) store_binary(program, key);
    return program;
}
