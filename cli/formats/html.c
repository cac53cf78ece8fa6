/* One page that needs nothing else: no script, no font, no request. It has the totals, a list of the findings, each
 * finding in full, and the launches of each kernel. */
#include "cli/formats/html.h"

#include "cli/formats/formats.h"
#include "cli/formats/markup.h"
#include "report/story.h"
#include "report/tally.h"

#include <glib.h>
#include <inttypes.h>

enum { FINDINGS_SHOWN = 1000 };

extern const char html_style[];

static void element(FILE *out, const char *opening, const char *text, const char *closing) {
    fputs(opening, out);
    markup_text(out, text);
    fputs(closing, out);
}

static void write_head(FILE *out, const struct merged *merged, const struct options *options) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>clsan report</title>\n",
          out);
    fprintf(out, "<style>\n%s</style>\n</head>\n<body>\n<header class=\"%s\"><h1>clsan report</h1><p>", html_style,
            tally_fails(merged->summary, options) || tally_loss(merged->summary) ? "failed" : "passed");
    tally_print(out, merged->summary);
    fputs("</p>", out);
    if (get_number(merged->summary, "unfinished"))
        fputs("<p>A process ended with no summary, so some launches are not counted.</p>", out);
    if (tally_loss(merged->summary)) element(out, "<p>A record is lost: ", tally_loss(merged->summary), "</p>");
    const char *gap = tally_gap(merged->summary, options);
    if (gap) element(out, "<p>--require-checked: ", gap, "</p>");
    fputs("</header>\n", out);
}

/* The merge has made the severity one of two words. */
static void write_badge(FILE *out, const json_t *finding) {
    const char *severity = get_text(finding, "severity");
    fprintf(out, "<span class=\"badge %s\">%s</span>", severity, severity);
}

static size_t followers_of(const json_t *findings, size_t index) {
    size_t count = 0;
    while (story_follows(findings, index + count + 1)) count++;
    return count;
}

static void write_index(FILE *out, const json_t *findings, size_t shown) {
    fputs("<h2>Findings</h2>\n", out);
    if (!shown) {
        fputs("<p>None.</p>\n", out);
        return;
    }
    fputs("<div class=\"scroll\"><table><tr><th></th><th>Kind</th><th>Kernel</th><th>Place</th>"
          "<th class=\"number\">Times</th></tr>\n",
          out);
    for (size_t i = 0; i < shown; i++) {
        const json_t *finding = json_array_get(findings, i);
        if (story_follows(findings, i)) continue;
        g_autofree char *place = plain_place(finding, json_object_get(finding, "access"));
        fputs("<tr><td>", out);
        write_badge(out, finding);
        fprintf(out, "</td><td><a href=\"#finding-%zu\">", i + 1);
        element(out, "", get_text(finding, "kind"), "</a></td>");
        element(out, "<td><code>", get_text(finding, "kernel"), "</code></td>");
        element(out, "<td><code>", place, "</code>");
        if (followers_of(findings, i)) fprintf(out, " and %zu more", followers_of(findings, i));
        fprintf(out, "</td><td class=\"number\">%" PRId64 "%s</td></tr>\n", get_number(finding, "count"),
                get_flag(finding, "count_saturated") ? "+" : "");
    }
    fputs("</table></div>\n", out);
    if (shown < json_array_size(findings))
        fprintf(out, "<p>These are the first %zu of %zu. The other formats hold them all.</p>\n", shown,
                json_array_size(findings));
}

static void write_facts(FILE *out, const json_t *finding) {
    const json_t *notes = json_object_get(finding, "notes"), *details = json_object_get(finding, "details");
    const json_t *ranks = json_object_get(finding, "ranks");
    fputs("<dl>", out);
    if (has_field(finding, "why")) element(out, "<dt>Why</dt><dd>", get_text(finding, "why"), "</dd>");
    if (has_field(finding, "fix")) element(out, "<dt>Fix</dt><dd>", get_text(finding, "fix"), "</dd>");
    if (notes || details) fputs("<dt>Facts</dt>", out);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        g_autofree char *place = plain_place(finding, json_array_get(notes, i));
        element(out, "<dd><code>", place, "</code>: ");
        element(out, "", get_text(json_array_get(notes, i), "message"), "</dd>");
    }
    for (size_t i = 0; i < json_array_size(details); i++)
        element(out, *item_text(details, i) == ' ' ? "<dd class=\"frame\">" : "<dd>", item_text(details, i), "</dd>");
    for (size_t i = 0; i < json_array_size(ranks); i++)
        fprintf(out, "%s%" PRId64, i ? ", " : "<dt>Ranks</dt><dd>", item_number(ranks, i));
    fputs(json_array_size(ranks) ? "</dd></dl>\n" : "</dl>\n", out);
}

static void write_values(FILE *out, const json_t *finding, const json_t *side) {
    json_auto_t *heading = story_heading(finding, side), *rows = story_rows(side);
    if (!heading || !json_array_size(rows)) return;
    element(out, "<div class=\"scroll values\"><table><tr><th colspan=\"3\">", json_string_value(heading),
            "</th></tr>\n");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i), *place = json_object_get(row, "place");
        g_autofree char *where = place ? plain_place(finding, place) : NULL;
        element(out, "<tr><td><code>", get_text(row, "words"), "</code></td>");
        element(out, "<td><code>", where ? where : "", "</code></td>");
        element(out, "<td><code>", get_text(place, "code"), "</code></td></tr>\n");
    }
    fputs("</table></div>\n", out);
}

static void write_followers(FILE *out, const json_t *findings, size_t index) {
    size_t count = followers_of(findings, index);
    if (!count) return;
    fprintf(out, "<details><summary>%zu more with the same cause</summary><ul>\n", count);
    for (size_t i = index + 1; i <= index + count; i++) {
        const json_t *finding = json_array_get(findings, i), *access = json_object_get(finding, "access");
        g_autofree char *place = plain_place(finding, access);
        element(out, "<li><code>", place, "</code>: ");
        element(out, "", get_text(finding, "message"), "");
        fprintf(out, "; %" PRId64 " time%s", get_number(finding, "count"),
                get_number(finding, "count") == 1 ? "" : "s");
        element(out, "<br><code>", get_text(access, "code"), "</code></li>\n");
    }
    fputs("</ul></details>\n", out);
}

static void write_finding(FILE *out, const struct merged *merged, size_t index) {
    const json_t *finding = json_array_get(merged->findings, index);
    fprintf(out, "<section id=\"finding-%zu\"><h3>", index + 1);
    write_badge(out, finding);
    element(out, " ", get_text(finding, "kind"), "</h3>\n");
    element(out, "<p class=\"message\">", get_text(finding, "message"), "</p>\n");
    html_listing(out, finding, merged->sources);
    html_buffer(out, finding);
    for (size_t side = 0; side < 2; side++) write_values(out, finding, json_object_get(finding, record_sides[side]));
    write_facts(out, finding);
    write_followers(out, merged->findings, index);
    fputs("</section>\n", out);
}

static void write_kernel(FILE *out, const char *name, const json_t *launches) {
    static const char *const columns[] = {"proved", "remembered", "instrumented", "unchecked", "filtered"};
    uint64_t total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) total += (uint64_t)get_number(launches, columns[i]);
    element(out, get_number(launches, "unchecked") ? "<tr class=\"gap\"><td><code>" : "<tr><td><code>", name,
            "</code></td>");
    fprintf(out, "<td class=\"number\">%" PRIu64 "</td>", total);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        fprintf(out, "<td class=\"number\">%" PRId64 "</td>", get_number(launches, columns[i]));
    fputs("</tr>\n", out);
}

static void write_kernels(FILE *out, json_t *kernels) {
    if (!json_object_size(kernels)) return;
    fputs("<h2>Launches</h2>\n<div class=\"scroll\"><table class=\"launches\"><tr><th>Kernel</th><th>Launches</th>"
          "<th>Proved</th><th>Remembered</th><th>Checked as it ran</th><th>Unchecked</th><th>Filtered out</th></tr>\n",
          out);
    const char *name = NULL;
    json_t *launches = NULL;
    json_object_foreach (kernels, name, launches) {
        write_kernel(out, name, launches);
    }
    fputs("</table></div>\n<p class=\"aside\">Proved: shown free of faults from its sizes and arguments. "
          "Remembered: like an earlier clean launch in all that matters.</p>\n",
          out);
}

static void write_gaps(FILE *out, const json_t *gaps) {
    if (!json_array_size(gaps)) return;
    fputs("<h2>Not checked</h2>\n<div class=\"scroll\"><table><tr><th>Kernel</th><th>Kinds</th><th>Reason</th></tr>\n",
          out);
    for (size_t i = 0; i < json_array_size(gaps); i++) {
        const json_t *gap = json_array_get(gaps, i), *kinds = json_object_get(gap, "kinds");
        element(out, "<tr><td><code>", get_text(gap, "kernel"), "</code></td><td>");
        if (get_flag(gap, "wholly")) fputs("all", out);
        else
            for (size_t k = 0; k < json_array_size(kinds); k++) element(out, k ? ", " : "", item_text(kinds, k), "");
        element(out, "</td><td>", get_text(gap, "reason"), "</td></tr>\n");
    }
    fputs("</table></div>\n", out);
}

void html_write(FILE *out, const struct merged *merged, const struct options *options) {
    size_t shown = MIN(json_array_size(merged->findings), FINDINGS_SHOWN);
    write_head(out, merged, options);
    fputs("<main>\n", out);
    write_index(out, merged->findings, shown);
    for (size_t i = 0; i < shown; i++)
        if (!story_follows(merged->findings, i)) write_finding(out, merged, i);
    write_kernels(out, json_object_get(merged->summary, "kernels"));
    write_gaps(out, merged->unchecked);
    fputs("</main>\n<footer>clsan " CLSAN_VERSION "</footer>\n</body>\n</html>\n", out);
}
