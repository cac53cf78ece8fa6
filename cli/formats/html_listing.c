/* Lists kernel text around a finding's places, each marked in the colour that the drawing gives its side. */
#include "cli/formats/html.h"
#include "cli/formats/markup.h"
#include "report/source.h"
#include "report/text.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

enum { PLACE_COUNT = 4, CONTEXT_LINES = 8, LONGEST_LINE = 400 };

/* These are also the names of the places' classes. */
static const char *const place_keys[PLACE_COUNT] = {"access", "other", "barrier", "blame"};

/* The places of one finding that lie in one text. The others are NULL. */
struct listing {
    const json_t *finding, *places[PLACE_COUNT];
    int64_t line_offset; /* from the text's line numbers to those of its file */
};

static bool is_on(const json_t *place, int64_t line) { return place && get_number(place, "line") == line; }

/* Which place marks this character of a line, or PLACE_COUNT. */
static size_t marker_of(const struct listing *listing, int64_t line, int64_t character) {
    size_t i = 0;
    for (; i < PLACE_COUNT; i++) {
        const json_t *mark = json_object_get(listing->places[i], "mark");
        int64_t inside = character - place_character(listing->places[i]);
        if (is_on(listing->places[i], line) && inside >= 0 &&
            (uint64_t)inside < (uint64_t)item_number(mark, 1) - (uint64_t)item_number(mark, 0))
            break;
    }
    return i;
}

/* `character` is the number, in its line, of the first character of `code`. */
static void write_code(FILE *out, const struct listing *listing, int64_t line, struct line code, int64_t character) {
    size_t open = PLACE_COUNT;
    for (const char *at = code.at, *end = at + MIN(code.size, LONGEST_LINE); at < end; character++) {
        const char *start = at;
        string_next(&at);
        size_t marker = marker_of(listing, line, character);
        if (marker != open && open < PLACE_COUNT) fputs("</mark>", out);
        if (marker != open && marker < PLACE_COUNT) fprintf(out, "<mark class=\"%s\">", place_keys[marker]);
        open = marker;
        markup_part(out, start, (size_t)(at - start));
    }
    if (open < PLACE_COUNT) fputs("</mark>", out);
    if (code.size > LONGEST_LINE) fputs("&#x2026;", out);
}

static void write_line(FILE *out, const struct listing *listing, int64_t line, struct line code) {
    const json_t *marked = NULL;
    for (size_t i = PLACE_COUNT; i--;)
        if (is_on(listing->places[i], line)) marked = listing->places[i];
    fprintf(out, "<span class=\"line%s\"><i>%" PRId64 "</i>", marked ? " hit" : "", line + listing->line_offset);
    /* The record holds the part of a long line that matters. */
    const char *excerpt = get_text(marked, "code");
    if (marked && (!code.at || code.size > LONGEST_LINE))
        write_code(out, listing, line, (struct line){excerpt, strlen(excerpt)},
                   CLAMP(get_number(marked, "code_from"), 0, INT32_MAX));
    else write_code(out, listing, line, code, 0);
    for (size_t i = 0; i < PLACE_COUNT; i++) {
        if (!is_on(listing->places[i], line)) continue;
        g_autofree char *label = html_side_label(listing->finding, listing->places[i]);
        fprintf(out, "<b class=\"%s\">", place_keys[i]);
        markup_text(out, *label ? label : strcmp(place_keys[i], "blame") ? place_keys[i] : "the cause");
        fputs("</b>", out);
    }
    fputs("</span>", out);
}

static bool is_near(const struct listing *listing, int64_t line) {
    for (size_t i = 0; i < PLACE_COUNT; i++)
        if (listing->places[i] && ABS(get_number(listing->places[i], "line") - line) <= CONTEXT_LINES) return true;
    return false;
}

static void write_text(FILE *out, const struct listing *listing, const char *text) {
    int64_t last_shown = 0, number = 1;
    for (struct line line; (line = source_next_line(&text)).at; number++) {
        if (!is_near(listing, number) || number + listing->line_offset < 1) continue;
        if (last_shown && last_shown + 1 < number) fputs("<span class=\"line\"><i>&#x22ee;</i></span>", out);
        write_line(out, listing, number, line);
        last_shown = number;
    }
}

static void write_marked_lines(FILE *out, const struct listing *listing) {
    for (size_t i = 0; i < PLACE_COUNT; i++) {
        int64_t line = get_number(listing->places[i], "line");
        bool is_written = false;
        for (size_t earlier = 0; earlier < i; earlier++) is_written |= is_on(listing->places[earlier], line);
        if (listing->places[i] && !is_written) write_line(out, listing, line, (struct line){0});
    }
}

static bool has_line(const json_t *place) {
    return get_number(place, "line") > 0 && get_number(place, "line") < INT32_MAX;
}

static int64_t line_offset_of(const json_t *place) {
    return has_line(place_in_file(place)) ? get_number(place_in_file(place), "line") - get_number(place, "line") : 0;
}

static bool in_one_text(const json_t *a, const json_t *b) {
    return text_is(a, "source", get_text(b, "source")) && line_offset_of(a) == line_offset_of(b) &&
           text_is(place_in_file(a), "file", get_text(place_in_file(b), "file"));
}

void html_listing(FILE *out, const json_t *finding, const json_t *sources) {
    bool is_listed[PLACE_COUNT] = {false};
    for (size_t first = 0; first < PLACE_COUNT; first++) {
        const json_t *place = json_object_get(finding, place_keys[first]);
        if (is_listed[first] || !has_line(place)) continue;
        struct listing listing = {.finding = finding, .line_offset = line_offset_of(place)};
        for (size_t i = first; i < PLACE_COUNT; i++) {
            const json_t *each = json_object_get(finding, place_keys[i]);
            if (has_line(each) && in_one_text(place, each)) listing.places[i] = each;
            is_listed[i] |= listing.places[i] != NULL;
        }
        g_autofree char *caption = plain_place(finding, place);
        fputs("<figure class=\"listing\"><figcaption>", out);
        markup_text(out, caption);
        fputs("</figcaption><pre><code>", out);
        const char *text = get_text(sources, get_text(place, "source"));
        if (*text) write_text(out, &listing, text);
        else write_marked_lines(out, &listing);
        fputs("</code></pre></figure>\n", out);
    }
}
