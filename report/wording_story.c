/* The sentences that a finding's story adds: the calls that led to it, and the cause that was seen. */
#include "report/wording.h"

#include <inttypes.h>
#include <string.h>

static void note_at(json_t *record, const json_t *place, json_t *words) {
    static const char *const keys[] = {"file", "line", "column", "source", "code", "code_from", "mark"};
    json_t *note = json_pack("{so}", "message", words);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        json_object_set(note, keys[i], json_object_get(place, keys[i]));
    put_item(record, "notes", note);
}

void say_calls(json_t *record, const char *side) {
    const json_t *calls = json_object_get(json_object_get(record, side), "calls");
    const json_t *possible =
        strcmp(side, "access") ? NULL : json_object_get(json_object_get(record, side), "possible_calls");
    for (size_t i = 0; i < json_array_size(possible); i++)
        note_at(record, json_array_get(possible, i),
                string_format(i ? "or '%s' was called here"
                                : "this is in '%s', perhaps called here; --sync tells which call it was",
                              get_text(json_array_get(possible, i), "function")));
    for (size_t i = 0; i < json_array_size(calls); i++)
        note_at(record, json_array_get(calls, i),
                string_format("%s '%s', called here",
                              i                        ? "in"
                              : strcmp(side, "access") ? "the other access is in"
                                                       : "this is in",
                              get_text(json_array_get(calls, i), "function")));
}

void say_surroundings(json_t *record, const struct finding *finding) {
    const json_t *access = json_object_get(record, "access"), *stores = json_object_get(access, "stores");
    if (has_field(json_object_get(access, "declaration"), "line"))
        note_at(record, json_object_get(access, "declaration"),
                string_format("%s is declared here", phrase_subject(finding).text));
    for (size_t i = 0; i < json_array_size(stores); i++)
        note_at(record, json_array_get(stores, i),
                string_format("this stores to %s, but had not stored to those bytes", phrase_subject(finding).text));
}

static json_t *word_shift(json_t *record, const json_t *blame) {
    int64_t bits = get_number(blame, "bits");
    say(record, "message", ": a shift in the address wraps");
    if (has_field(blame, "grouped")) {
        say(record, "why", " '+' and '-' bind more tightly than a shift, so the compiler reads '%s'.",
            get_text(blame, "grouped"));
        say(record, "fix", "Put parentheses around the shift, unless the whole sum is meant to be its count.");
    } else
        say(record, "fix", "Keep the count from 0 to %" PRId64 ", or widen the value before it is shifted.", bits - 1);
    say(record, "fix", " --check=shift-wraps finds every such shift.");
    return string_format("this shift's count is %s, but its operand has %" PRId64 " bits, so it shifts by %" PRId64,
                         get_text(blame, "count"), bits, get_number(blame, "used"));
}

static json_t *word_overflow(json_t *record, const json_t *blame) {
    bool is_negative = *get_text(blame, "exact") == '-' && *get_text(blame, "value") != '-';
    say(record, "message", ": the index %s", is_negative ? "wraps below zero" : "overflows");
    say(record, "fix", "%s",
        is_negative ? "Make sure that this cannot be negative, by a test before the subtraction or the conversion."
                    : "Compute it in a type that is wide enough, from the first operand on.");
    return string_format("'%s' comes to %s, which '%s' cannot hold, and so gives %s", get_text(blame, "text"),
                         get_text(blame, "exact"), get_text(blame, "type"), get_text(blame, "value"));
}

static json_t *word_stride(json_t *record, const json_t *blame) {
    int64_t stride = get_number(blame, "stride"), width = get_number(blame, "width"), rows = get_number(blame, "rows");
    say(record, "message", ": the stride does not fit the rows");
    say(record, "fix",
        "Multiply by the length of a row, %" PRId64 ", in place of '%s'. If %" PRId64 " is the right stride, %s.",
        width, get_text(blame, "name"), stride,
        rows ? "allocate that much for each row"
             : phrase("keep '%.100s' below it", get_text(blame, "column_name")).text);
    return string_format("this puts rows %" PRId64 " apart, but '%s' ranges over %" PRId64 "%s", stride,
                         get_text(blame, "column_name"), width,
                         rows ? phrase(", and there is room for just %" PRId64 " rows of that length", rows).text
                              : ", so each row runs into the next");
}

static json_t *word_loose_bound(json_t *record, const json_t *blame) {
    say(record, "message", ": a bound is off by one");
    say(record, "fix",
        "Make '%s' stop one short of %s. If that value is meant to be included, there must be room for it.",
        get_text(blame, "text"), get_text(blame, "value"));
    if (text_is(blame, "name", get_text(blame, "text")))
        return string_format("this limit allows %s", get_text(blame, "value"));
    return string_format("this test lets '%s' be %s", get_text(blame, "name"), get_text(blame, "value"));
}

static json_t *word_missing_bound(json_t *record, const json_t *blame) {
    if (!has_field(record, "fix"))
        say(record, "fix", "Test '%s' before the access. If %s, the index or the size is wrong.",
            get_text(blame, "name"),
            get_flag(blame, "is_data") ? "the input is right" : "every work-item is meant to get here");
    struct phrase value = phrase("%s%s", has_field(blame, "value") ? " = " : "", get_text(blame, "value"));
    return string_format("no test limits '%s'%s%s on the way to the access", get_text(blame, "name"), value.text,
                         get_flag(blame, "is_data") ? ", which comes from memory," : "");
}

static json_t *word_missing_id(json_t *record, const json_t *blame) {
    say(record, "message", ": both compute the same index");
    say(record, "fix",
        "If each is meant to have its own element, bring %s into the index. If they are meant to share one, update it "
        "with an atomic, or let only one of them store.",
        get_text(blame, "name"));
    return string_format("the two differ in %s, and nothing in '%s' comes from that", get_text(blame, "name"),
                         get_text(blame, "text"));
}

void say_blame(json_t *record, const struct finding *finding) {
    static const struct {
        const char *kind;
        json_t *(*word)(json_t *record, const json_t *blame);
    } wordings[] = {{"wrapped-shift", word_shift},         {"overflow", word_overflow},
                    {"wrong-stride", word_stride},         {"loose-bound", word_loose_bound},
                    {"missing-bound", word_missing_bound}, {"missing-id", word_missing_id}};
    const json_t *blame = json_object_get(record, "blame");
    for (size_t i = 0; i < sizeof wordings / sizeof *wordings; i++) {
        if (!text_is(blame, "kind", wordings[i].kind)) continue;
        bool kind_says_more = wordings[i].word == word_missing_bound &&
                              (finding->cause == CAUSE_ROUNDED_UP || finding->kind != KIND_OUT_OF_BOUNDS);
        if (!kind_says_more) json_object_del(record, "fix");
        note_at(record, blame, wordings[i].word(record, blame));
    }
}

void say_arguments(json_t *record) {
    const json_t *arguments = json_object_get(record, "arguments");
    json_auto_t *line = json_object();
    for (size_t i = 0; i < json_array_size(arguments); i++)
        say(line, "text", "%s%s = %s", i ? ", " : "", get_text(json_array_get(arguments, i), "name"),
            get_text(json_array_get(arguments, i), "value"));
    if (arguments) say_detail(record, "arguments: %s", get_text(line, "text"));
}
