#include "layer/twin/source.h"

#include "common/options.h"
#include "layer/twin/preprocess.h"
#include "layer/twin/rewriter.h"
#include "layer/twin/saved.h"
#include "layer/twin/snapshot.h"

static json_t *preprocessed(const struct unit *unit, struct context *context, const struct target *target,
                            const char **why) {
    if (!snapshot_is_needed(unit)) {
        json_t *answer = preprocess(unit, context, target, why);
        /* Files that were not foreseen may have changed since the build, and are not in the cache's key. */
        if (!json_array_size(json_object_get(answer, "files"))) return answer;
        json_decref(answer);
    }
    *why = "clsan has no copy of the files that the source included when it was built";
    return snapshot_for(unit, target->device);
}

static kind_set checks_of_values(void) {
    return options()->checks & (KINDS_OF_VALUE | KIND_BIT(KIND_UNINITIALIZED_USE));
}

json_t *source_request(const struct build *build, const struct target *target, const char *kernel, const char **why) {
    json_t *units = json_array();
    for (size_t i = 0; i < build->unit_count; i++) {
        json_t *unit = preprocessed(build->units[i], build->context, target, why);
        bool is_refused = json_object_get(unit, "refused") != NULL;
        if (unit && !is_refused) saved_restore_places(unit, build->units[i]);
        if (unit && !is_refused && json_array_append_new(units, unit) == 0) continue;
        json_decref(units);
        return is_refused ? unit : NULL;
    }
    return json_pack("{s:s,s:s,s:o,s:i}", "command", "rewrite", "kernel", kernel, "units", units, "checks",
                     (int)checks_of_values());
}

static struct digest key_of(const struct build *build, const struct target *target, const char *kernel) {
    struct digest key = target->identity;
    kind_set checks = checks_of_values();
    rewriter_identify(&key);
    digest_add(&key, &checks, sizeof checks);
    digest_add_text(&key, kernel);
    for (size_t i = 0; i < build->unit_count; i++) {
        digest_add_text(&key, build->units[i]->text);
        digest_add_text(&key, build->units[i]->options);
        digest_add_text(&key, build->units[i]->snapshot);
        saved_identify(&key, build->units[i]);
    }
    return key;
}

json_t *source_rewrite(const struct build *build, const struct target *target, const char *kernel, const char **why) {
    struct digest key = key_of(build, target, kernel);
    size_t size;
    char *stored = cache_load("rewritten", key, &size);
    json_t *answer = stored ? json_loads(stored, 0, NULL) : NULL;
    free(stored);
    if (answer) return answer;
    answer = source_request(build, target, kernel, why);
    if (json_object_get(answer, "units")) answer = rewriter_ask(answer, why);
    stored = json_object_get(answer, "texts") ? json_dumps(answer, JSON_COMPACT) : NULL;
    if (stored) cache_store("rewritten", key, stored, strlen(stored));
    free(stored);
    return answer;
}
