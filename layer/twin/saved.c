#include "layer/twin/saved.h"

#include "common/files.h"
#include "layer/process/locator.h"
#include "report/source.h"

#include <limits.h>
#include <stdio.h>

/* For the caller to free; or NULL. */
static char *read_places(const struct unit *unit) {
    const char *folder = getenv(SAVED_LAUNCH_VARIABLE);
    char path[PATH_MAX];
    size_t size = 0;
    if (!folder || snprintf(path, sizeof path, "%s/" SAVED_PLACES, folder, source_id(unit->text).text) >= PATH_MAX)
        return NULL;
    return file_read(path, SSIZE_MAX, &size);
}

void saved_restore_places(json_t *preprocessed, const struct unit *unit) {
    char *text = read_places(unit);
    json_auto_t *places = text ? json_loads(text, 0, NULL) : NULL;
    json_auto_t *restored = json_pack("{sO sO sO}", "text", json_object_get(places, "text"), "main",
                                      json_object_get(places, "main"), "files", json_object_get(places, "files"));
    json_object_update(preprocessed, restored);
    free(text);
}

void saved_identify(struct digest *key, const struct unit *unit) {
    char *text = read_places(unit);
    if (text) digest_add_text(key, text);
    free(text);
}
