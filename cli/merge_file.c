/* Reads JSON Lines as they are found: saved by any editor, joined with cat, or cut off by a crash. */
#include "cli/complain.h"
#include "cli/merge.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

enum { LINE_LIMIT_MIB = 64, NOTICE_LIMIT = 10 };

struct reader {
    const char *path;
    FILE *in;
    GString *line;
    size_t number, damaged;
    bool has_begun; /* a record, or the start of one, has been seen */
};

static bool next_line(struct reader *reader) {
    g_string_truncate(reader->line, 0);
    reader->number++;
    int byte = 0;
    while ((byte = getc_unlocked(reader->in)) != EOF && byte != '\n' && byte != '\r') {
        g_string_append_c(reader->line, (char)byte);
        if (reader->line->len > (size_t)LINE_LIMIT_MIB << 20)
            give_up("%s:%zu: this line is over the limit of %d MiB", reader->path, reader->number, LINE_LIMIT_MIB);
    }
    if (byte == '\r' && (byte = getc_unlocked(reader->in)) != '\n') ungetc(byte, reader->in);
    if (ferror(reader->in)) give_up("cannot read %s: %s", reader->path, strerror(errno));
    return byte != EOF || reader->line->len;
}

static void note_damage(struct reader *reader, const char *text, const json_error_t *error) {
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        give_up("%s is UTF-16; save it as UTF-8", reader->path);
    bool is_cut = *text == '{' && (feof(reader->in) || text[1] == '"');
    if (!is_cut && !reader->has_begun)
        give_up("%s:%zu: this is not a record of clsan's JSON Lines, one object a line, as --json writes them",
                reader->path, reader->number);
    if (reader->damaged++ >= NOTICE_LIMIT) return;
    if (is_cut && feof(reader->in))
        complain("%s:%zu: the file is cut off here, and was read up to the cut", reader->path, reader->number);
    else complain("%s:%zu: this line is damaged, and was skipped: %s", reader->path, reader->number, error->text);
}

static void merge_line(struct merged *merged, struct reader *reader) {
    const char *text = reader->line->str, *end = text + reader->line->len;
    if (g_str_has_prefix(text, "\xef\xbb\xbf")) text += 3;
    text += strspn(text, " \t");
    if (text == end) return;
    json_error_t error;
    json_auto_t *record = json_loadb(text, (size_t)(end - text), JSON_ALLOW_NUL, &error);
    if (!record) note_damage(reader, text, &error);
    else if (!*get_text(record, "type") || json_is_string(json_object_get(record, "pid")))
        give_up("%s:%zu: this is not a record of clsan's, whose \"type\" is text and whose \"pid\" is a number",
                reader->path, reader->number);
    else if (!merge_record(merged, record) && reader->damaged++ < NOTICE_LIMIT)
        complain("%s:%zu: a record of the unknown type '%.40s' was skipped", reader->path, reader->number,
                 get_text(record, "type"));
    reader->has_begun = true;
}

bool merge_file(struct merged *merged, const char *path) {
    struct reader reader = {.path = path, .in = strcmp(path, "-") ? fopen(path, "re") : stdin};
    if (!reader.in) give_up("cannot read %s: %s", path, strerror(errno));
    reader.line = g_string_new(NULL);
    while (next_line(&reader)) merge_line(merged, &reader);
    if (reader.damaged > NOTICE_LIMIT) complain("%s: %zu lines were skipped in all", path, reader.damaged);
    put_more(merged->summary, "damaged", (int64_t)reader.damaged);
    merge_end_file(merged);
    g_string_free(reader.line, TRUE);
    if (reader.in != stdin) fclose(reader.in);
    return reader.has_begun;
}
