#include "layer/replay/save.h"

#include "common/cache.h"
#include "common/files.h"
#include "common/options.h"
#include "layer/process/locator.h"
#include "layer/process/reasons.h"
#include "layer/replay/sources.h"
#include "report/delivery.h"
#include "report/source.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MOST_OF_A_NAME = 1000 };

static void add_kinds(json_t *manifest, const struct launch *launch) {
    json_object_del(manifest, "kinds");
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (launch->faults & KIND_BIT(kind)) put_item(manifest, "kinds", json_string(kind_name(kind)));
    if (launch->faults & KIND_BIT(KIND_REPLAY_MISMATCH))
        put_text(manifest, "replay_device", options()->replay_twin ? "twin" : options()->replay_device);
}

static struct id id_of_contents(const struct captured_launch *captured) {
    struct digest digest = {0};
    char *manifest = json_dumps(captured->manifest, JSON_COMPACT);
    digest_add_text(&digest, manifest);
    free(manifest);
    for (const struct file *file = captured->files; file; file = file->next)
        digest_add(&digest, file->bytes, file->size);
    return id_of(digest);
}

/* Equal for one finding in all processes of one run of the command. */
static struct id id_of_finding(const struct finding *finding) {
    struct digest digest = {finding->access.place.line, finding->access.place.column};
    digest_add_text(&digest, getenv(COLLECTOR_VARIABLE));
    digest_add_text(&digest, finding->access.place.text);
    return id_of(digest);
}

/* "blur-data-race-tile" */
static void name_folder(char *name, size_t size, const struct finding *finding) {
    const char *subject = finding->has_subject && finding->subject.name ? finding->subject.name : "";
    (void)snprintf(name, size, "%.100s-%s%s%.60s", finding->kernel, kind_name(finding->kind), *subject ? "-" : "",
                   subject);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '-') *at = '_';
}

static bool holds_alike(const char *folder, const json_t *manifest) {
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/" CAPTURED_MANIFEST, folder) < PATH_MAX;
    json_auto_t *there = fits ? json_load_file(path, 0, NULL) : NULL;
    return text_is(there, "digest", get_text(manifest, "digest")) ||
           (has_field(manifest, "finding") && text_is(there, "finding", get_text(manifest, "finding")));
}

/* A folder that is there may have been edited, so it is never written again: the name gets a number instead. */
static bool write_new(struct capture *capture, const char *name, struct trouble *trouble) {
    char folder[PATH_MAX];
    for (int number = 1; number <= MOST_OF_A_NAME; number++) {
        errno = ENAMETOOLONG;
        bool is_made = snprintf(folder, sizeof folder, number > 1 ? "%s/%s-%d" : "%s/%s", options()->save_launch, name,
                                number) < PATH_MAX &&
                       file_make_parents(folder, 0700) && !mkdir(folder, 0700);
        if (!is_made && errno != EEXIST) return trouble_is(trouble, "cannot write %s: %s", folder, strerror(errno));
        if (is_made && !captured_write(&capture->captured, folder, trouble)) return false;
        if (!is_made && !holds_alike(folder, capture->captured.manifest)) continue;
        capture->owns_folder = is_made;
        return (capture->folder = strdup(folder)) || trouble_is(trouble, REASON_NO_MEMORY);
    }
    return trouble_is(trouble, "%d folders have its name already", MOST_OF_A_NAME);
}

static bool save(const struct launch *launch, const struct finding *finding, struct trouble *trouble) {
    struct capture *capture = launch->capture;
    json_t *manifest = capture->captured.manifest;
    if (!capture->is_whole) return trouble_is(trouble, "%s", capture->trouble.text);
    add_kinds(manifest, launch);
    if (capture->folder)
        return !capture->owns_folder ||
               captured_write(&(struct captured_launch){.manifest = manifest}, capture->folder, trouble);
    if (!sources_add(capture, launch, trouble) || !sources_add_places(capture, launch, trouble)) return false;
    capture_note_device(manifest, launch);
    put_text(manifest, "digest", id_of_contents(&capture->captured).text);
    if (delivery_is_expected() && finding->access.place.line)
        put_text(manifest, "finding", id_of_finding(finding).text);
    json_object_set_new(manifest, "search", locator_search(finding));
    char name[NAME_MAX];
    name_folder(name, sizeof name, finding);
    return write_new(capture, name, trouble);
}

const char *save_launch(struct launch *launch, const struct finding *finding) {
    struct trouble trouble;
    if (!HOLDS(lock_is_held(LOCK_COLLECTING))) return NULL;
    if (save(launch, finding, &trouble)) return launch->capture->folder;
    report_notice("a launch of '%s' was not saved: %s", launch->kernel->name, trouble.text);
    launch->save = NULL;
    return NULL;
}
