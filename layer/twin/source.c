#include "layer/twin/source.h"

#include "common/options.h"
#include "common/packed.h"
#include "layer/twin/preprocess.h"
#include "layer/twin/rewriter.h"
#include "layer/twin/saved.h"
#include "layer/twin/snapshot.h"

static const char shelf[] = "rewritten";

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

static struct digest key_of(const struct build *build, const struct target *target) {
    struct digest key = target->identity;
    kind_set checks = checks_of_values();
    rewriter_identify(&key);
    digest_add(&key, &checks, sizeof checks);
    for (size_t i = 0; i < build->unit_count; i++) {
        digest_add_text(&key, build->units[i]->text);
        digest_add_text(&key, build->units[i]->options);
        digest_add_text(&key, build->units[i]->snapshot);
        saved_identify(&key, build->units[i]);
    }
    return key;
}

static struct digest for_kernel(struct digest key, const char *kernel) {
    digest_add_text(&key, kernel);
    return key;
}

/* Of a build. One of its kernels is rewritten at a time. */
struct history {
    json_int_t requests;
    json_t *answered; /* the set of kernels' names */
};

static void forget(void *data, void *build) {
    json_decref(((struct history *)data)->answered);
    (void)build;
}

static const struct attachment_key history_key = {sizeof(struct history), NULL, forget};

static void note_answered(struct history *history, const char *kernel) {
    if (history && !history->answered) history->answered = json_object();
    if (history) json_object_set_new_nocheck(history->answered, kernel, json_null());
}

/* To start the rewriter and parse takes far longer than a small kernel does. So the more of a program's kernels have
 * been asked for, the more time goes to the others, whose answers wait in the cache. */
static void ask_for_others(json_t *request, struct history *history) {
    if (!history || !options()->cache_size || !history->requests++) return;
    json_object_set_new(request, "others",
                        json_pack("{sI sO*}", "patience", history->requests - 1, "but", history->answered));
}

static void keep_others(json_t *answer, struct history *history, struct digest key) {
    const char *name;
    json_t *other;
    json_object_foreach (json_object_get(answer, "others"), name, other) {
        if (json_object_get(other, "texts")) packed_store(shelf, for_kernel(key, name), other);
        note_answered(history, name);
    }
    json_object_del(answer, "others");
}

json_t *source_rewrite(const struct build *build, const struct target *target, const char *kernel, const char **why) {
    struct digest key = key_of(build, target);
    struct history *history = record_attach((struct build *)build, &history_key);
    note_answered(history, kernel);
    json_t *answer = packed_load(shelf, for_kernel(key, kernel));
    if (answer) return answer;
    answer = source_request(build, target, kernel, why);
    if (!json_object_get(answer, "units")) return answer;
    ask_for_others(answer, history);
    answer = rewriter_ask(answer, why);
    keep_others(answer, history, key);
    if (json_object_get(answer, "texts")) packed_store(shelf, for_kernel(key, kernel), answer);
    return answer;
}
