#include "layer/replay/save.h"

#include "common/cache.h"
#include "common/options.h"
#include "layer/process/reasons.h"
#include "layer/replay/sources.h"

#include <stdio.h>

/* A faulty kernel in a loop must not fill the disk. */
enum { MOST_OF_A_KERNEL = 16 };

/* For each kernel's name, a set: the folders that it has been saved in, and the reasons that it has not.
 * LOCK_COLLECTING guards it. */
static json_t *outcomes;

static bool is_news(json_t *earlier, const char *outcome) {
    return !has_field(earlier, outcome) && json_object_set_new_nocheck(earlier, outcome, json_true()) == 0;
}

static void add_circumstances(json_t *manifest, const struct launch *launch) {
    char name[DEVICE_NAME_SIZE] = "", version[DEVICE_NAME_SIZE] = "";
    device_name(launch->queue->device, name);
    driver.clGetDeviceInfo(launch->queue->device, CL_DRIVER_VERSION, sizeof version, version, NULL);
    put_text(manifest, "device", name);
    put_text(manifest, "driver", version);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (launch->faults & KIND_BIT(kind)) put_item(manifest, "kinds", json_string(kind_name(kind)));
    if (launch->faults & KIND_BIT(KIND_REPLAY_MISMATCH))
        put_text(manifest, "replay_device", options()->replay_twin ? "twin" : options()->replay_device);
}

/* Named by its contents, so that launches which are alike, in any process, share one. NULL if memory ran out. */
static char *folder_for(const struct captured_launch *captured, const char *kernel) {
    struct digest digest = {0};
    char *manifest = json_dumps(captured->manifest, JSON_COMPACT), *folder = NULL;
    digest_add_text(&digest, manifest);
    free(manifest);
    for (const struct file *file = captured->files; file; file = file->next)
        digest_add(&digest, file->bytes, file->size);
    return asprintf(&folder, "%s/%.100s-%08x", options()->save_launch, kernel, (unsigned)digest.low) < 0 ? NULL
                                                                                                         : folder;
}

static bool save(const struct launch *launch, struct capture *capture, json_t *earlier, struct trouble *trouble) {
    if (!capture->is_whole) return trouble_is(trouble, "%s", capture->trouble.text);
    if (json_object_size(earlier) >= MOST_OF_A_KERNEL)
        return trouble_is(trouble, "%d of its launches are enough", MOST_OF_A_KERNEL);
    if (!sources_add(capture, launch, trouble)) return false;
    add_circumstances(capture->captured.manifest, launch);
    char *folder = folder_for(&capture->captured, launch->kernel->name);
    if (!folder) return trouble_is(trouble, REASON_NO_MEMORY);
    bool is_saved = has_field(earlier, folder) || captured_write(&capture->captured, folder, trouble);
    if (is_saved && is_news(earlier, folder))
        report_notice("saved a launch of '%s' in %s", launch->kernel->name, folder);
    free(folder);
    return is_saved;
}

void save_launch(const struct launch *launch, struct capture *capture) {
    if (!HOLDS(lock_is_held(LOCK_COLLECTING))) return;
    if (!outcomes) outcomes = json_object();
    json_t *earlier = put_object(outcomes, launch->kernel->name);
    struct trouble trouble;
    if (!save(launch, capture, earlier, &trouble) && is_news(earlier, trouble.text))
        report_notice("a launch of '%s' was not saved: %s", launch->kernel->name, trouble.text);
}
