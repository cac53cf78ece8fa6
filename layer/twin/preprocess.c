#include "layer/twin/preprocess.h"

#include "common/wire.h"
#include "layer/process/reasons.h"
#include "layer/twin/build_options.h"
#include "layer/twin/defines.h"
#include "layer/twin/dialect.h"
#include "layer/twin/macros.h"
#include "layer/twin/preprocessed.h"

enum { MOST_SOURCE_BYTES = 16 << 20, MOST_PROBES = 8 };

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
    return !defines ? NULL
                    : preprocessed_ask(json_pack("{s:s,s:o,s:o,s:o,s:O}", "command", "preprocess", "text",
                                                 wire_from_text(unit->text), "defines", defines, "headers",
                                                 headers_of(unit), "macros", macros),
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

json_t *preprocess(const struct unit *unit, struct context *context, const struct target *target, const char **why) {
    if (unit->length > MOST_SOURCE_BYTES)
        return json_pack("{s:s}", "refused", "the source is longer than the limit of 16 MiB");
    struct build_options parts;
    *why = REASON_NO_MEMORY;
    json_t *answer =
        build_options_split(unit->options, &parts) ? preprocess_with(unit, context, target, &parts, why) : NULL;
    build_options_free(&parts);
    return answer;
}
