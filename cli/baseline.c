#include "cli/baseline.h"

#include "cli/base/complain.h"
#include "common/files.h"
#include "common/paths.h"
#include "report/tally.h"
#include "report/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The findings that a file accepts are not in this run's list, so such a file is added to, not replaced. */
static bool is_in_use(const char *path, const struct names *patterns) {
    struct stat own, other;
    for (size_t i = 0; i < patterns->count && !stat(path, &own); i++) {
        g_autofree char *used = path_expand(patterns->at[i], getpid());
        if (!stat(used, &other) && own.st_dev == other.st_dev && own.st_ino == other.st_ino) return true;
    }
    return false;
}

static bool generate(const struct merged *merged, const struct options *options) {
    g_autofree char *path = path_expand(options->gen_suppressions, getpid());
    if (file_make_parents(path, 0777) && suppress_save(path, merged->findings, is_in_use(path, &options->suppressions)))
        return true;
    complain("cannot write to %s: %s", path, strerror(errno));
    return false;
}

/* Why an unused rule may yet be needed, or NULL. */
static const char *doubt_about(const struct merged *merged) {
    const json_t *summary = merged->summary;
    if (merged->program_failed) return "the program failed";
    if (!get_number(summary, "processes")) return "the program did not use OpenCL";
    if (tally_loss(summary) || get_number(summary, "unfinished") || get_number(summary, "damaged"))
        return "the run's records are not complete";
    return NULL;
}

/* A rule for a kernel that was not checked, or for any kernel, had no chance to be used. */
static void excuse_rules(const struct merged *merged) {
    for (size_t i = 0; i < json_array_size(merged->rules.all); i++) {
        json_t *rule = json_array_get(merged->rules.all, i);
        const char *pattern = get_text(json_object_get(rule, "if"), "kernel");
        for (size_t k = 0; k < json_array_size(merged->unchecked) && !get_flag(rule, "used"); k++)
            if (!*pattern || !fnmatch(pattern, get_text(json_array_get(merged->unchecked, k), "kernel"), 0))
                json_object_set_new(rule, "used", json_true());
    }
}

static bool prune(FILE *text, const struct merged *merged, const struct options *options) {
    const char *doubt = options->suppressions.count ? doubt_about(merged) : "no --suppressions were given";
    if (doubt) fprintf(text, "clsan: no suppressions were pruned, because %s\n", doubt);
    else excuse_rules(merged);
    for (size_t i = 0; !doubt && i < options->suppressions.count; i++) {
        g_autofree char *path = path_expand(options->suppressions.at[i], getpid());
        size_t count = 0;
        if (!suppress_prune(path, &merged->rules, options->checks, &count)) {
            complain("cannot write to %s: %s", path, strerror(errno));
            return false;
        }
        fprintf(text, "clsan: pruned %zu unused suppression%s from ", count, count == 1 ? "" : "s");
        text_plain(text, path);
        fputc('\n', text);
    }
    return true;
}

bool baseline_update(FILE *text, const struct merged *merged, const struct options *options) {
    return (!options->prune_suppressions || prune(text, merged, options)) &&
           (!options->gen_suppressions || generate(merged, options));
}

void baseline_print_unused(FILE *text, const struct merged *merged, const struct options *options) {
    json_auto_t *notice = options->prune_suppressions ? NULL : suppress_unused(&merged->rules);
    if (!notice) return;
    fputs("clsan: ", text);
    text_plain(text, json_string_value(notice));
    fputc('\n', text);
}
