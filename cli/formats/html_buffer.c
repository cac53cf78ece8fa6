/* Draws a buffer as a bar with the wrong bytes on it. A few bytes would vanish on the scale of a large buffer, so the
 * scale is not linear: the stretch between two offsets that matter is as wide as the logarithm of its length. */
#include "cli/formats/html.h"
#include "cli/formats/markup.h"

#include <glib.h>
#include <inttypes.h>

enum { WIDTH = 900, MARGIN = 60, BAR_TOP = 58, BAR_HEIGHT = 34, HEIGHT = 140, STOP_LIMIT = 6, LEAST_WEIGHT = 6 };

struct scale {
    int64_t stops[STOP_LIMIT];
    int x[STOP_LIMIT];
    size_t count;
};

static void add_stop(struct scale *scale, int64_t offset) {
    for (size_t i = 0; i < scale->count; i++)
        if (scale->stops[i] == offset) return;
    size_t at = scale->count++;
    for (; at && scale->stops[at - 1] > offset; at--) scale->stops[at] = scale->stops[at - 1];
    scale->stops[at] = offset;
}

static void lay_out(struct scale *scale) {
    int total = 0;
    for (size_t i = 1; i < scale->count; i++) {
        total += LEAST_WEIGHT + (int)g_bit_storage((uint64_t)scale->stops[i] - (uint64_t)scale->stops[i - 1]);
        scale->x[i] = total;
    }
    for (size_t i = 0; i < scale->count; i++) scale->x[i] = MARGIN + scale->x[i] * (WIDTH - 2 * MARGIN) / MAX(total, 1);
}

static int x_of(const struct scale *scale, int64_t offset) {
    size_t i = 0;
    while (i + 1 < scale->count && scale->stops[i] != offset) i++;
    return scale->x[i];
}

static void draw_range(FILE *out, const struct scale *scale, const char *class, int64_t from, int64_t to, int inset) {
    fprintf(out, "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>", class, x_of(scale, from),
            BAR_TOP + inset, MAX(x_of(scale, to) - x_of(scale, from), 0), BAR_HEIGHT - 2 * inset);
}

/* Text near an edge grows towards the middle. */
static void draw_label(FILE *out, const char *class, int x, int y, const char *text) {
    const char *anchor = x < WIDTH / 4 ? "start" : x > WIDTH * 3 / 4 ? "end" : "middle";
    fprintf(out, "<text class=\"%s\" x=\"%d\" y=\"%d\" text-anchor=\"%s\">", class, x, y, anchor);
    markup_text(out, text);
    fputs("</text>", out);
}

static void draw_axis(FILE *out, const struct scale *scale, const json_t *buffer) {
    enum { BOTTOM = BAR_TOP + BAR_HEIGHT };
    for (size_t i = 0; i < scale->count; i++)
        fprintf(out, "<path d=\"M%d %dv6\"/><text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%" PRId64 "</text>",
                scale->x[i], BOTTOM, scale->x[i], BOTTOM + 20, scale->stops[i]);
    int end = x_of(scale, get_number(buffer, "size"));
    const char *name = has_field(buffer, "name") ? get_text(buffer, "name") : "the buffer";
    g_autofree char *label = g_strdup_printf("end of %s", name);
    fprintf(out, "<path class=\"end\" d=\"M%d %dV%d\"/>", end, BAR_TOP - 6, BOTTOM + 6);
    draw_label(out, "end", end, BOTTOM + 38, label);
}

char *html_side_label(const json_t *finding, const json_t *side) {
    const json_t *id = json_object_get(side, "global_id"), *size = json_object_get(finding, "global_size");
    GString *label = g_string_new(get_text(side, has_field(side, "call") ? "call" : "op"));
    size_t dimensions = MIN(json_array_size(id), size ? json_array_size(size) : SIZE_MAX);
    if (dimensions)
        g_string_append_printf(label, "%swork-item %s", label->len ? " by " : "", dimensions > 1 ? "(" : "");
    for (size_t i = 0; i < dimensions; i++)
        g_string_append_printf(label, "%s%" PRId64, i ? "," : "", item_number(id, i));
    if (dimensions > 1) g_string_append_c(label, ')');
    return g_string_free(label, FALSE);
}

static void draw_sides(FILE *out, const json_t *finding, int x) {
    for (size_t i = 0; i < 2; i++) {
        const json_t *side = json_object_get(finding, record_sides[i]);
        g_autofree char *label = html_side_label(finding, side ? side : json_object_get(finding, "other_item"));
        if (*label) draw_label(out, record_sides[i], x, BAR_TOP - 16 - 20 * (int)i, label);
    }
    fprintf(out, "<path d=\"M%d %dv10\"/>", x, BAR_TOP - 10);
}

void html_buffer(FILE *out, const json_t *finding) {
    const json_t *buffer = json_object_get(finding, "buffer"), *span = json_object_get(finding, "span");
    const json_t *access = json_object_get(finding, "access");
    int64_t size = get_number(buffer, "size"), from = get_number(finding, "offset"), to = 0;
    if (!has_field(buffer, "size") || !has_field(finding, "offset") || text_is(access, "space", "image")) return;
    if (__builtin_add_overflow(from, MAX(get_number(access, "size"), 1), &to)) to = INT64_MAX;
    int64_t lowest = span ? item_number(span, 0) : from, highest = span ? item_number(span, 1) : to;
    struct scale scale = {0};
    const int64_t stops[STOP_LIMIT] = {0, size, from, to, lowest, highest};
    for (size_t i = 0; i < STOP_LIMIT; i++) add_stop(&scale, stops[i]);
    lay_out(&scale);

    fprintf(out,
            "<figure class=\"buffer\"><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"The buffer, and the bytes "
            "that were hit\">",
            WIDTH, HEIGHT);
    draw_range(out, &scale, "whole", 0, size, 0);
    draw_range(out, &scale, "span", lowest, highest, 5);
    draw_range(out, &scale, "access", from, to, 5);
    draw_axis(out, &scale, buffer);
    draw_sides(out, finding, (x_of(&scale, from) + x_of(&scale, to)) / 2);
    fprintf(out,
            "</svg><figcaption>Offsets in bytes, not to scale. Dark: the access that is named "
            "above.%s</figcaption></figure>\n",
            lowest < from || highest > to ? " Light: where the other wrong accesses at this place lie." : "");
}
