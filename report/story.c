#include "report/story.h"

#include "common/scalars.h"
#include "common/wire.h"
#include "report/source.h"
#include "report/wording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SCALARS = 16 };

static void put_place(json_t *object, const json_t *place, const json_t *files) {
    const json_t *file = json_array_get(files, (size_t)item_number(place, 0));
    char *name = wire_to_text(json_array_get(file, 0)), *text = wire_to_text(json_array_get(file, 1));
    if (text)
        describe_place(object, &(struct place){name, text, (unsigned)item_number(place, 1),
                                               (unsigned)item_number(place, 2), (unsigned)item_number(place, 3)});
    free(name);
    free(text);
}

/* The same value, with text as records have it and with places spelt out. */
static json_t *from_wire(json_t *told, const json_t *files) {
    json_t *made = json_is_array(told) ? json_array() : json_is_object(told) ? json_object() : NULL, *each = NULL;
    for (size_t i = 0; i < json_array_size(told); i++)
        json_array_append_new(made, from_wire(json_array_get(told, i), files));
    const char *key = NULL;
    json_object_foreach (told, key, each) {
        if (!strcmp(key, "place")) put_place(made, each, files);
        else if (!json_is_array(each) || json_array_size(each)) json_object_set_new(made, key, from_wire(each, files));
    }
    if (json_is_array(told) || json_is_object(told)) return made;
    char *text = wire_to_text(told);
    made = text ? string_of(text, strlen(text)) : json_incref(told);
    free(text);
    return made;
}

static json_t *describe_argument(const struct argument *argument) {
    json_auto_t *line = json_object();
    size_t count = 0;
    for (size_t at = 0; at < argument->size && argument->layout[at] && count <= MOST_SCALARS; at++) {
        char letter = argument->layout[at];
        if (!scalar_size(letter) || at + scalar_size(letter) > argument->size) continue;
        say(line, "text", "%s%s", count ? ", " : "",
            count < MOST_SCALARS ? phrase_value(letter, scalar_bits(letter, argument->bytes + at)).text : "...");
        count++;
    }
    json_t *described = count ? json_object() : NULL;
    put_number(described, "arg", argument->index);
    put_text(described, "name", argument->name);
    put_text(described, "type", argument->type);
    json_object_set_new(described, "value", string_format(count > 1 ? "{%s}" : "%s", get_text(line, "text")));
    return described;
}

void story_describe(json_t *record, const struct finding *finding) {
    const struct access *sides[] = {&finding->access, &finding->other};
    for (size_t i = 0; i < 2; i++)
        if (sides[i]->story)
            json_object_update_new(json_object_get(record, record_sides[i]),
                                   from_wire(sides[i]->story, finding->story_files));
    if (finding->blame.told) json_object_set_new(record, "blame", from_wire(finding->blame.told, finding->blame.files));
    if (finding->group) put_text(record, "group", id_of((struct digest){finding->group, 0}).text);
    for (size_t i = 0; i < finding->argument_count; i++) {
        json_t *argument = describe_argument(&finding->arguments[i]);
        if (argument) put_item(record, "arguments", argument);
    }
}

void story_each_text(const struct finding *finding, void (*take)(const char *text)) {
    const json_t *tables[] = {finding->story_files,
                              finding->blame.files == finding->story_files ? NULL : finding->blame.files};
    for (size_t table = 0; table < 2; table++) {
        for (size_t i = 0; i < json_array_size(tables[table]); i++) {
            char *text = wire_to_text(json_array_get(json_array_get(tables[table], i), 1));
            if (text && *text) take(text);
            free(text);
        }
    }
}

json_t *story_heading(const json_t *finding, const json_t *side) {
    if (!has_field(side, "index") && !has_field(side, "values") && !has_field(side, "tests")) return NULL;
    struct finding launch = {.dimensions = (unsigned)json_array_size(json_object_get(finding, "global_size"))};
    struct access access = {.has_global_id = has_field(side, "global_id")};
    for (size_t i = 0; i < 3; i++) access.global_id[i] = (uint64_t)item_number(json_object_get(side, "global_id"), i);
    return string_format("values for %s", phrase_who(&launch, &access, "the work-item").text);
}

static void add_row(json_t *rows, json_t *words, const json_t *place) {
    json_array_append_new(rows,
                          json_pack("{so sO*}", "words", words, "place", has_field(place, "line") ? place : NULL));
}

json_t *story_rows(const json_t *side) {
    const json_t *index = json_object_get(side, "index"), *values = json_object_get(side, "values");
    const json_t *tests = json_object_get(side, "tests");
    json_t *rows = json_array();
    if (index && !text_is(index, "name", get_text(index, "value")) &&
        !text_is(json_array_get(values, 0), "name", get_text(index, "name")))
        add_row(rows, string_format("%s = %s", get_text(index, "name"), get_text(index, "value")), NULL);
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        add_row(rows,
                string_format(
                    "%s = %s%s", get_text(value, "name"), has_field(value, "value") ? get_text(value, "value") : "?",
                    has_field(value, "argument") ? phrase(" (argument %" PRId64 ")", get_number(value, "argument")).text
                                                 : ""),
                value);
    }
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *test = json_array_get(tests, i);
        add_row(rows,
                string_format("%s is %s", get_text(test, has_field(test, "operands") ? "operands" : "text"),
                              get_flag(test, "holds") ? "true" : "false"),
                test);
    }
    return rows;
}

static void visit_all(const json_t *list, void (*visit)(json_t *place, void *data), void *data) {
    for (size_t i = 0; i < json_array_size(list); i++) visit(json_array_get(list, i), data);
}

void story_each_place(const json_t *finding, void (*visit)(json_t *place, void *data), void *data) {
    static const char *const singles[] = {"access", "other", "barrier", "blame"};
    static const char *const lists[] = {"calls", "possible_calls", "values", "tests", "stores"};
    for (size_t i = 0; i < sizeof singles / sizeof *singles; i++) {
        json_t *place = json_object_get(finding, singles[i]);
        if (place) visit(place, data);
        if (has_field(place, "declaration")) visit(json_object_get(place, "declaration"), data);
        for (size_t k = 0; k < sizeof lists / sizeof *lists; k++)
            visit_all(json_object_get(place, lists[k]), visit, data);
    }
    visit_all(json_object_get(finding, "notes"), visit, data);
}

bool story_follows(const json_t *findings, size_t index) {
    const char *group = get_text(json_array_get(findings, index), "group");
    return index && *group && text_is(json_array_get(findings, index - 1), "group", group);
}
