/* Merged records as JSON Lines again, as if one process had written them, so that they can be merged once more. */
#include "cli/formats/formats.h"

#include <glib.h>
#include <unistd.h>

static void write_record(FILE *out, json_t *record) {
    static const char *const of_one_process[] = {"job", "rank", "id", "shown"};
    json_auto_t *copy = json_copy(record);
    for (size_t i = 0; i < G_N_ELEMENTS(of_one_process); i++) json_object_del(copy, of_one_process[i]);
    put_number(copy, "pid", getpid());
    g_autofree char *line = record_line(copy);
    fputs(line, out);
}

static void write_records(FILE *out, const json_t *records) {
    for (size_t i = 0; i < json_array_size(records); i++) write_record(out, json_array_get(records, i));
}

void lines_write(FILE *out, const struct merged *merged, const struct options *options) {
    (void)options;
    const char *id = NULL;
    json_t *text = NULL;
    json_object_foreach (merged->sources, id, text) {
        json_auto_t *source = json_pack("{ss si ss sO}", "type", "source", "pid", getpid(), "id", id, "text", text);
        g_autofree char *line = record_line(source);
        fputs(line, out);
    }
    write_records(out, merged->findings);
    write_records(out, merged->accepted);
    write_records(out, merged->unchecked);
    write_record(out, merged->summary);
}
