#include "layer/replay/recording.h"

#include "common/cache.h"
#include "common/files.h"
#include "common/options.h"
#include "layer/process/locator.h"
#include "layer/replay/sources.h"
#include "report/wording.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* LOCK_COLLECTING guards these. A child of fork makes its own folder. */
static struct {
    pid_t owner;
    char folder[PATH_MAX];
    json_t *written; /* from a digest to the first file that had those contents */
    bool has_failed;
} recording;

void recording_number(struct capture *capture) {
    static atomic_uint_fast64_t launches;
    capture->number = ++launches;
}

/* Processes are paired by their rank or, failing that, by the order in which they came here. */
static bool open_recording(struct trouble *trouble) {
    json_auto_t *process = record_of_type("");
    json_decref(recording.written);
    recording.written = json_object();
    recording.owner = getpid();
    for (int number = 1;; number++) {
        int size = has_field(process, "rank")
                       ? snprintf(recording.folder, PATH_MAX, "%s/rank-%" PRId64 "-%d", options()->record,
                                  get_number(process, "rank"), number)
                       : snprintf(recording.folder, PATH_MAX, "%s/process-%d", options()->record, number);
        errno = ENAMETOOLONG;
        if (size < PATH_MAX && file_make_parents(recording.folder, 0700) && !mkdir(recording.folder, 0700)) return true;
        if (errno != EEXIST) return trouble_is(trouble, "cannot write %s: %s", recording.folder, strerror(errno));
    }
}

/* Only data is shared: a source may be edited for a rerun. */
static bool write_shared(const char *folder, const char *name, const struct file *file, struct trouble *trouble) {
    struct digest digest = {0};
    digest_add(&digest, file->bytes, file->size);
    char key[2 * sizeof digest + 1], path[PATH_MAX];
    (void)snprintf(key, sizeof key, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
    bool may_share = strstr(name, ".bin") && snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX &&
                     file_make_parents(path, 0700);
    if (may_share && has_field(recording.written, key) && !link(get_text(recording.written, key), path)) return true;
    if (may_share) json_object_set_new(recording.written, key, json_string_nocheck(path));
    return captured_write_file(folder, name, file->bytes, file->size, trouble);
}

static bool write_files(struct capture *capture, const char *folder, struct trouble *trouble) {
    for (const struct file *file = capture->captured.files; file; file = file->next)
        if (!write_shared(folder, file->name, file, trouble)) return false;
    const json_t *memory = json_object_get(capture->captured.manifest, "memory");
    for (size_t i = 0; i < json_array_size(memory); i++) {
        char name[FILE_NAME_SIZE];
        (void)snprintf(name, sizeof name, "result-%zu.bin", i);
        put_text(json_array_get(memory, i), "result", name);
        if (!write_shared(folder, name, file_of(capture->outputs, json_array_get(memory, i)), trouble)) return false;
    }
    return true;
}

static bool add(struct launch *launch, struct capture *capture, struct trouble *trouble) {
    if (recording.owner != getpid() && !open_recording(trouble)) return false;
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s/%06" PRIu64 "-%.100s", recording.folder, capture->number,
                 launch->kernel->entry) >= PATH_MAX)
        return trouble_is(trouble, "%s", strerror(ENAMETOOLONG));
    struct trouble gap = capture->trouble;
    bool is_whole =
        capture->is_whole && sources_add(capture, launch, &gap) && sources_add_places(capture, launch, &gap);
    if (is_whole && !write_files(capture, folder, trouble)) return false;
    json_auto_t *manifest = is_whole
                                ? json_copy(capture->captured.manifest)
                                : json_pack("{si ss}", "format", CAPTURED_FORMAT, "kernel", launch->kernel->symbol);
    if (!is_whole) put_text(manifest, "not_recorded", gap.text);
    capture_note_device(manifest, launch);
    struct finding call = {.kernel = launch->kernel->name, .called_from = callers_place(&launch->callers)};
    say_host_stacks(manifest, &call);
    json_object_set_new(manifest, "search", locator_search(&call));
    return captured_write(&(struct captured_launch){.manifest = manifest}, folder, trouble);
}

void recording_add(struct launch *launch, struct capture *capture) {
    struct trouble trouble;
    if (!HOLDS(lock_is_held(LOCK_COLLECTING)) || recording.has_failed || add(launch, capture, &trouble)) return;
    recording.has_failed = true;
    report_notice("--record stops at a launch of '%s': %s", launch->kernel->name, trouble.text);
}
