/* JUnit XML: a test case for each finding, suppressed or not, for each gap in coverage, and for each kernel that has
 * neither. A case fails exactly when it fails the run. */
#include "cli/formats/formats.h"
#include "cli/formats/markup.h"
#include "report/tally.h"
#include "report/text.h"

#include <glib.h>

/* The root's attributes count the cases, so they are gathered first. `element` is "failure", "skipped" or NULL. */
static json_t *add_case(json_t *suite, const char *kernel, const char *name, const char *element) {
    /* GitLab shows only the first of the cases that have one name. */
    g_autofree char *key = g_strconcat(kernel, "\n", name, NULL);
    put_more(put_object(suite, "names"), key, 1);
    int number = (int)get_number(json_object_get(suite, "names"), key);
    g_autofree char *own = number > 1 ? g_strdup_printf("%s (%d)", name, number) : g_strdup(name);
    json_t *test = json_pack("{ss ss ss*}", "kernel", *kernel ? kernel : "host", "name", own, "element", element);
    put_item(suite, "cases", test);
    if (element) put_more(suite, element, 1);
    json_object_set_new(put_object(suite, "named"), kernel, json_true());
    return test;
}

static void add_finding(json_t *suite, const json_t *finding, const struct options *options) {
    bool is_suppressed = text_is(finding, "type", "suppressed");
    const json_t *access = json_object_get(finding, "access"), *others = json_object_get(finding, "other_kernels");
    g_autofree char *place = plain_place(finding, access), *text = plain_record(text_finding, finding);
    g_autofree char *name =
        g_strdup_printf("%s%s at %s", is_suppressed ? "suppressed: " : "", get_text(finding, "kind"), place);
    bool fails = text_is(finding, "severity", "error") || options->warnings_as_errors;
    json_t *test = add_case(suite, get_text(finding, "kernel"), name,
                            is_suppressed ? "skipped"
                            : fails       ? "failure"
                                          : NULL);
    if (!is_suppressed) put_text(test, "type", get_text(finding, "kind"));
    put_text(test, "message", get_text(finding, "message"));
    put_text(test, "text", text);
    put_text(test, "file", get_text(place_in_file(access), "file"));
    for (size_t i = 0; i < json_array_size(others); i++)
        json_object_set_new(put_object(suite, "named"), item_text(others, i), json_true());
}

static void add_gap(json_t *suite, const json_t *gap, const struct options *options) {
    bool fails = options->require_checked && !get_flag(gap, "filtered");
    g_autofree char *text = plain_record(text_unchecked, gap);
    g_autofree char *name = g_strconcat("unchecked: ", get_text(gap, "reason"), NULL);
    json_t *test = add_case(suite, get_text(gap, "kernel"), name, fails ? "failure" : "skipped");
    put_text(test, "message", get_text(gap, "reason"));
    put_text(test, "text", text);
}

static json_t *gather(const struct merged *merged, const struct options *options) {
    json_t *suite = json_object(), *launches = NULL;
    for (size_t i = 0; i < json_array_size(merged->findings); i++)
        add_finding(suite, json_array_get(merged->findings, i), options);
    for (size_t i = 0; i < json_array_size(merged->accepted); i++)
        add_finding(suite, json_array_get(merged->accepted, i), options);
    for (size_t i = 0; i < json_array_size(merged->unchecked); i++)
        add_gap(suite, json_array_get(merged->unchecked, i), options);
    const char *kernel = NULL;
    json_object_foreach (json_object_get(merged->summary, "kernels"), kernel, launches) {
        if (!has_field(json_object_get(suite, "named"), kernel)) add_case(suite, kernel, "no findings", NULL);
    }
    if (tally_loss(merged->summary))
        put_text(add_case(suite, "run", "a record is lost", "failure"), "message", tally_loss(merged->summary));
    const char *gap = tally_gap(merged->summary, options);
    bool fails_otherwise = tally_fails(merged->summary, options) && !get_number(suite, "failure");
    if (fails_otherwise || !has_field(suite, "cases"))
        put_text(add_case(suite, "run", "the whole run", fails_otherwise ? "failure" : NULL), "message",
                 gap ? gap : "a finding was counted, but its record is lost");
    return suite;
}

static void write_attribute(FILE *out, const json_t *test, const char *key) {
    if (!*get_text(test, key)) return;
    fprintf(out, " %s=\"", key);
    markup_text(out, get_text(test, key));
    fputc('"', out);
}

static void write_case(FILE *out, const json_t *test) {
    const char *element = get_text(test, "element");
    fputs("    <testcase classname=\"clsan.", out);
    markup_text(out, get_text(test, "kernel"));
    fputc('"', out);
    write_attribute(out, test, "name");
    write_attribute(out, test, "file");
    fputc('>', out);
    if (*element) {
        fprintf(out, "<%s", element);
        write_attribute(out, test, "type");
        write_attribute(out, test, "message");
        fputc('>', out);
    } else if (has_field(test, "text")) fprintf(out, "<%s>", element = "system-out");
    markup_text(out, get_text(test, "text"));
    if (*element) fprintf(out, "</%s>", element);
    fputs("</testcase>\n", out);
}

void junit_write(FILE *out, const struct merged *merged, const struct options *options) {
    json_auto_t *suite = gather(merged, options);
    const json_t *cases = json_object_get(suite, "cases");
    g_autofree char *counts = g_strdup_printf("name=\"clsan\" tests=\"%zu\" failures=\"%d\" errors=\"0\"",
                                              json_array_size(cases), (int)get_number(suite, "failure"));
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s skipped=\"%d\">\n",
            counts, counts, (int)get_number(suite, "skipped"));
    for (size_t i = 0; i < json_array_size(cases); i++) write_case(out, json_array_get(cases, i));
    fputs("  </testsuite>\n</testsuites>\n", out);
}
