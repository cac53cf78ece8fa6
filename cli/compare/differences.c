#include "cli/compare/differences.h"

#include "common/scalars.h"
#include "layer/replay/captured/compare.h"
#include "report/source.h"
#include "report/wording.h"

#include <inttypes.h>
#include <string.h>

static const json_t *field_of(const struct recorded *launch, const char *key) {
    return json_object_get(launch->captured.manifest, key);
}

/* By its name, since another version of the program may have other arguments. */
static const json_t *counterpart(const struct recorded *other, const json_t *arg, size_t index) {
    const json_t *args = field_of(other, "args");
    for (size_t i = 0; i < json_array_size(args) && has_field(arg, "name"); i++)
        if (text_is(json_array_get(args, i), "name", get_text(arg, "name"))) return json_array_get(args, i);
    return json_array_get(args, index);
}

static struct phrase phrase_argument(const json_t *arg, size_t index) {
    return has_field(arg, "name") ? phrase("'%.200s' (argument %zu)", get_text(arg, "name"), index)
                                  : phrase("argument %zu", index);
}

struct sides {
    const struct recorded *pair;
    const json_t *entries[2];
    struct phrase name;
};

static const char *layout_of(const json_t *entry) {
    return *get_text(entry, "layout") ? get_text(entry, "layout") : "C";
}

static void say_mismatch(json_t *lines, const struct sides *sides, const char *when, const struct mismatch *mismatch) {
    const json_t *entry = sides->entries[0];
    uint64_t each = strlen(layout_of(entry)), first = mismatch->ranges[0][0];
    struct phrase where =
        has_field(entry, "layout") ? phrase("element %" PRIu64, first / each) : phrase("byte %" PRIu64, first);
    if (each != scalar_size(mismatch->letter)) where = phrase("byte %" PRIu64 " of %s", first % each, where.text);
    json_array_append_new(lines,
                          string_format("%s of %s%s is %s in %s, but %s in %s", where.text, sides->name.text, when,
                                        phrase_value(mismatch->letter, mismatch->own).text, sides->pair[0].run,
                                        phrase_value(mismatch->letter, mismatch->reference).text, sides->pair[1].run));
    if (mismatch->values > 1)
        json_array_append_new(lines, string_format("  %" PRIu64 " values differ, in bytes %" PRIu64 "..%" PRIu64,
                                                   mismatch->values, first, mismatch->end - 1));
}

/* Bytes that neither run's kernel changed are no result, and may be any that were lying there. */
static void compare_results(json_t *lines, const struct sides *sides, double tolerance) {
    struct view one = recorded_view(&sides->pair[0], sides->entries[0]),
                two = recorded_view(&sides->pair[1], sides->entries[1]);
    if (!one.after || !two.after) return;
    size_t size = MIN(one.size, two.size), period = strlen(layout_of(sides->entries[0]));
    g_autofree unsigned char *second = g_memdup2(two.after, size);
    for (size_t at = 0, length = 0; at < size; at += length) {
        length = MIN(MAX(scalar_size(layout_of(sides->entries[0])[at % period]), 1), size - at);
        if (!memcmp(one.before + at, one.after + at, length) && !memcmp(two.before + at, two.after + at, length))
            memcpy(second + at, one.after + at, length);
    }
    struct mismatch mismatch = {0};
    struct comparison comparison = {two.before, one.after, second, size, layout_of(sides->entries[0]),
                                    tolerance,  false};
    bool may_be_real = !strcmp(comparison.layout, "C") && !get_flag(sides->pair[0].captured.manifest, "only_integers");
    if (may_be_real && compare_as_reals(&comparison)) return;
    if (size && compare(&comparison, &mismatch) == LIKENESS_DIFFERENT) say_mismatch(lines, sides, "", &mismatch);
}

static bool is_an_argument(const struct recorded *launch, size_t memory) {
    const json_t *args = field_of(launch, "args");
    for (size_t i = 0; i < json_array_size(args); i++) {
        const json_t *arg = json_array_get(args, i);
        if (has_field(arg, "memory") && get_number(arg, "memory") == (int64_t)memory) return true;
    }
    return false;
}

static json_t *compare_each(const struct recorded pair[2], double tolerance,
                            void (*take)(json_t *, const struct sides *, double)) {
    json_t *lines = json_array();
    const json_t *args = field_of(&pair[0], "args"), *memory = field_of(&pair[0], "memory");
    for (size_t i = 0; i < json_array_size(args); i++) {
        const json_t *arg = json_array_get(args, i);
        take(lines, &(struct sides){pair, {arg, counterpart(&pair[1], arg, i)}, phrase_argument(arg, i)}, tolerance);
    }
    for (size_t i = 0; i < json_array_size(memory); i++) {
        json_auto_t *entry = json_pack("{sI}", "memory", (json_int_t)i);
        if (!is_an_argument(&pair[0], i))
            take(lines,
                 &(struct sides){pair, {entry, entry}, phrase("an allocation that is no argument (memory-%zu.bin)", i)},
                 tolerance);
    }
    return lines;
}

json_t *differences_in_results(const struct recorded pair[2], double tolerance) {
    return compare_each(pair, tolerance, compare_results);
}

static void compare_inputs(json_t *lines, const struct sides *sides, double tolerance) {
    struct view views[2];
    g_autoptr(GByteArray) first = recorded_value(&sides->pair[0], sides->entries[0]);
    g_autoptr(GByteArray) second = recorded_value(&sides->pair[1], sides->entries[1]);
    for (size_t i = 0; i < 2; i++) {
        const GByteArray *value = i ? second : first;
        views[i] =
            value ? (struct view){value->data, NULL, value->len} : recorded_view(&sides->pair[i], sides->entries[i]);
        if (!views[i].before) views[i].size = (size_t)get_number(sides->entries[i], "size");
    }
    if (views[0].size != views[1].size)
        json_array_append_new(lines,
                              string_format("%s has %zu bytes in %s, but %zu in %s", sides->name.text, views[0].size,
                                            sides->pair[0].run, views[1].size, sides->pair[1].run));
    size_t size = MIN(views[0].size, views[1].size);
    if (!views[0].before || !views[1].before || !size || json_is_false(json_object_get(sides->entries[0], "read")))
        return;
    g_autofree unsigned char *zeros = g_malloc0(size);
    struct mismatch mismatch = {0};
    struct comparison comparison = {
        zeros, views[0].before, views[1].before, size, layout_of(sides->entries[0]), first ? 0 : tolerance, false};
    if (compare(&comparison, &mismatch) != LIKENESS_DIFFERENT) return;
    if (!first || scalar_size(mismatch.letter) != size)
        say_mismatch(lines, sides, first ? "" : ", before the launch,", &mismatch);
    else
        json_array_append_new(lines, string_format("%s is %s in %s, but %s in %s", sides->name.text,
                                                   phrase_value(mismatch.letter, mismatch.own).text, sides->pair[0].run,
                                                   phrase_value(mismatch.letter, mismatch.reference).text,
                                                   sides->pair[1].run));
}

static void compare_fields(json_t *lines, const struct recorded pair[2], const char *what, const json_t *one,
                           const json_t *two) {
    if (one == two || json_equal(one, two)) return;
    g_autofree char *first = json_dumps(one, JSON_ENCODE_ANY), *second = json_dumps(two, JSON_ENCODE_ANY);
    json_array_append_new(lines, string_format("%s: %s in %s, but %s in %s", what, first ? first : "none", pair[0].run,
                                               second ? second : "none", pair[1].run));
}

json_t *differences_in_inputs(const struct recorded pair[2], double tolerance) {
    static const char *const sizes[][2] = {
        {"global_size", "global size"}, {"local_size", "local size"}, {"offset", "offset"}};
    json_t *lines = compare_each(pair, tolerance, compare_inputs);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        compare_fields(lines, pair, sizes[i][1], field_of(&pair[0], sizes[i][0]), field_of(&pair[1], sizes[i][0]));
    return lines;
}

static void compare_sources(json_t *lines, const struct recorded pair[2], const json_t *const units[2]) {
    const struct file *files[] = {file_of(pair[0].captured.files, units[0]), file_of(pair[1].captured.files, units[1])};
    if (!files[0] || !files[1] ||
        (files[0]->size == files[1]->size && !memcmp(files[0]->bytes, files[1]->bytes, files[0]->size)))
        return;
    if (get_flag(units[0], "binary") || get_flag(units[1], "binary")) {
        json_array_append_new(lines, json_string("the binaries differ"));
        return;
    }
    const char *texts[] = {(const char *)files[0]->bytes, (const char *)files[1]->bytes};
    for (size_t number = 1; *texts[0] || *texts[1]; number++) {
        struct line at[] = {source_next_line(&texts[0]), source_next_line(&texts[1])};
        if (at[0].size == at[1].size && (!at[0].size || !memcmp(at[0].at, at[1].at, at[0].size))) continue;
        json_array_append_new(lines, json_string("the sources differ, first here:"));
        for (size_t i = 0; i < 2; i++)
            json_array_append_new(lines, string_format("  %s/%s:%zu: %.*s", pair[i].folder, files[i]->name, number,
                                                       (int)MIN(at[i].size, 200), at[i].at ? at[i].at : ""));
        return;
    }
}

json_t *differences_in_builds(const struct recorded pair[2]) {
    json_t *lines = json_array();
    compare_fields(lines, pair, "device", field_of(&pair[0], "device"), field_of(&pair[1], "device"));
    compare_fields(lines, pair, "driver", field_of(&pair[0], "driver"), field_of(&pair[1], "driver"));
    compare_fields(lines, pair, "link options", field_of(&pair[0], "link_options"), field_of(&pair[1], "link_options"));
    for (size_t i = 0; i < json_array_size(field_of(&pair[0], "units")); i++) {
        const json_t *const units[] = {json_array_get(field_of(&pair[0], "units"), i),
                                       json_array_get(field_of(&pair[1], "units"), i)};
        compare_fields(lines, pair, "build options", json_object_get(units[0], "options"),
                       json_object_get(units[1], "options"));
        compare_sources(lines, pair, units);
    }
    return lines;
}
