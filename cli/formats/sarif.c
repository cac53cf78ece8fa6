/* SARIF 2.1.0. Each kind is a rule, each finding a result, and each gap in coverage a notification. Kernel text that is
 * in no known file becomes an artifact that carries its own contents. */
#include "cli/base/squeeze.h"
#include "cli/formats/formats.h"
#include "cli/formats/markup.h"
#include "common/paths.h"
#include "report/source.h"
#include "report/story.h"
#include "report/tally.h"
#include "report/text.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
static const char ROOT_ID[] = "SRCROOT";

struct writer {
    const struct merged *merged;
    json_t *run;
    json_t *embedded;     /* the set of artifacts that have been written */
    json_t *fingerprints; /* how often each has been given */
    const char *root;     /* or NULL */
};

/* In a SARIF message, braces mark placeholders and brackets mark links. */
static json_t *message(const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "{", "{{", 0);
    g_string_replace(escaped, "}", "}}", 0);
    g_string_replace(escaped, "](", "\\](", 0);
    return json_pack("{ss}", "text", escaped->str);
}

/* GitHub asks for all three texts. */
static json_t *rule(enum kind kind) {
    json_t *made =
        json_pack("{ss s{ss sb}}", "id", kind_name(kind), "defaultConfiguration", "level",
                  kind_is_error(kind) ? "error" : "warning", "enabled", (KINDS_BY_DEFAULT & KIND_BIT(kind)) != 0);
    g_autofree char *help = g_strdup_printf("%s The section '%s' of clsan's kinds.md has an example and its repair.",
                                            kind_meaning(kind), kind_name(kind));
    put_text(put_object(made, "shortDescription"), "text", kind_meaning(kind));
    put_text(put_object(made, "fullDescription"), "text", kind_meaning(kind));
    put_text(put_object(made, "help"), "text", help);
    return made;
}

static json_t *artifact_at(const char *path) {
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return json_pack("{ss+}", "uri", g_path_is_absolute(path) ? "file://" : "", escaped);
}

static void set_root(json_t *run, const char *root) {
    g_autofree char *directory = g_build_filename(root, "/", NULL);
    json_object_set_new(put_object(run, "originalUriBaseIds"), ROOT_ID, artifact_at(directory));
}

/* Without --source-root, the root is the one that the run itself named files from. */
static json_t *file_artifact(struct writer *writer, const json_t *at, bool is_origin) {
    const char *file = get_text(at, "file"), *directory = get_text(at, "directory");
    if (!is_origin || g_path_is_absolute(file)) return artifact_at(file);
    if (!writer->root && *directory) set_root(writer->run, writer->root = directory);
    g_autofree char *path = g_build_filename(directory, file, NULL);
    if (*directory && strcmp(directory, writer->root) != 0) return artifact_at(path);
    json_t *artifact = artifact_at(file);
    put_text(artifact, "uriBaseId", ROOT_ID);
    return artifact;
}

static json_t *artifact_of(struct writer *writer, const json_t *finding, const json_t *place) {
    const json_t *at = place_in_file(place);
    if (*get_text(at, "file")) return file_artifact(writer, at, at != place && at != json_object_get(place, "host"));
    const char *id = get_text(place, "source"), *kernel = get_text(finding, "kernel");
    g_autofree char *name = g_strdup_printf("kernels/%s%s%.8s.cl", *kernel ? kernel : "host", *id ? "-" : "", id);
    if (has_field(writer->merged->sources, id) && !has_field(writer->embedded, name)) {
        json_object_set_new(writer->embedded, name, json_true());
        put_item(writer->run, "artifacts",
                 json_pack("{so ss s{ss}}", "location", artifact_at(name), "sourceLanguage", "opencl", "contents",
                           "text", get_text(writer->merged->sources, id)));
    }
    return artifact_at(name);
}

static json_t *region_of(const json_t *place) {
    const json_t *at = place_in_file(place), *mark = json_object_get(place, "mark");
    if (get_number(at, "line") < 1) return NULL;
    json_t *region = json_pack("{sI}", "startLine", (json_int_t)get_number(at, "line"));
    if (get_number(at, "column") < 1) return region;
    bool counts_its_own = has_field(at, "character") || !has_field(place, "column");
    int64_t column = place_character(counts_its_own ? at : place) + 1;
    put_number(region, "startColumn", column);
    if (item_number(mark, 0) >= 0 && item_number(mark, 1) > item_number(mark, 0)) {
        put_number(region, "endColumn", column);
        put_more(region, "endColumn", item_number(mark, 1) - item_number(mark, 0));
    }
    return region;
}

static json_t *location(struct writer *writer, const json_t *finding, const json_t *place) {
    json_t *made = json_pack("{s{so so*}}", "physicalLocation", "artifactLocation", artifact_of(writer, finding, place),
                             "region", region_of(place));
    if (*get_text(finding, "kernel"))
        put_item(made, "logicalLocations",
                 json_pack("{ss ss}", "name", get_text(finding, "kernel"), "kind", "function"));
    return made;
}

static void relate(struct writer *writer, json_t *result, const json_t *finding, const json_t *place,
                   const char *text) {
    if (!has_field(place_in_file(place), "line")) return;
    json_t *related = location(writer, finding, place);
    put_number(related, "id", (int64_t)json_array_size(json_object_get(result, "relatedLocations")) + 1);
    json_object_set_new(related, "message", message(text));
    put_item(result, "relatedLocations", related);
}

static GString *side_text(const json_t *side) {
    const char *text = has_field(side, "code") ? get_text(side, "code") : get_text(side, "call");
    const char *comment = strstr(text, "//");
    return squeeze(text, comment ? (size_t)(comment - text) : strlen(text));
}

/* Made of nothing that changes when lines move, or when a race is met from its other side. Findings that it cannot
 * tell apart are numbered in the order of their places. */
static json_t *fingerprint(struct writer *writer, const json_t *finding) {
    g_autoptr(GString) one = side_text(json_object_get(finding, "access"));
    g_autoptr(GString) other = side_text(json_object_get(finding, "other"));
    bool in_order = strcmp(one->str, other->str) < 0;
    struct digest digest = {0};
    digest_add_text(&digest, get_text(finding, "kind"));
    digest_add_text(&digest, get_text(finding, "kernel"));
    digest_add_text(&digest, in_order ? one->str : other->str);
    digest_add_text(&digest, in_order ? other->str : one->str);
    struct id id = id_of(digest);
    put_more(writer->fingerprints, id.text, 1);
    return json_pack("{so}", "clsanPlace/v1",
                     string_format("%s:%" PRId64, id.text, get_number(writer->fingerprints, id.text)));
}

static json_t *explanation(const json_t *finding) {
    const json_t *details = json_object_get(finding, "details");
    g_autoptr(GString) text = g_string_new(get_text(finding, "message"));
    g_string_append_c(text, '.');
    for (size_t side = 0; side < 2; side++) {
        const json_t *access = json_object_get(finding, record_sides[side]);
        json_auto_t *heading = story_heading(finding, access), *rows = story_rows(access);
        for (size_t i = 0; heading && i < json_array_size(rows); i++)
            g_string_append_printf(text, "%s%s%s%s", i ? "; " : "\n", i ? "" : json_string_value(heading),
                                   i ? "" : ": ", get_text(json_array_get(rows, i), "words"));
    }
    for (size_t i = 0; i < json_array_size(details); i++) g_string_append_printf(text, "\n%s", item_text(details, i));
    if (has_field(finding, "why")) g_string_append_printf(text, "\nWhy: %s", get_text(finding, "why"));
    if (has_field(finding, "fix")) g_string_append_printf(text, "\nFix: %s", get_text(finding, "fix"));
    return message(text->str);
}

static json_t *suppressions_of(const json_t *finding) {
    const json_t *rule = json_object_get(finding, "suppressed_by");
    if (!text_is(finding, "type", "suppressed")) return json_array();
    if (!rule) return json_pack("[{ss}]", "kind", "inSource");
    return json_pack("[{ss so}]", "kind", "external", "justification",
                     string_format("%s:%" PRId64, basename(get_text(rule, "file")), get_number(rule, "line")));
}

static json_t *result_of(struct writer *writer, const json_t *finding) {
    const json_t *notes = json_object_get(finding, "notes");
    json_t *result =
        json_pack("{ss ss so s[o] so sI}", "ruleId", get_text(finding, "kind"), "level", get_text(finding, "severity"),
                  "message", explanation(finding), "locations",
                  location(writer, finding, json_object_get(finding, "access")), "partialFingerprints",
                  fingerprint(writer, finding), "occurrenceCount", (json_int_t)get_number(finding, "count"));
    for (size_t i = 0; i < json_array_size(notes); i++)
        relate(writer, result, finding, json_array_get(notes, i), get_text(json_array_get(notes, i), "message"));
    if (!notes) relate(writer, result, finding, json_object_get(finding, "other"), "the other side is here");
    /* SARIF asks that all results of a run have this, or none. */
    if (json_array_size(writer->merged->accepted))
        json_object_set_new(result, "suppressions", suppressions_of(finding));
    if (has_field(finding, "ranks"))
        json_object_set(put_object(result, "properties"), "ranks", json_object_get(finding, "ranks"));
    return result;
}

static json_t *invocation(const struct merged *merged) {
    const char *loss = tally_loss(merged->summary);
    json_t *made = json_pack("{sb}", "executionSuccessful", !loss && !get_number(merged->summary, "unfinished"));
    g_autofree char *said = loss ? g_strconcat("A record is lost: ", loss, NULL) : NULL;
    if (said)
        put_item(made, "toolExecutionNotifications", json_pack("{ss so}", "level", "error", "message", message(said)));
    for (size_t i = 0; i < json_array_size(merged->unchecked); i++) {
        const json_t *gap = json_array_get(merged->unchecked, i);
        g_autofree char *text = plain_record(text_unchecked, gap);
        put_item(
            made, "toolExecutionNotifications",
            json_pack("{ss so}", "level", get_flag(gap, "filtered") ? "note" : "warning", "message", message(text)));
    }
    return made;
}

void sarif_write(FILE *out, const struct merged *merged, const struct options *options) {
    json_t *driver = json_pack("{ss ss}", "name", "clsan", "semanticVersion", CLSAN_VERSION);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) put_item(driver, "rules", rule(kind));
    json_t *run = json_pack("{s{so} s[o] ss s[]}", "tool", "driver", driver, "invocations", invocation(merged),
                            "columnKind", "unicodeCodePoints", "results");
    g_autofree char *given = options->source_root ? path_expand(options->source_root, getpid()) : NULL;
    g_autofree char *root = given ? realpath(given, NULL) : NULL;
    if (root) set_root(run, root);
    json_auto_t *embedded = json_object(), *fingerprints = json_object();
    struct writer writer = {merged, run, embedded, fingerprints, root};
    for (size_t i = 0; i < json_array_size(merged->findings); i++)
        put_item(run, "results", result_of(&writer, json_array_get(merged->findings, i)));
    for (size_t i = 0; i < json_array_size(merged->accepted); i++)
        put_item(run, "results", result_of(&writer, json_array_get(merged->accepted, i)));
    json_auto_t *log = json_pack("{ss ss s[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run);
    json_dumpf(log, out, JSON_INDENT(1));
    fputc('\n', out);
}
