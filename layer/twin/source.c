#include "layer/twin/source.h"

#include "common/options.h"
#include "common/wire.h"
#include "layer/process/helper.h"
#include "layer/process/home.h"
#include "layer/process/reasons.h"
#include "layer/twin/build_options.h"
#include "layer/twin/defines.h"
#include "layer/twin/dialect.h"
#include "layer/twin/macros.h"
#include "layer/twin/twin.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MOST_SOURCE_BYTES = 16 << 20, MOST_PROBES = 8, MOST_DEVICES = 64 };

static const char rewriter[] = "clsan-rewriter";

/* Takes over the request. */
static json_t *ask(json_t *request, const char **why) {
    locks_check_before_build();
    *why = REASON_NO_MEMORY;
    char *text = request ? json_dumps(request, JSON_COMPACT) : NULL;
    json_decref(request);
    char *reply = text ? helper_run(rewriter, text, strlen(text), why) : NULL;
    json_t *answer = reply ? json_loads(reply, 0, NULL) : NULL;
    if (reply && !answer) *why = "the rewriter's answer could not be read";
    free(reply);
    free(text);
    return answer;
}

static json_t *headers_of(const struct unit *unit) {
    json_t *headers = json_object();
    /* Of two headers with one name, the first counts. */
    for (size_t i = unit->header_count; headers && i--;) {
        if (json_object_set_new(headers, unit->header_names[i], wire_from_text(unit->header_texts[i])) == 0) continue;
        json_decref(headers);
        return NULL;
    }
    return headers;
}

static bool defines_any(const json_t *macros, json_t *names) {
    const char *name;
    json_t *unused;
    json_object_foreach (names, name, unused)
        if (json_is_string(json_object_get(macros, name))) return true;
    return false;
}

static json_t *preprocess_once(const struct unit *unit, struct context *context, const struct target *target,
                               const struct build_options *parts, json_t *macros, const char **why) {
    json_t *defines = defines_of(context, target, parts, macros);
    *why = "clsan could not learn how the driver takes the -D and -U options";
    return !defines
               ? NULL
               : ask(json_pack("{s:s,s:o,s:o,s:o,s:O}", "command", "preprocess", "text", wire_from_text(unit->text),
                               "defines", defines, "headers", headers_of(unit), "macros", macros),
                     why);
}

static bool learn(struct context *context, const struct target *target, const struct build_options *parts,
                  json_t *wanted, json_t *macros) {
    json_auto_t *known = macros_of(context, target, parts->probe, wanted);
    return known && json_object_update(macros, known) == 0 &&
           macros_ask_of_files(context, target, parts->search, wanted, macros);
}

/* The source may ask what has not been probed yet. If the driver has any answer, it is preprocessed again. */
static json_t *preprocess_with(const struct unit *unit, struct context *context, const struct target *target,
                               const struct build_options *parts, const char **why) {
    json_auto_t *answer = NULL, *macros = json_object();
    for (int round = 0; round < MOST_PROBES; round++) {
        json_t *wanted = json_object_get(answer, "wanted");
        *why = "clsan could not learn the driver's macros";
        if (!learn(context, target, parts, wanted, macros)) return NULL;
        if (answer && !defines_any(macros, wanted)) {
            json_object_del(answer, "wanted");
            return json_object_set_new(answer, "dialect", dialect_of(macros, why)) == 0 ? json_incref(answer) : NULL;
        }
        json_decref(answer);
        answer = preprocess_once(unit, context, target, parts, macros, why);
        if (!answer) return NULL;
    }
    *why = "the source's conditions keep leading to more of the driver's macros";
    return NULL;
}

static json_t *preprocess(const struct unit *unit, struct context *context, const struct target *target,
                          const char **why) {
    if (unit->length > MOST_SOURCE_BYTES)
        return json_pack("{s:s}", "refused", "the source is longer than the limit of 16 MiB");
    struct build_options parts;
    *why = REASON_NO_MEMORY;
    json_t *answer =
        build_options_split(unit->options, &parts) ? preprocess_with(unit, context, target, &parts, why) : NULL;
    build_options_free(&parts);
    return answer;
}

struct name {
    char text[2 * sizeof(struct digest) + 1];
};

static struct name name_of(const struct target *target) {
    struct name name;
    (void)snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, target->identity.high,
                   target->identity.low);
    return name;
}

/* Errs towards yes. A directive's name never follows a word on its line, as the same letters in a comment mostly do. */
static bool may_have_directive(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++) {
        const char *start = at;
        while (start > text && start[-1] == ' ') start--;
        if (start == text || !isalpha((unsigned char)start[-1])) return true;
    }
    return false;
}

static bool reads_files(const struct unit *unit) {
    return may_have_directive(unit->text, "include") || may_have_directive(unit->text, "import") ||
           may_have_directive(unit->text, "embed") || strstr(unit->options, "include");
}

/* A snapshot has the preprocessed unit for each kind of device. */
void twin_snapshot(struct unit *unit, struct context *context, cl_uint device_count, const cl_device_id *devices) {
    if (!reads_files(unit) || !(options()->checks & KINDS_IN_KERNEL || options()->replay)) return;
    cl_device_id own[MOST_DEVICES];
    size_t size = 0;
    if (driver.clGetContextInfo(context->handle, CL_CONTEXT_DEVICES, sizeof own, own, &size) != CL_SUCCESS) return;
    json_t *snapshot = json_object();
    for (size_t i = 0; i < size / sizeof(cl_device_id); i++) {
        bool is_chosen = !devices;
        for (cl_uint j = 0; devices && j < device_count; j++) is_chosen |= devices[j] == own[i];
        struct target target;
        if (!is_chosen || !target_of(own[i], &target) || json_object_get(snapshot, name_of(&target).text)) continue;
        const char *why = REASON_NO_MEMORY;
        json_t *answer = preprocess(unit, context, &target, &why);
        json_object_set_new(snapshot, name_of(&target).text, answer ? answer : json_pack("{s:s}", "refused", why));
    }
    unit->snapshot = json_dumps(snapshot, JSON_COMPACT);
    json_decref(snapshot);
}

json_t *source_snapshot(const struct unit *unit, cl_device_id device) {
    struct target target;
    json_t *snapshot = unit->snapshot && target_of(device, &target) ? json_loads(unit->snapshot, 0, NULL) : NULL;
    json_t *answer = snapshot ? json_incref(json_object_get(snapshot, name_of(&target).text)) : NULL;
    json_decref(snapshot);
    return answer;
}

static json_t *preprocessed(const struct unit *unit, struct context *context, const struct target *target,
                            const char **why) {
    if (!reads_files(unit)) {
        json_t *answer = preprocess(unit, context, target, why);
        /* Files that were not foreseen may have changed since the build, and are not in the cache's key. */
        if (!json_array_size(json_object_get(answer, "files"))) return answer;
        json_decref(answer);
    }
    *why = "clsan has no copy of the files that the source included when it was built";
    return source_snapshot(unit, target->device);
}

static kind_set checks_of_values(void) { return options()->checks & KINDS_OF_VALUE; }

static json_t *rewrite(const struct build *build, const struct target *target, const char *kernel, const char **why) {
    json_t *units = json_array();
    for (size_t i = 0; i < build->unit_count; i++) {
        json_t *unit = preprocessed(build->units[i], build->context, target, why);
        bool is_refused = json_object_get(unit, "refused") != NULL;
        if (unit && !is_refused && json_array_append_new(units, unit) == 0) continue;
        json_decref(units);
        return is_refused ? unit : NULL;
    }
    return ask(json_pack("{s:s,s:s,s:o,s:i}", "command", "rewrite", "kernel", kernel, "units", units, "checks",
                         (int)checks_of_values()),
               why);
}

static struct digest key_of(const struct build *build, const struct target *target, const char *kernel) {
    struct digest key = target->identity;
    struct stat helper = {0};
    char path[PATH_MAX];
    if (home_path(rewriter, path)) (void)stat(path, &helper);
    digest_add(&key, (int64_t[]){helper.st_size, helper.st_mtime, checks_of_values()}, 3 * sizeof(int64_t));
    digest_add_text(&key, CLSAN_VERSION);
    digest_add_text(&key, kernel);
    for (size_t i = 0; i < build->unit_count; i++) {
        digest_add_text(&key, build->units[i]->text);
        digest_add_text(&key, build->units[i]->options);
        digest_add_text(&key, build->units[i]->snapshot);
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
    answer = rewrite(build, target, kernel, why);
    stored = json_object_get(answer, "texts") ? json_dumps(answer, JSON_COMPACT) : NULL;
    if (stored) cache_store("rewritten", key, stored, strlen(stored));
    free(stored);
    return answer;
}
