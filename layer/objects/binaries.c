/* Stores a build as JSON: its link options, and each unit's text, options, headers and snapshot of included files. */
#include "layer/objects/binaries.h"

#include "common/packed.h"
#include "common/wire.h"
#include "layer/objects/programs.h"

static const char shelf[] = "binaries";

static struct digest key_of(const unsigned char *binary, size_t size) {
    struct digest key = {0};
    digest_add(&key, binary, size);
    return key;
}

static json_t *pack_optional(const char *text) { return text ? wire_from_text(text) : json_null(); }

static json_t *pack_unit(const struct unit *unit) {
    json_t *headers = json_array();
    for (size_t i = 0; i < unit->header_count; i++)
        json_array_append_new(
            headers, json_pack("[oo]", wire_from_text(unit->header_names[i]), wire_from_text(unit->header_texts[i])));
    if (json_array_size(headers) == unit->header_count)
        return json_pack("{so so so so}", "text", wire_from_text(unit->text), "options", wire_from_text(unit->options),
                         "headers", headers, "snapshot", pack_optional(unit->snapshot));
    json_decref(headers);
    return NULL;
}

void binary_remember(const unsigned char *binary, size_t size, const struct build *build) {
    if (!build->unit_count) return;
    json_t *units = json_array();
    for (size_t i = 0; i < build->unit_count; i++) json_array_append_new(units, pack_unit(build->units[i]));
    bool whole = json_array_size(units) == build->unit_count;
    json_t *entry = json_pack("{so so}", "units", units, "link_options", pack_optional(build->link_options));
    if (whole) packed_store(shelf, key_of(binary, size), entry);
    json_decref(entry);
}

static bool unpack_text(const json_t *value, char **text) {
    *text = wire_to_text(value);
    return *text != NULL;
}

static bool unpack_optional(const json_t *value, char **text) {
    return json_is_null(value) || unpack_text(value, text);
}

static bool unpack_unit(const json_t *entry, struct unit **result) {
    const json_t *headers = json_object_get(entry, "headers");
    struct unit *unit = *result = unit_new(json_array_size(headers));
    bool whole = unit && unpack_text(json_object_get(entry, "text"), &unit->text) &&
                 unpack_text(json_object_get(entry, "options"), &unit->options) &&
                 unpack_optional(json_object_get(entry, "snapshot"), &unit->snapshot);
    for (size_t i = 0; whole && i < unit->header_count; i++)
        whole = unpack_text(json_array_get(json_array_get(headers, i), 0), &unit->header_names[i]) &&
                unpack_text(json_array_get(json_array_get(headers, i), 1), &unit->header_texts[i]);
    if (whole) unit->length = strlen(unit->text);
    return whole;
}

static struct build *unpack_build(const json_t *entry, struct context *context) {
    const json_t *units = json_object_get(entry, "units");
    struct build *build = json_array_size(units) ? build_new(context, json_array_size(units)) : NULL;
    bool whole = build && unpack_optional(json_object_get(entry, "link_options"), &build->link_options);
    for (size_t i = 0; whole && i < build->unit_count; i++)
        whole = unpack_unit(json_array_get(units, i), &build->units[i]);
    if (whole) return build;
    record_release(build);
    return NULL;
}

struct build *binary_recall(const unsigned char *binary, size_t size, struct context *context) {
    json_t *entry = packed_load(shelf, key_of(binary, size));
    struct build *build = unpack_build(entry, context);
    json_decref(entry);
    if (build) return build;
    return build_without_source(context, "the program was loaded as a binary whose source clsan has not seen");
}

bool binary_has_snapshots(const unsigned char *binary, size_t size) {
    json_auto_t *entry = packed_load(shelf, key_of(binary, size));
    const json_t *units = json_object_get(entry, "units");
    bool has = json_array_size(units);
    for (size_t i = 0; has && i < json_array_size(units); i++) {
        const char *snapshot = json_string_value(json_object_get(json_array_get(units, i), "snapshot"));
        has = snapshot && strstr(snapshot, "\"text\":") && !strstr(snapshot, "\"refused\":");
    }
    return has;
}
