/* The records of programs, their builds and their translation units. */
#include "layer/objects/programs.h"

static void destroy_program(void *record) {
    struct program *program = record;
    record_release(program->builds);
    record_release(program->context);
    free(program->text);
}

struct program *program_new(cl_context context, const char *no_source) {
    struct program *program = record_new(sizeof *program, destroy_program);
    if (!program) return NULL;
    lock_init(&program->lock, LOCK_PROGRAM);
    program->no_source = no_source;
    program->context = context_find(context);
    if (program->context) return program;
    record_release(program);
    return NULL;
}

/* Applications often count the NUL at a string's end in its length. */
static size_t length_of(const char *string, size_t given) {
    if (!given) return strlen(string);
    while (given && !string[given - 1]) given--;
    return given;
}

void program_set_source(struct program *program, cl_uint count, const char **strings, const size_t *lengths) {
    size_t total = 0;
    for (cl_uint i = 0; i < count; i++) total += length_of(strings[i], lengths ? lengths[i] : 0);
    char *end = program->text = malloc(total + 1);
    if (!end) return;
    for (cl_uint i = 0; i < count; i++) end = mempcpy(end, strings[i], length_of(strings[i], lengths ? lengths[i] : 0));
    *end = '\0';
    program->length = total;
}

struct builds *program_builds(struct program *program) {
    lock_take(&program->lock);
    struct builds *builds = record_retain(program->builds);
    lock_drop(&program->lock);
    return builds;
}

struct build *program_build_for(struct program *program, cl_device_id device) {
    struct builds *builds = program_builds(program), *entry = builds;
    while (entry && device && entry->device && entry->device != device) entry = entry->earlier;
    /* A sub-device runs what was built for its parent. */
    if (!entry) entry = builds;
    struct build *build = entry ? record_retain(entry->build) : NULL;
    record_release(builds);
    return build;
}

static void destroy_builds(void *record) {
    struct builds *builds = record;
    record_release(builds->build);
    record_release(builds->earlier);
}

/* Takes over `earlier`. If memory runs out nothing is known any more, which is NULL. */
static struct builds *builds_push(struct builds *earlier, cl_device_id device, struct build *build) {
    struct builds *builds = build ? record_new(sizeof *builds, destroy_builds) : NULL;
    if (!builds) {
        record_release(earlier);
        return NULL;
    }
    builds->earlier = earlier;
    builds->device = device;
    builds->build = record_retain(build);
    return builds;
}

static bool names(cl_uint count, const cl_device_id *devices, cl_device_id device) {
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] == device) return true;
    return false;
}

/* Sets `*kept` to the entries that a build for the devices leaves standing. False if memory ran out. */
static bool builds_without(const struct builds *builds, cl_uint count, const cl_device_id *devices,
                           struct builds **kept) {
    for (*kept = NULL; builds; builds = builds->earlier) {
        if (names(count, devices, builds->device)) continue;
        struct builds *copy = builds_push(NULL, builds->device, builds->build);
        if (!copy) return false;
        *kept = copy;
        kept = &copy->earlier;
    }
    return true;
}

void program_restore(struct program *program, struct builds *builds) {
    lock_take(&program->lock);
    struct builds *replaced = program->builds;
    program->builds = record_retain(builds);
    lock_drop(&program->lock);
    record_release(replaced);
}

void program_set_build(struct program *program, cl_uint device_count, const cl_device_id *devices,
                       struct build *build) {
    struct builds *before = program_builds(program), *after = NULL;
    if (!devices || !device_count) {
        after = builds_push(NULL, NULL, build);
    } else {
        if (!builds_without(before, device_count, devices, &after)) build = NULL;
        after = builds_push(after, devices[0], build);
        for (cl_uint i = 1; after && i < device_count; i++) after = builds_push(after, devices[i], build);
    }
    program_restore(program, after);
    record_release(after);
    record_release(before);
}

static void destroy_unit(void *record) {
    struct unit *unit = record;
    for (size_t i = 0; i < unit->header_count; i++) {
        free(unit->header_names[i]);
        free(unit->header_texts[i]);
    }
    free(unit->header_names);
    free(unit->text);
    free(unit->options);
    free(unit->snapshot);
    free(unit->places);
}

struct unit *unit_new(size_t header_count) {
    struct unit *unit = record_new(sizeof *unit, destroy_unit);
    if (!unit || !header_count) return unit;
    unit->header_names = calloc(2 * header_count, sizeof(char *));
    if (!unit->header_names) {
        record_release(unit);
        return NULL;
    }
    unit->header_texts = unit->header_names + header_count;
    unit->header_count = header_count;
    return unit;
}

static void destroy_build(void *record) {
    struct build *build = record;
    for (size_t i = 0; i < build->unit_count; i++) record_release(build->units[i]);
    free(build->link_options);
    record_release(build->context);
}

struct build *build_new(struct context *context, size_t unit_count) {
    struct build *build = record_new(sizeof *build + unit_count * sizeof(struct unit *), destroy_build);
    if (!build) return NULL;
    build->context = record_retain(context);
    build->unit_count = unit_count;
    build->units = (struct unit **)(build + 1);
    return build;
}

struct build *build_without_source(struct context *context, const char *why) {
    struct build *build = build_new(context, 0);
    if (build) build->no_source = why;
    return build;
}

static bool copy_header(struct unit *unit, size_t index, cl_program handle, const char *name) {
    struct program *header = program_find(handle);
    if (header && header->text && name) {
        unit->header_names[index] = strdup(name);
        unit->header_texts[index] = strdup(header->text);
    }
    record_release(header);
    return unit->header_names[index] && unit->header_texts[index];
}

static struct unit *unit_of(const struct program *program, const struct compilation *compilation) {
    size_t header_count = compilation->headers && compilation->header_names ? compilation->header_count : 0;
    struct unit *unit = unit_new(header_count);
    if (!unit) return NULL;
    unit->text = malloc(program->length + 1);
    if (unit->text) memcpy(unit->text, program->text, program->length + 1);
    unit->length = program->length;
    unit->options = strdup(compilation->options ? compilation->options : "");
    bool whole = unit->text && unit->options;
    for (size_t i = 0; whole && i < header_count; i++)
        whole = copy_header(unit, i, compilation->headers[i], compilation->header_names[i]);
    if (whole) return unit;
    record_release(unit);
    return NULL;
}

struct build *build_compile(struct program *program, const struct compilation *compilation) {
    if (!program->text) return build_without_source(program->context, program->no_source);
    struct unit *unit = unit_of(program, compilation);
    struct build *build = unit ? build_new(program->context, 1) : NULL;
    if (!build) {
        record_release(unit);
        return NULL;
    }
    build->units[0] = unit;
    return build;
}

static struct build *build_of_input(cl_program handle, cl_device_id device) {
    struct program *program = program_find(handle);
    struct build *build = program ? program_build_for(program, device) : NULL;
    record_release(program);
    return build;
}

static struct build *join(struct context *context, const char *options, cl_uint count, struct build *const *parts) {
    size_t units = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!parts[i]) return NULL;
        if (!parts[i]->unit_count) return build_without_source(context, parts[i]->no_source);
        units += parts[i]->unit_count;
    }
    struct build *build = build_new(context, units);
    if (!build) return NULL;
    struct unit **next = build->units;
    for (cl_uint i = 0; i < count; i++)
        for (size_t j = 0; j < parts[i]->unit_count; j++) *next++ = record_retain(parts[i]->units[j]);
    build->link_options = strdup(options ? options : "");
    if (build->link_options) return build;
    record_release(build);
    return NULL;
}

struct build *build_link(struct context *context, cl_device_id device, const char *options, cl_uint input_count,
                         const cl_program *inputs) {
    struct build **parts = inputs && input_count ? calloc(input_count, sizeof(struct build *)) : NULL;
    if (!parts) return NULL;
    for (cl_uint i = 0; i < input_count; i++) parts[i] = build_of_input(inputs[i], device);
    struct build *build = join(context, options, input_count, parts);
    for (cl_uint i = 0; i < input_count; i++) record_release(parts[i]);
    free(parts);
    return build;
}
