#include "layer/lift/lifter.h"

#include "common/options.h"
#include "common/wire.h"
#include "layer/process/helper.h"
#include "layer/process/home.h"
#include "layer/process/reasons.h"

#include <sys/stat.h>

static const char lifter[] = "clsan-lifter", shelf[] = "lifted";

static char *heading_for(const struct modules *modules, const char *kernel, bool validates) {
    json_t *list = json_array();
    for (size_t i = 0; i < modules->count; i++)
        json_array_append_new(list, json_pack("{s:I,s:O}", "size", (json_int_t)modules->at[i].module->size, "constants",
                                              modules->at[i].constants));
    bool is_whole = json_array_size(list) == modules->count;
    json_auto_t *heading = json_pack("{s:I,s:o,s:o,s:b}", "checks", (json_int_t)(options()->checks & KINDS_OF_VALUE),
                                     "modules", list, "kernel", wire_from_text(kernel), "validate", validates);
    return is_whole && heading ? json_dumps(heading, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
}

static struct digest key_of(const struct modules *modules, const char *heading) {
    struct digest key = {0};
    struct stat helper = {0};
    char path[PATH_MAX];
    if (home_path(lifter, path)) (void)stat(path, &helper);
    digest_add(&key, (int64_t[]){helper.st_size, helper.st_mtime}, 2 * sizeof(int64_t));
    digest_add_text(&key, heading);
    for (size_t i = 0; i < modules->count; i++) digest_add(&key, &modules->at[i].module->digest, sizeof(struct digest));
    return key;
}

static char *run(const struct modules *modules, const char *kernel, const char **why) {
    bool validates = false;
    size_t size = 0;
    for (size_t i = 0; i < modules->count; i++) {
        validates |= !modules->at[i].module->is_valid;
        size += modules->at[i].module->size;
    }
    char *heading = heading_for(modules, kernel, validates),
         *request = heading ? malloc(strlen(heading) + 1 + size) : NULL;
    char *end = request ? stpcpy(request, heading) : NULL;
    free(heading);
    if (!request) return NULL;
    *end++ = '\n';
    for (size_t i = 0; i < modules->count; i++)
        end = mempcpy(end, modules->at[i].module->bytes, modules->at[i].module->size);
    locks_check_before_build();
    char *reply = helper_run(lifter, request, (size_t)(end - request), why);
    free(request);
    return reply;
}

json_t *lifter_ask(const struct modules *modules, const char *kernel, const char **why) {
    *why = REASON_NO_MEMORY;
    char *heading = heading_for(modules, kernel, false);
    if (!heading) return NULL;
    struct digest key = key_of(modules, heading);
    free(heading);
    size_t size;
    char *stored = cache_load(shelf, key, &size), *reply = stored ? stored : run(modules, kernel, why);
    json_t *answer = reply ? json_loads(reply, 0, NULL) : NULL;
    if (reply && !answer) *why = "the lifter's answer could not be read";
    if (answer && !stored) cache_store(shelf, key, reply, strlen(reply));
    for (size_t i = 0; json_object_get(answer, "text") && i < modules->count; i++)
        modules->at[i].module->is_valid = true;
    free(reply);
    return answer;
}
