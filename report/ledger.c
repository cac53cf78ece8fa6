/* Tells new findings from repeats. */
#include "report/ledger.h"

#include "report/source.h"

#include <string.h>

/* Records that other tools wrote have no "place", so the fields that it sums up count as well. */
static struct id key_of(const struct ledger *ledger, const json_t *record, size_t side) {
    const json_t *at = json_object_get(record, record_sides[side]);
    const char *place = get_text(at ? at : record, "place");
    struct digest digest = {0};
    digest_add_text(&digest, get_text(record, "kind"));
    digest_add_text(&digest, place);
    /* What goes wrong in a helper is often the fault of the kernel that calls it. */
    if (!*place || has_field(at, "in_helper")) digest_add_text(&digest, get_text(record, "kernel"));
    int64_t position[] = {get_number(at, "line"), get_number(at, "column"),
                          ledger->by_label ? get_number(record, "label_number") : 0};
    digest_add(&digest, position, sizeof position);
    if (!*place) digest_add_text(&digest, get_text(at, "file"));
    return id_of(digest);
}

json_t *ledger_earlier(const struct ledger *ledger, const json_t *record, size_t side) {
    return json_object_get(ledger->named, key_of(ledger, record, side).text);
}

json_t *ledger_repeated(const struct ledger *ledger, const json_t *record) {
    if (has_field(record, "other") && !ledger_earlier(ledger, record, 1)) return NULL;
    return ledger_earlier(ledger, record, 0);
}

static void name_places(struct ledger *ledger, json_t *finding, const json_t *record) {
    for (size_t side = 0; side < (has_field(record, "other") ? 2 : 1); side++) {
        struct id key = key_of(ledger, record, side);
        if (!has_field(ledger->named, key.text)) json_object_set(ledger->named, key.text, finding);
    }
}

/* A repeat may have another kernel, buffer or pair of places, which a suppression would tell apart. */
static bool is_new_variant(struct ledger *ledger, const json_t *finding, const json_t *record) {
    const char *one = get_text(json_object_get(record, "access"), "place");
    const char *other = get_text(json_object_get(record, "other"), "place");
    const json_t *buffer = json_object_get(record, "buffer");
    struct digest digest = {(uintptr_t)finding, 0};
    digest_add_text(&digest, strcmp(one, other) < 0 ? one : other);
    digest_add_text(&digest, strcmp(one, other) < 0 ? other : one);
    digest_add_text(&digest, get_text(record, "kernel"));
    digest_add_text(&digest, get_text(buffer, has_field(buffer, "name") ? "name" : "label"));
    struct id key = id_of(digest);
    return !has_field(ledger->named, key.text) && !json_object_set_new(ledger->named, key.text, json_true());
}

void ledger_vary(struct ledger *ledger, json_t *earlier, const json_t *record) {
    static const char *const fields[] = {"kernel", "buffer", "access", "other"};
    if (!is_new_variant(ledger, earlier, record)) return;
    json_t *variant = json_object();
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (has_field(record, fields[i])) json_object_set(variant, fields[i], json_object_get(record, fields[i]));
    put_item(earlier, "variants", variant);
}

void ledger_add(struct ledger *ledger, json_t *record) {
    if (!ledger->findings) ledger->findings = json_array();
    if (!ledger->named) ledger->named = json_object();
    json_array_append(ledger->findings, record);
    name_places(ledger, record, record);
    is_new_variant(ledger, record, record);
}

void ledger_repeat(struct ledger *ledger, json_t *earlier, const json_t *record) {
    put_more(earlier, "count", get_number(record, "count"));
    if (get_flag(record, "count_saturated")) json_object_set_new(earlier, "count_saturated", json_true());
    if (has_field(record, "kernel") && !text_is(earlier, "kernel", get_text(record, "kernel")))
        put_unique(earlier, "other_kernels", json_incref(json_object_get(record, "kernel")));
    if (has_field(record, "label") && !text_is(earlier, "label", get_text(record, "label")))
        put_unique(earlier, "other_labels", json_incref(json_object_get(record, "label")));
    name_places(ledger, earlier, record);
    ledger_vary(ledger, earlier, record);
}

void ledger_clear(struct ledger *ledger) {
    json_decref(ledger->findings);
    json_decref(ledger->named);
    *ledger = (struct ledger){0};
}
