#include "layer/lift/modules.h"

#include "layer/process/reasons.h"

#include <stdio.h>

/* A program's. The constants change under the program's lock, and are NULL once one of them is lost. */
static void free_kept(void *data, void *program) {
    struct linked_module *kept = data;
    (void)program;
    record_release(kept->module);
    json_decref(kept->constants);
}

static void free_modules(void *data, void *build) {
    struct modules *modules = data;
    for (size_t i = 0; i < modules->count; i++) free_kept(&modules->at[i], build);
    free(modules->at);
    free(modules->options);
}

static const struct attachment_key program_key = {.size = sizeof(struct linked_module), .destroy = free_kept};
static const struct attachment_key build_key = {.size = sizeof(struct modules), .destroy = free_modules};

static void own_nothing(void *record) { (void)record; }

bool modules_keep(struct program *program, const void *bytes, size_t size) {
    struct linked_module *kept = record_attach(program, &program_key);
    struct module *module = kept ? record_new(sizeof *module + size, own_nothing) : NULL;
    if (!module) return false;
    module->size = size;
    memcpy(module->bytes, bytes, size);
    digest_add(&module->digest, bytes, size);
    *kept = (struct linked_module){module, json_object()};
    return true;
}

bool modules_has(const struct program *program) {
    const struct linked_module *kept = record_attached(program, &program_key);
    return kept && kept->module;
}

void modules_specialise(struct program *program, cl_uint id, size_t size, const void *value) {
    struct linked_module *kept = record_attached(program, &program_key);
    json_int_t bits = 0;
    char key[sizeof "4294967295"];
    if (!kept) return;
    memcpy(&bits, value, size < sizeof bits ? size : sizeof bits);
    (void)snprintf(key, sizeof key, "%u", id);
    lock_take(&program->lock);
    if (json_object_set_new(kept->constants, key, json_integer(bits)) != 0) {
        json_decref(kept->constants);
        kept->constants = NULL;
    }
    lock_drop(&program->lock);
}

/* `each` and `options` may be NULL. Returns false if memory ran out. */
static bool add(struct modules *modules, const struct linked_module *each, const char *options) {
    char *joined = NULL;
    struct linked_module *grown = realloc(modules->at, (modules->count + 1) * sizeof *grown);
    if (grown) modules->at = grown;
    if (!grown || asprintf(&joined, "%s %s", modules->options ? modules->options : "", options ? options : "") < 0)
        return false;
    free(modules->options);
    modules->options = joined;
    if (each)
        grown[modules->count++] = (struct linked_module){record_retain(each->module), json_incref(each->constants)};
    return true;
}

struct build *modules_compile(struct program *program, const char *options) {
    const struct linked_module *kept = record_attached(program, &program_key);
    lock_take(&program->lock);
    struct linked_module now = {kept->module, json_deep_copy(kept->constants)};
    lock_drop(&program->lock);
    struct build *build = now.constants ? build_without_source(program->context, program->no_source) : NULL;
    struct modules *modules = build ? record_attach(build, &build_key) : NULL;
    bool is_whole = modules && add(modules, &now, options);
    json_decref(now.constants);
    if (is_whole) return build;
    record_release(build);
    return NULL;
}

void modules_link(struct build *build, cl_device_id device, const char *options, cl_uint count,
                  const cl_program *inputs) {
    struct modules all = {0};
    bool is_whole = add(&all, NULL, options), are_modules = true;
    for (cl_uint i = 0; is_whole && are_modules && i < count; i++) {
        struct program *program = program_find(inputs[i]);
        struct build *part = program ? program_build_for(program, device) : NULL;
        const struct modules *modules = part ? modules_of(part) : NULL;
        are_modules = modules != NULL;
        for (size_t each = 0; is_whole && modules && each < modules->count; each++)
            is_whole = add(&all, &modules->at[each], each ? NULL : modules->options);
        record_release(part);
        record_release(program);
    }
    struct modules *modules = is_whole && are_modules ? record_attach(build, &build_key) : NULL;
    if (modules) *modules = all;
    else free_modules(&all, build);
    if (!modules && are_modules) build->no_source = REASON_NO_MEMORY;
}

const struct modules *modules_of(const struct build *build) { return record_attached(build, &build_key); }
