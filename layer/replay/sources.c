#include "layer/replay/sources.h"

#include "common/wire.h"
#include "layer/process/reasons.h"
#include "layer/twin/build_options.h"
#include "layer/twin/saved.h"
#include "layer/twin/snapshot.h"
#include "report/source.h"

#include <ctype.h>
#include <stdio.h>

enum { MOST_DEVICES = 64 };

/* They name files that do not travel with the text. */
static void drop_line_markers(char *text) {
    char *out = text;
    for (const char *line = text, *end = NULL; *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end != 0;
        if (line[0] == '#' && line[1] == ' ' && isdigit((unsigned char)line[2])) continue;
        out = (char *)memmove(out, line, (size_t)(end - line)) + (end - line);
    }
    *out = 0;
}

static json_t *add_text(struct captured_launch *captured, size_t index, const char *text, const char *options) {
    char name[FILE_NAME_SIZE];
    (void)snprintf(name, sizeof name, "source-%zu.cl", index);
    if (!file_add(&captured->files, name, text, strlen(text))) return NULL;
    return json_pack("{ss so}", "file", name, "options", wire_from_text(options));
}

static json_t *add_unit(struct captured_launch *captured, const struct launch *launch, size_t index) {
    const struct unit *unit = launch->kernel->build->units[index];
    json_auto_t *snapshot = snapshot_for(unit, launch->queue->device);
    if (!json_array_size(json_object_get(snapshot, "files")))
        return add_text(captured, index, unit->text, unit->options);
    struct build_options parts;
    char *text = build_options_split(unit->options, &parts) ? wire_to_text(json_object_get(snapshot, "text")) : NULL;
    if (text) drop_line_markers(text);
    json_t *entry = text ? add_text(captured, index, text, parts.probe) : NULL;
    build_options_free(&parts);
    free(text);
    return entry;
}

/* The program has a binary for each of its devices. */
static json_t *add_binary(struct capture *capture, cl_device_id device) {
    cl_program program = NULL;
    cl_device_id devices[MOST_DEVICES] = {0};
    size_t sizes[MOST_DEVICES] = {0}, filled = 0, at = 0;
    if (driver.clGetKernelInfo(capture->kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL) ||
        driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL) ||
        driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &filled))
        return NULL;
    while (at + 1 < MOST_DEVICES && devices[at] != device) at++;
    struct file *file = sizes[at] ? file_add(&capture->captured.files, "program.bin", NULL, sizes[at]) : NULL;
    if (!file) return NULL;
    unsigned char *binaries[MOST_DEVICES] = {0};
    binaries[at] = file->bytes;
    if (driver.clGetProgramInfo(program, CL_PROGRAM_BINARIES, filled, binaries, NULL)) return NULL;
    return json_pack("{ss sb}", "file", file->name, "binary", true);
}

bool sources_add(struct capture *capture, const struct launch *launch, struct trouble *trouble) {
    const struct build *build = launch->kernel->build;
    json_t *manifest = capture->captured.manifest;
    if (has_field(manifest, "units")) return true;
    json_auto_t *units = json_array();
    size_t count = build_is_lifted(build) ? 0 : build->unit_count;
    if (!count && json_array_append_new(units, add_binary(capture, launch->queue->device)))
        return trouble_is(trouble, "the driver gives no binary of its program");
    bool failed = false;
    for (size_t i = 0; !failed && i < count; i++)
        failed = json_array_append_new(units, add_unit(&capture->captured, launch, i));
    if (!failed && build->unit_count && build->link_options)
        failed = json_object_set_new(manifest, "link_options", json_string(build->link_options));
    return !(failed || json_object_set(manifest, "units", units)) || trouble_is(trouble, REASON_NO_MEMORY);
}

bool sources_add_places(struct capture *capture, const struct launch *launch, struct trouble *trouble) {
    const struct build *build = launch->kernel->build;
    for (size_t i = 0; i < build->unit_count && !build_is_lifted(build); i++) {
        json_t *unit = json_array_get(json_object_get(capture->captured.manifest, "units"), i);
        json_auto_t *snapshot = snapshot_for(build->units[i], launch->queue->device);
        struct id id = source_id((const char *)file_of(capture->captured.files, unit)->bytes);
        put_text(unit, "id", id.text);
        if (!json_array_size(json_object_get(snapshot, "files"))) continue;
        char name[FILE_NAME_SIZE], *text = json_dumps(snapshot, JSON_COMPACT);
        (void)snprintf(name, sizeof name, SAVED_PLACES, id.text);
        bool is_added = text && file_add(&capture->captured.files, name, text, strlen(text));
        free(text);
        if (!is_added) return trouble_is(trouble, REASON_NO_MEMORY);
    }
    return true;
}
