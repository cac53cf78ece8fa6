/* Reads JSON Lines as they are found: saved by any editor, joined with cat, or cut off by a crash. */
#include "cli/base/complain.h"
#include "cli/base/merge.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

/* Parsed, a value takes some tens of bytes, and a list or an object about four times as many. */
enum { LINE_LIMIT_MIB = 64, VALUE_LIMIT = 1000000, CONTAINER_WEIGHT = 4, NOTICE_LIMIT = 10, LONGEST_CHARACTER = 4 };

struct reader {
    struct merged *merged;
    const char *path;
    FILE *in;
    GString *line;
    size_t number, damaged;
    size_t cut;     /* the number of the latest line, if that is the start of a record; or 0 */
    bool has_begun; /* a record, or the start of one, has been seen */
};

/* The line may have held a finding. */
static void lose_line(struct reader *reader, size_t number, const char *what, const char *why) {
    merge_lose(reader->merged, "%s:%zu could not be read: %s", reader->path, number, why);
    if (reader->damaged++ < NOTICE_LIMIT) complain("%s:%zu: %s: %s", reader->path, number, what, why);
    reader->has_begun = true;
}

static void skip_line(struct reader *reader, size_t number, const char *why) {
    lose_line(reader, number, "this line is damaged, and was skipped", why);
}

static bool next_line(struct reader *reader) {
    g_string_truncate(reader->line, 0);
    reader->number++;
    int byte = 0;
    while ((byte = getc_unlocked(reader->in)) != EOF && byte != '\n' && byte != '\r') {
        g_string_append_c(reader->line, (char)byte);
        if (reader->line->len <= (size_t)LINE_LIMIT_MIB << 20) continue;
        lose_line(reader, reader->number, "the file was not read from here on", "a line is over the limit of 64 MiB");
        return false;
    }
    if (byte == '\r' && (byte = getc_unlocked(reader->in)) != '\n') ungetc(byte, reader->in);
    if (ferror(reader->in)) give_up("cannot read %s: %s", reader->path, strerror(errno));
    return byte != EOF || reader->line->len;
}

struct outline {
    size_t weight;
    bool is_open; /* it starts an object, and never ends it */
};

static struct outline outline_of(const char *text, const char *end) {
    struct outline outline = {.is_open = *text == '{'};
    bool in_string = false;
    for (long depth = 0; text < end && outline.weight <= VALUE_LIMIT; text++) {
        if (*text == '"') in_string = !in_string;
        else if (in_string) text += *text == '\\';
        else if (*text == ',') outline.weight++;
        else if (*text == '}' || *text == ']') outline.is_open &= --depth > 0;
        else if (*text == '{' || *text == '[') {
            depth++;
            outline.weight += CONTAINER_WEIGHT;
        }
    }
    return outline;
}

static void note_damage(struct reader *reader, const char *text, const char *why) {
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        give_up("%s is UTF-16; save it as UTF-8", reader->path);
    if (!reader->has_begun && !g_str_has_prefix(text, "{\""))
        give_up("%s:%zu: this is not a record of clsan's JSON Lines, one object a line, as --json writes them",
                reader->path, reader->number);
    skip_line(reader, reader->number, why);
}

static json_t *parse(struct reader *reader, const char *text, const char *end) {
    struct outline outline = outline_of(text, end);
    if (outline.weight > VALUE_LIMIT) {
        skip_line(reader, reader->number, "it is over the limit of a million values");
        return NULL;
    }
    json_error_t error;
    json_t *record = json_loadb(text, (size_t)(end - text), JSON_ALLOW_NUL, &error);
    if (record) return record;
    bool is_cut = outline.is_open && end - text - error.position < LONGEST_CHARACTER;
    if (is_cut && (reader->has_begun || feof(reader->in) || text[1] == '"')) reader->cut = reader->number;
    else note_damage(reader, text, error.text);
    return NULL;
}

static void merge_line(struct reader *reader) {
    const char *text = reader->line->str, *end = text + reader->line->len;
    if (g_str_has_prefix(text, "\xef\xbb\xbf")) text += 3;
    text += strspn(text, " \t");
    if (text == end) return;
    if (reader->cut) skip_line(reader, reader->cut, "it ends in the middle of a record");
    reader->cut = 0;
    json_auto_t *record = parse(reader, text, end);
    reader->has_begun = true;
    if (!record) return;
    if (!*get_text(record, "type") || json_is_string(json_object_get(record, "pid")))
        give_up("%s:%zu: this is not a record of clsan's, whose \"type\" is text and whose \"pid\" is a number",
                reader->path, reader->number);
    if (!merge_record(reader->merged, record) && reader->damaged++ < NOTICE_LIMIT)
        complain("%s:%zu: a record of the unknown type '%.40s' was skipped", reader->path, reader->number,
                 get_text(record, "type"));
}

bool merge_stream(struct merged *merged, FILE *in, const char *name) {
    struct reader reader = {.merged = merged, .path = name, .in = in, .line = g_string_new(NULL)};
    while (next_line(&reader)) merge_line(&reader);
    if (reader.cut) complain("%s:%zu: the file is cut off here, and was read up to the cut", name, reader.cut);
    if (reader.damaged > NOTICE_LIMIT) complain("%s: %zu lines were skipped in all", name, reader.damaged);
    put_more(merged->summary, "damaged", (int64_t)reader.damaged + (reader.cut != 0));
    g_string_free(reader.line, TRUE);
    if (in != stdin) fclose(in);
    return reader.has_begun;
}

bool merge_file(struct merged *merged, const char *path) {
    FILE *in = strcmp(path, "-") ? fopen(path, "re") : stdin;
    if (!in) give_up("cannot read %s: %s", path, strerror(errno));
    bool has_records = merge_stream(merged, in, path);
    merge_end_file(merged);
    return has_records;
}
