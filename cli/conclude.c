/* Ends a command that has merged its records. */
#include "cli/conclude.h"

#include "cli/base/complain.h"
#include "cli/baseline.h"
#include "cli/formats/formats.h"
#include "common/files.h"
#include "common/paths.h"
#include "report/tally.h"
#include "report/text.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static void check_writable(const char *pattern) {
    if (!pattern) return;
    g_autofree char *path = path_expand(pattern, getpid()), *parent = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) give_up("cannot write to %s: %s", path, strerror(EISDIR));
    if (!file_make_parents(path, 0777) || (access(path, W_OK) && (errno != ENOENT || access(parent, W_OK))))
        give_up("cannot write to %s: %s", path, strerror(errno));
}

void conclude_check_paths(const struct options *options) {
    const char *outputs[] = {options->sarif, options->junit, options->html, options->gen_suppressions};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) check_writable(outputs[i]);
    g_autofree char *root = options->source_root ? path_expand(options->source_root, getpid()) : NULL;
    if (root && !g_file_test(root, G_FILE_TEST_IS_DIR)) give_up("--source-root: %s is not a directory", root);
}

FILE *conclude_open(const char *pattern, const char *mode) {
    g_autofree char *path = path_expand(pattern, getpid());
    FILE *out = file_make_parents(path, 0777) ? fopen(path, mode) : NULL;
    if (!out) complain("cannot write to %s: %s", path, strerror(errno));
    return out;
}

bool conclude_close(FILE *out, const char *pattern) {
    bool failed = ferror(out);
    if (!fclose(out) && !failed) return true;
    complain("cannot write to %s: %s", pattern, strerror(errno));
    return false;
}

bool conclude_write(const char *pattern, void (*write)(FILE *, const struct merged *, const struct options *),
                    const struct merged *merged, const struct options *options) {
    if (!pattern) return true;
    FILE *out = conclude_open(pattern, "we");
    if (out) write(out, merged, options);
    return out && conclude_close(out, pattern);
}

static void print_ending(FILE *text, const struct merged *merged, const struct options *options, bool with_total) {
    int64_t unfinished = get_number(merged->summary, "unfinished");
    int64_t processes = get_number(merged->summary, "processes");
    if (unfinished)
        fprintf(text, "clsan: %" PRId64 " process%s ended with no summary, so some launches are not counted\n",
                unfinished, unfinished == 1 ? "" : "es");
    else baseline_print_unused(text, merged, options);
    if (with_total) {
        fputs("clsan: ", text);
        if (processes > 1) fprintf(text, "in %" PRId64 " processes: ", processes);
        tally_print(text, merged->summary);
    }
    if (tally_loss(merged->summary)) {
        fputs("clsan: the run fails, because a record is lost: ", text);
        text_plain(text, tally_loss(merged->summary));
        fputc('\n', text);
    }
    const char *gap = tally_gap(merged->summary, options);
    if (gap) fprintf(text, "clsan: require-checked: %s\n", gap);
}

int conclude(FILE *text, const struct merged *merged, const struct options *options, bool with_total) {
    bool written = conclude_write(options->sarif, sarif_write, merged, options);
    written &= conclude_write(options->junit, junit_write, merged, options);
    written &= conclude_write(options->html, html_write, merged, options);
    written &= baseline_update(text, merged, options);
    print_ending(text, merged, options, with_total);
    if (!written) return STATUS_MISUSE;
    int status = tally_fails(merged->summary, options) ? tally_status(options) : 0;
    return !status && tally_loss(merged->summary) ? STATUS_MISUSE : status;
}
