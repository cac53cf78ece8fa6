#include "layer/process/locator.h"

#include "common/files.h"
#include "common/options.h"
#include "common/packed.h"
#include "common/paths.h"
#include "common/wire.h"
#include "layer/process/helper.h"
#include "report/source.h"
#include "report/story.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_COMMAND = 1 << 20, MOST_FILES = 64 };

/* From a source's id to the files in which its places have been found. */
static json_t *known;
/* The set of searches that can find nothing, as for a kernel that the application generates. */
static json_t *hopeless;

static void add_file(json_t *object, const char *key, const char *directory, const char *file) {
    char *path = file ? path_to_open(directory, file) : NULL, real[PATH_MAX];
    if (path && realpath(path, real) && json_array_size(json_object_get(object, key)) < MOST_FILES)
        put_unique(object, key, wire_from_text(real));
    free(path);
}

json_t *locator_search(const struct finding *finding) {
    json_t *search = json_object();
    char here[PATH_MAX], *root = options()->source_root ? path_expand(options()->source_root, getpid()) : NULL;
    if (root) json_object_set_new(search, "root", wire_from_text(root));
    if (getcwd(here, sizeof here)) json_object_set_new(search, "directory", wire_from_text(here));
    size_t size = 0;
    char *command = file_read("/proc/self/cmdline", LONGEST_COMMAND, &size);
    for (size_t at = command ? strlen(command) + 1 : size; at < size; at += strlen(command + at) + 1)
        add_file(search, "files", NULL, command + at);
    for (const struct host_place *frame = &finding->called_from; frame; frame = frame->caller)
        add_file(search, "files", frame->directory, frame->file);
    free(command);
    free(root);
    return search;
}

/* A saved launch is looked for where its application was, unless its sources have been edited. */
static void search_as_saved(json_t *search, const char *folder) {
    char *path = path_to_open(folder, "launch.json");
    json_auto_t *manifest = path ? json_load_file(path, 0, NULL) : NULL;
    const json_t *units = json_object_get(manifest, "units");
    bool is_edited = false;
    json_object_del(search, "files");
    json_object_del(search, "directory");
    for (size_t i = 0; i < json_array_size(units); i++) {
        const json_t *unit = json_array_get(units, i);
        char *copy = path_to_open(folder, get_text(unit, "file"));
        size_t size = 0;
        char *text = copy ? file_read(copy, SSIZE_MAX, &size) : NULL;
        is_edited |= !text || !text_is(unit, "id", source_id(text).text);
        add_file(search, "copies", folder, get_text(unit, "file"));
        free(text);
        free(copy);
    }
    if (!is_edited) json_object_update_missing(search, json_object_get(manifest, "search"));
    free(path);
}

struct need {
    const json_t *all;
    json_t *sources, *search;
    bool names_files;
};

static void note_need(json_t *place, void *data) {
    struct need *need = data;
    need->names_files |= has_field(place, "file");
    const char *id = get_text(place, "source");
    const json_t *files = json_object_get(known, id);
    json_object_set(need->sources, id, json_object_get(need->all, id));
    for (size_t i = 0; i < json_array_size(files); i++)
        put_unique(need->search, "known", json_incref(json_array_get(files, i)));
}

static void note_found(json_t *place, void *unused) {
    const json_t *origin = json_object_get(place, "origin");
    if (origin) add_file(known, get_text(place, "source"), get_text(origin, "directory"), get_text(origin, "file"));
    (void)unused;
}

void locator_run(json_t *record, const json_t *sources, const struct finding *finding) {
    if (!finding->access.place.line && !options()->source_root) return;
    if (!known) known = json_object();
    if (!hopeless) hopeless = json_object();
    struct need need = {sources, json_object(), locator_search(finding), false};
    const char *saved = getenv(SAVED_LAUNCH_VARIABLE), *why = NULL;
    if (saved) search_as_saved(need.search, saved);
    story_each_place(record, note_need, &need);
    json_auto_t *request = json_pack("{so so}", "sources", need.sources, "search", need.search);
    struct digest key = {0};
    bool scouts = !saved && !options()->source_root && !need.names_files && packed_digest(&key, request);
    if (!request || (scouts && json_object_getn(hopeless, (const char *)&key, sizeof key))) return;
    json_object_set_new(need.search, "scouts", json_boolean(scouts));
    json_object_set(request, "finding", record);
    char *text = json_dumps(request, JSON_COMPACT),
         *reply = text ? helper_run("clsan-locate", text, strlen(text), &why) : NULL;
    json_auto_t *located = reply ? json_loads(reply, 0, NULL) : NULL;
    json_object_update_existing(record, located);
    if (get_flag(located, "is_hopeless"))
        json_object_setn_new_nocheck(hopeless, (const char *)&key, sizeof key, json_null());
    if (!saved) story_each_place(record, note_found, NULL);
    free(reply);
    free(text);
}
