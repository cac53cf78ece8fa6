/* Merges records. They may come from any version or tool, so no field is taken for granted. */
#include "cli/base/merge.h"

#include "cli/base/complain.h"
#include "common/files.h"
#include "common/paths.h"
#include "report/tally.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct merged merge_start(const struct options *options) {
    struct merged merged = {.findings = json_array(),
                            .unchecked = json_array(),
                            .sources = json_object(),
                            .summary = record_of_type("summary"),
                            .accepted = json_array(),
                            .processes = json_object(),
                            .seen = json_object()};
    put_number(merged.summary, "format", RECORD_FORMAT);
    for (size_t i = 0; i < options->suppressions.count; i++) {
        g_autofree char *path = path_expand(options->suppressions.at[i], getpid());
        if (!suppress_load(&merged.rules, path, complain)) exit(STATUS_MISUSE);
    }
    return merged;
}

void merge_lose(struct merged *merged, const char *format, ...) {
    if (tally_loss(merged->summary)) return;
    va_list arguments;
    va_start(arguments, format);
    json_object_set_new(merged->summary, "lost", string_vformat(format, arguments));
    va_end(arguments);
}

/* Takes over `fact`. */
static bool is_news(struct merged *merged, char *fact) {
    bool is_new = !has_field(merged->seen, fact);
    if (is_new) json_object_set_new(merged->seen, fact, json_true());
    g_free(fact);
    return is_new;
}

static char *process_key(const json_t *record) {
    return g_strdup_printf("%" PRId64 " %" PRId64 " %s", get_number(record, "pid"), get_number(record, "rank"),
                           get_text(record, "job"));
}

static json_t *process_of(struct merged *merged, const json_t *record) {
    g_autofree char *key = process_key(record);
    return put_object(merged->processes, key);
}

static void add_member(struct merged *merged, json_t *finding, const char *list, const json_t *number) {
    json_int_t value = json_integer_value(number);
    if (json_is_integer(number) && is_news(merged, g_strdup_printf("%p %s %lld", (void *)finding, list, value)))
        put_item(finding, list, json_integer(value));
}

/* A record names one rank or process, or a list of them if it has been merged before. */
static void add_members(struct merged *merged, json_t *finding, const json_t *record, const char *one,
                        const char *list) {
    json_auto_t *listed = json_incref(json_object_get(record, list));
    if (finding == record) json_object_del(finding, list);
    for (size_t i = 0; i < json_array_size(listed); i++) add_member(merged, finding, list, json_array_get(listed, i));
    if (!listed) add_member(merged, finding, list, json_object_get(record, one));
}

static void add_kernels(json_t *finding, const json_t *record) {
    const json_t *kernels = json_object_get(record, "other_kernels");
    for (size_t i = 0; i < json_array_size(kernels); i++)
        if (!text_is(finding, "kernel", item_text(kernels, i)))
            put_unique(finding, "other_kernels", json_string(item_text(kernels, i)));
}

static void fill_in(json_t *record) {
    const char *name = get_text(record, "kind");
    enum kind kind = kind_named(name, strlen(name));
    bool is_warning = kind < KIND_COUNT && !kind_is_error(kind);
    if (*get_text(record, "severity")) is_warning = !g_ascii_strcasecmp(get_text(record, "severity"), "warning");
    put_text(record, "severity", is_warning ? "warning" : "error");
    if (kind < KIND_COUNT) put_text(record, "kind", kind_name(kind));
    if (!*get_text(record, "message"))
        put_text(record, "message", kind < KIND_COUNT ? kind_meaning(kind) : "a finding");
    if (get_number(record, "count") < 1) put_number(record, "count", 1);
}

/* Returns the finding that the record is, or repeats. */
static json_t *enter(struct ledger *ledger, json_t *record) {
    json_t *finding = ledger_repeated(ledger, record);
    if (finding) {
        ledger_repeat(ledger, finding, record);
        add_kernels(finding, record);
    } else ledger_add(ledger, finding = record);
    return finding;
}

/* A rule that accepts a finding need not accept its variants, which have no sentences of their own. */
static void add_variants(struct merged *merged, json_t *finding, const json_t *variants) {
    static const char *const shared[] = {"type", "kind", "severity", "application", "program", "source", "misuse"};
    for (size_t i = 0; finding && i < json_array_size(variants); i++) {
        json_auto_t *record = json_object();
        json_object_update(record, json_array_get(variants, i));
        for (size_t k = 0; k < G_N_ELEMENTS(shared); k++)
            if (has_field(finding, shared[k])) json_object_set(record, shared[k], json_object_get(finding, shared[k]));
        fill_in(record);
        bool was_suppressed = has_field(finding, "suppressed_by");
        bool is_suppressed = suppress_matches(&merged->rules, record);
        if (was_suppressed && !is_suppressed) enter(&merged->reported, record);
        else if (was_suppressed == is_suppressed)
            ledger_vary(is_suppressed ? &merged->suppressed : &merged->reported, finding, record);
    }
}

static void merge_suppressed(struct merged *merged, json_t *record) {
    fill_in(record);
    suppress_matches(&merged->rules, record);
    enter(&merged->suppressed_before, record);
}

static void merge_finding(struct merged *merged, json_t *record) {
    fill_in(record);
    json_auto_t *variants = json_incref(json_object_get(record, "variants"));
    json_object_del(record, "variants");
    json_object_del(record, "suppressed_by");
    json_t *finding = enter(suppress_matches(&merged->rules, record) ? &merged->suppressed : &merged->reported, record);
    add_variants(merged, finding, variants);
    add_members(merged, finding, record, "rank", "ranks");
    add_members(merged, finding, record, "pid", "pids");
    json_t *process = process_of(merged, record);
    json_object_set(put_object(process, "findings"), get_text(record, "id"), finding);
    put_more(process, text_is(record, "severity", "error") ? "errors" : "warnings", 1);
}

static void merge_unchecked(struct merged *merged, json_t *record) {
    process_of(merged, record);
    g_autofree char *kinds = json_dumps(json_object_get(record, "kinds"), JSON_COMPACT);
    if (!is_news(merged, g_strjoin("\n", get_text(record, "kernel"), get_text(record, "reason"), kinds, NULL))) return;
    json_array_append(merged->unchecked, record);
    if (!get_flag(record, "filtered")) put_more(merged->summary, "gaps", 1);
}

static void add_launches(json_t *totals, json_t *kernels) {
    const char *name = NULL, *coverage = NULL;
    json_t *counts = NULL, *count = NULL;
    json_object_foreach (kernels, name, counts) {
        json_object_foreach (counts, coverage, count) {
            put_more(put_object(totals, name), coverage, json_integer_value(count));
        }
    }
}

/* A finding is written when it is first seen; the summary says how often it came again. */
static void add_repeats(struct merged *merged, const json_t *process, json_t *repeats) {
    const char *id = NULL;
    json_t *repeat = NULL;
    json_object_foreach (repeats, id, repeat) {
        json_t *finding = json_object_get(json_object_get(process, "findings"), id);
        put_more(finding, "count", get_number(repeat, "count"));
        add_kernels(finding, repeat);
        add_variants(merged, finding, json_object_get(repeat, "variants"));
    }
}

static char *rule_fact(const json_t *rule) {
    return g_strdup_printf("used %s:%" PRId64, get_text(rule, "file"), get_number(rule, "line"));
}

static void merge_summary(struct merged *merged, const json_t *record) {
    static const char *const sums[] = {"launches",   "checked",    "filtered", "refused",
                                       "suppressed", "unfinished", "damaged"};
    static const char *const severities[] = {"errors", "warnings"};
    if (get_number(record, "format") > RECORD_FORMAT && is_news(merged, g_strdup("newer")))
        complain("these records are of a newer format; some of what they say may be left out");
    const json_t *process = process_of(merged, record), *used = json_object_get(record, "used_suppressions");
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++) put_more(merged->summary, sums[i], get_number(record, sums[i]));
    /* A finding that was counted but could not be written still fails the run. */
    for (size_t i = 0; i < G_N_ELEMENTS(severities); i++) {
        int64_t counted = get_number(record, severities[i]), written = get_number(process, severities[i]);
        put_more(merged->summary, severities[i], counted > written ? counted - written : 0);
    }
    if (tally_loss(record)) merge_lose(merged, "%s", tally_loss(record));
    if (has_field(record, "shown")) put_number(merged->summary, "shown", get_number(record, "shown"));
    put_more(merged->summary, "processes", has_field(record, "processes") ? get_number(record, "processes") : 1);
    add_launches(put_object(merged->summary, "kernels"), json_object_get(record, "kernels"));
    add_repeats(merged, process, json_object_get(record, "repeats"));
    for (size_t i = 0; i < json_array_size(used); i++) is_news(merged, rule_fact(json_array_get(used, i)));
    g_autofree char *key = process_key(record);
    json_object_del(merged->processes, key);
}

/* Writes what a process could not, but only to the file that the command itself was given. */
static void merge_unwritten(struct merged *merged, const json_t *record) {
    g_autofree char *path = merged->json ? path_expand(merged->json, (int)get_number(record, "pid")) : NULL;
    g_autofree char *line = record_line(json_object_get(record, "record"));
    if (!path || !line || !text_is(record, "file", path))
        merge_lose(merged, "cannot write to %s: %s", get_text(record, "file"), get_text(record, "cause"));
    else if (!file_make_parents(path, 0777) || !file_append(path, O_CREAT, line, strlen(line)))
        merge_lose(merged, "cannot write to %s: %s", path, strerror(errno));
}

bool merge_record(struct merged *merged, json_t *record) {
    if (text_is(record, "type", "finding")) merge_finding(merged, record);
    else if (text_is(record, "type", "suppressed")) merge_suppressed(merged, record);
    else if (text_is(record, "type", "unchecked")) merge_unchecked(merged, record);
    else if (text_is(record, "type", "summary")) merge_summary(merged, record);
    else if (text_is(record, "type", "unwritten")) merge_unwritten(merged, record);
    else if (text_is(record, "type", "start")) process_of(merged, record);
    else if (text_is(record, "type", "source"))
        put_text(merged->sources, get_text(record, "id"), get_text(record, "text"));
    else return false;
    return true;
}

void merge_end_file(struct merged *merged) {
    put_more(merged->summary, "unfinished", (int64_t)json_object_size(merged->processes));
    put_more(merged->summary, "processes", (int64_t)json_object_size(merged->processes));
    json_object_clear(merged->processes);
}

static int compare_numbers(int64_t a, int64_t b) { return (a > b) - (a < b); }

static int by_value(const void *a, const void *b) {
    return compare_numbers(json_integer_value(*(json_t *const *)a), json_integer_value(*(json_t *const *)b));
}

static int by_place(const void *a, const void *b) {
    const json_t *x = *(json_t *const *)a, *y = *(json_t *const *)b;
    const json_t *x_at = json_object_get(x, "access"), *y_at = json_object_get(y, "access");
    int order = strcmp(get_text(x, "severity"), get_text(y, "severity"));
    if (!order) order = strcmp(get_text(x, "kernel"), get_text(y, "kernel"));
    if (!order) order = strcmp(get_text(x_at, "file"), get_text(y_at, "file"));
    if (!order) order = compare_numbers(get_number(x_at, "line"), get_number(y_at, "line"));
    if (!order) order = compare_numbers(get_number(x_at, "column"), get_number(y_at, "column"));
    return order ? order : strcmp(get_text(x, "kind"), get_text(y, "kind"));
}

static void sort_array(json_t *array, GCompareFunc compare) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(array); i++) g_ptr_array_add(items, json_incref(json_array_get(array, i)));
    g_ptr_array_sort(items, compare);
    for (size_t i = 0; i < items->len; i++) json_array_set_new(array, i, items->pdata[i]);
}

/* Moves each finding behind the first that has its cause. */
static void gather_groups(json_t *findings) {
    json_auto_t *members = json_object(), *groups = json_array();
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        const char *name = get_text(finding, "group");
        if (!*name || !has_field(members, name)) {
            json_object_set_new(members, name, json_array());
            json_array_append(groups, json_object_get(members, name));
        }
        json_array_append(json_object_get(members, name), finding);
    }
    json_array_clear(findings);
    for (size_t i = 0; i < json_array_size(groups); i++) json_array_extend(findings, json_array_get(groups, i));
}

void merge_finish(struct merged *merged) {
    json_array_extend(merged->findings, merged->reported.findings);
    sort_array(merged->findings, by_place);
    gather_groups(merged->findings);
    for (size_t i = 0; i < json_array_size(merged->findings); i++) {
        json_t *finding = json_array_get(merged->findings, i);
        put_more(merged->summary, text_is(finding, "severity", "error") ? "errors" : "warnings", 1);
        sort_array(json_object_get(finding, "ranks"), by_value);
    }
    put_more(merged->summary, "suppressed", (int64_t)json_array_size(merged->suppressed.findings));
    json_array_extend(merged->accepted, merged->suppressed.findings);
    json_array_extend(merged->accepted, merged->suppressed_before.findings);
    sort_array(merged->accepted, by_place);
    for (size_t i = 0; i < json_array_size(merged->accepted); i++)
        put_text(json_array_get(merged->accepted, i), "type", "suppressed");
    for (size_t i = 0; i < json_array_size(merged->rules.all); i++) {
        json_t *rule = json_array_get(merged->rules.all, i);
        g_autofree char *fact = rule_fact(rule);
        if (has_field(merged->seen, fact)) json_object_set_new(rule, "used", json_true());
    }
}

void merge_clear(struct merged *merged) {
    json_t *owned[] = {merged->findings, merged->unchecked, merged->sources, merged->summary,
                       merged->accepted, merged->processes, merged->seen};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++) json_decref(owned[i]);
    ledger_clear(&merged->reported);
    ledger_clear(&merged->suppressed);
    ledger_clear(&merged->suppressed_before);
    suppress_clear(&merged->rules);
}
