/* Changes suppression files. Half a rule accepts more than the whole, so a file is never written in place. */
#include "common/files.h"
#include "report/source.h"
#include "report/suppress.h"

#include <string.h>

struct saving {
    const json_t *findings;
    bool adds;
};

static void write_saved(FILE *out, const char *old, void *data) {
    const struct saving *saving = data;
    if (saving->adds && *old) fprintf(out, "%s%s", old, strchr("\r\n", old[strlen(old) - 1]) ? "" : "\n");
    suppress_generate(out, saving->findings);
}

bool suppress_save(const char *path, const json_t *findings, bool adds) {
    return file_rewrite(path, adds ? SUPPRESS_FILE_LIMIT : 0, write_saved, &(struct saving){findings, adds});
}

struct pruning {
    json_t *stale; /* the set of their texts, as the file may have been edited during the run */
    size_t *count;
};

static struct line trimmed(struct line line) {
    size_t skipped = strncmp(line.at, "\xef\xbb\xbf", 3) ? 0 : 3;
    skipped += strspn(line.at + skipped, SUPPRESS_BLANKS);
    return (struct line){line.at + skipped, line.size - skipped};
}

static bool is_stale(const struct pruning *pruning, struct line line) {
    json_auto_t *text = string_of(line.at, line.size);
    return text && has_field(pruning->stale, json_string_value(text));
}

/* Takes a paragraph and the blank line after it off `*text`. Its comments go when its last rule does. */
static void prune_paragraph(FILE *out, const char **text, const struct pruning *pruning) {
    const char *begin = *text;
    size_t rules = 0, stale = 0;
    for (struct line line; (line = source_next_line(text)).at && (line = trimmed(line)).size;) {
        rules += *line.at != '#';
        stale += is_stale(pruning, line);
    }
    *pruning->count += stale;
    while (begin < *text && (!rules || stale < rules)) {
        struct line line = source_next_line(&begin);
        if (!is_stale(pruning, trimmed(line))) fwrite(line.at, 1, (size_t)(begin - line.at), out);
    }
}

static void write_pruned(FILE *out, const char *old, void *data) {
    while (*old) prune_paragraph(out, &old, data);
}

bool suppress_prune(const char *path, const struct rules *rules, kind_set kinds, size_t *count) {
    json_auto_t *stale = json_object(), *name = string_of(path, strlen(path));
    for (size_t i = 0; i < json_array_size(rules->all); i++) {
        const json_t *rule = json_array_get(rules->all, i);
        kind_set own = (kind_set)get_number(rule, "kinds");
        if (!get_flag(rule, "used") && (own == KINDS_ALL || !(own & ~kinds)) &&
            json_equal(json_object_get(rule, "file"), name))
            json_object_set_new(stale, get_text(rule, "text"), json_true());
    }
    *count = 0;
    return !json_object_size(stale) ||
           file_rewrite(path, SUPPRESS_FILE_LIMIT, write_pruned, &(struct pruning){stale, count});
}
