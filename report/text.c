/* Lays out findings for terminals and logs: a headline that editors link, the source line with a caret, the notes, the
 * facts, and then the reason and the repair. */
#include "report/text.h"

#include "common/paths.h"
#include "report/story.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WRAP_COLUMN = 100, WIDEST_VALUE = 32, RANKS_SHOWN = 16, LABELS_SHOWN = 3 };

static const char BOLD[] = "1", RED[] = "1;31", GREEN[] = "1;32", MAGENTA[] = "1;35", CYAN[] = "1;36", RESET[] = "0";

static void paint(FILE *out, bool color, const char *style) {
    if (color) fprintf(out, "\033[%sm", style);
}

bool text_is_control(uint32_t character) {
    bool reorders = (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    return (character < ' ' && character != '\t') || (character >= 0x7f && character < 0xa0) || reorders;
}

static void plain_part(FILE *out, const char *text, size_t size) {
    for (const char *end = text + size; text < end;) {
        const char *start = text;
        if (text_is_control(string_next(&text))) fputc('?', out);
        else fwrite(start, 1, (size_t)(text - start), out);
    }
}

void text_plain(FILE *out, const char *text) { plain_part(out, text, strlen(text)); }

static void show_line(FILE *out, const json_t *finding, const json_t *place) {
    char *path =
        has_field(place, "directory") ? path_to_open(get_text(place, "directory"), get_text(place, "file")) : NULL;
    if (has_field(place, "file")) text_plain(out, path ? path : get_text(place, "file"));
    else if (has_field(finding, "kernel")) {
        fputc('<', out);
        text_plain(out, get_text(finding, "kernel"));
        fputc('>', out);
    } else fputs("clsan", out);
    if (has_field(place, "line")) fprintf(out, ":%" PRId64, get_number(place, "line"));
    free(path);
}

void text_place(FILE *out, const json_t *finding, const json_t *place) {
    place = place_in_file(place);
    show_line(out, finding, place);
    if (has_field(place, "column")) fprintf(out, ":%" PRId64, get_number(place, "column"));
}

static void show_code(FILE *out, const json_t *place, bool color) {
    if (!has_field(place, "code")) return;
    const char *code = get_text(place, "code");
    const json_t *mark = json_object_get(place, "mark"), *origin = json_object_get(place, "origin");
    int width = fprintf(out, "%5" PRId64, get_number(origin ? origin : place, "line"));
    fputs(" | ", out);
    text_plain(out, code);
    fputc('\n', out);
    if (!mark) return;
    fprintf(out, "%*s | ", width, "");
    int64_t column = 0;
    for (; column < item_number(mark, 0) && *code; column++) {
        uint32_t character = string_next(&code);
        if (character != 0xfeff) fputc(character == '\t' ? '\t' : ' ', out);
    }
    paint(out, color, GREEN);
    fputc('^', out);
    for (; ++column < item_number(mark, 1) && *code; string_next(&code)) fputc('~', out);
    paint(out, color, RESET);
    fputc('\n', out);
}

static void show_headline(FILE *out, const json_t *finding, const json_t *place, const char *label, bool color) {
    paint(out, color, BOLD);
    text_place(out, finding, place);
    fputs(": ", out);
    paint(out, color, !strcmp(label, "error") ? RED : !strcmp(label, "note") ? CYAN : MAGENTA);
    text_plain(out, label);
    fputs(": ", out);
    paint(out, color, RESET);
}

static void show_paragraph(FILE *out, const json_t *finding, const char *key, bool color) {
    const char *text = get_text(finding, key);
    if (!*text) return;
    paint(out, color, BOLD);
    size_t indent = (size_t)fprintf(out, "  %s:", key), column = indent;
    paint(out, color, RESET);
    while (*(text += strspn(text, " "))) {
        size_t length = strcspn(text, " ");
        /* Quoted code stays on one line, so that it can be copied. */
        const char *closing = *text == '\'' ? strchr(text + 1, '\'') : NULL;
        if (closing) length = (size_t)(closing - text) + strcspn(closing, " ");
        if (column > indent && column + 1 + length > WRAP_COLUMN) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
        }
        fputc(' ', out);
        plain_part(out, text, length);
        column += 1 + length;
        text += length;
    }
    fputc('\n', out);
}

static void show_labels(FILE *out, const json_t *finding) {
    const json_t *others = json_object_get(finding, "other_labels");
    size_t own = has_field(finding, "label"), count = own + json_array_size(others);
    for (size_t i = 0; i < count && i < LABELS_SHOWN; i++) {
        fputs(i ? ", " : "  during ", out);
        text_plain(out, i < own ? get_text(finding, "label") : item_text(others, i - own));
    }
    if (count > LABELS_SHOWN) fprintf(out, " and %zu more", count - LABELS_SHOWN);
    if (count) fputc('\n', out);
}

static void show_values(FILE *out, const json_t *finding, const json_t *side) {
    json_auto_t *heading = story_heading(finding, side), *rows = story_rows(side);
    if (!heading || !json_array_size(rows)) return;
    fprintf(out, "  %s:\n", json_string_value(heading));
    size_t width = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        size_t length = strlen(get_text(json_array_get(rows, i), "words"));
        if (length > width && length <= WIDEST_VALUE && has_field(json_array_get(rows, i), "place")) width = length;
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *words = get_text(json_array_get(rows, i), "words");
        const json_t *place = json_object_get(json_array_get(rows, i), "place");
        fputs("    ", out);
        text_plain(out, words);
        if (place) {
            const char *code = get_text(place, "code");
            fprintf(out, "%*s", 2 + (int)(strlen(words) < width ? width - strlen(words) : 0), "");
            show_line(out, finding, place_in_file(place));
            fputs(": ", out);
            text_plain(out, code + strspn(code, " \t"));
        }
        fputc('\n', out);
    }
}

static void show_count(FILE *out, const json_t *finding, int64_t count, const char *scope) {
    fprintf(out, "%s%" PRId64 " times%s", get_flag(finding, "count_saturated") ? "at least " : "", count, scope);
}

/* A finding is first shown with its own launch's count, so a later report gives that beside the total. */
static void show_counts(FILE *out, const json_t *finding) {
    int64_t first = get_number(finding, "first_count"), count = get_number(finding, "count");
    if (count > 1) fputs("; ", out);
    if (first > 1) show_count(out, finding, first, " in this launch");
    if (first > 1 && count > first) fputs(", ", out);
    if (count > 1 && count > first) show_count(out, finding, count, first ? " in all" : "");
}

static void show_details(FILE *out, const json_t *finding) {
    const json_t *details = json_object_get(finding, "details"), *ranks = json_object_get(finding, "ranks");
    for (size_t i = 0; i < json_array_size(details); i++) {
        fputs("  ", out);
        text_plain(out, item_text(details, i));
        if (i == 0) show_counts(out, finding);
        fputc('\n', out);
    }
    size_t rank_count = json_array_size(ranks);
    if (!rank_count) return;
    fputs(rank_count > 1 ? "  in ranks" : "  in rank", out);
    for (size_t i = 0; i < rank_count && i < RANKS_SHOWN; i++)
        fprintf(out, "%s %" PRId64, i ? "," : "", item_number(ranks, i));
    if (rank_count > RANKS_SHOWN) fprintf(out, " and %zu more", rank_count - RANKS_SHOWN);
    fputc('\n', out);
}

static void show_kind(FILE *out, const json_t *finding) {
    fputs(" [", out);
    text_plain(out, get_text(finding, "kind"));
    fputs("]\n", out);
}

void text_finding(FILE *out, const json_t *finding, bool color) {
    const json_t *access = json_object_get(finding, "access"), *notes = json_object_get(finding, "notes");
    show_headline(out, finding, access, get_text(finding, "severity"), color);
    paint(out, color, BOLD);
    text_plain(out, get_text(finding, "message"));
    paint(out, color, RESET);
    show_kind(out, finding);
    show_code(out, access, color);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        show_headline(out, finding, note, "note", color);
        text_plain(out, get_text(note, "message"));
        fputc('\n', out);
        show_code(out, note, color);
    }
    for (size_t side = 0; side < 2; side++) show_values(out, finding, json_object_get(finding, record_sides[side]));
    show_details(out, finding);
    show_labels(out, finding);
    show_paragraph(out, finding, "why", color);
    show_paragraph(out, finding, "fix", color);
}

void text_follower(FILE *out, const json_t *finding, bool color) {
    const char *message = get_text(finding, "message");
    show_headline(out, finding, json_object_get(finding, "access"), "note", color);
    fputs("same cause: ", out);
    plain_part(out, message, strcspn(message, ":"));
    show_kind(out, finding);
}

void text_total(FILE *out, const json_t *finding, bool color) {
    show_headline(out, finding, json_object_get(finding, "access"), "note", color);
    show_count(out, finding, get_number(finding, "count"), " in all");
    show_kind(out, finding);
}

void text_unchecked(FILE *out, const json_t *unchecked, bool color) {
    const json_t *kinds = json_object_get(unchecked, "kinds");
    show_headline(out, NULL, NULL, "note", color);
    fputs("kernel '", out);
    text_plain(out, get_text(unchecked, "kernel"));
    fputs("' was not checked", out);
    for (size_t i = 0; i < json_array_size(kinds) && !get_flag(unchecked, "wholly"); i++) {
        fputs(i ? ", " : " for ", out);
        text_plain(out, item_text(kinds, i));
    }
    fputs(": ", out);
    text_plain(out, get_text(unchecked, "reason"));
    fputc('\n', out);
}

char *text_of(const json_t *record, bool follows) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = record ? open_memstream(&text, &size) : NULL;
    if (!out) return NULL;
    (text_is(record, "type", "unchecked") ? text_unchecked
     : follows                            ? text_follower
                                          : text_finding)(out, record, false);
    if (!fclose(out)) return text;
    free(text);
    return NULL;
}
