/* `clsan PROGRAM`. Each process prints its own findings as they happen, and adds its records to a private file, the
 * collector. When the program ends, those records give the total, the reports and the exit status. */
#include "cli/base/complain.h"
#include "cli/base/program.h"
#include "cli/base/request.h"
#include "cli/base/scratch.h"
#include "cli/caches.h"
#include "cli/commands.h"
#include "cli/conclude.h"
#include "cli/locate/locate.h"
#include "cli/mailbox.h"
#include "cli/streams.h"
#include "common/paths.h"
#include "report/delivery.h"
#include "report/sink.h"
#include "report/story.h"
#include "report/text.h"

#include <errno.h>
#include <unistd.h>

/* Test runners capture what their tests print, and show it only for those that fail. */
static bool went_unseen(const json_t *record) {
    int64_t shown = get_number(record, "shown");
    return has_field(record, "shown") && shown != SINK_SHOWN_IN_LOG && shown != sink_stderr_identity();
}

static size_t print_unseen(FILE *text, const json_t *records, void (*print)(FILE *, const json_t *, bool), bool color) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(records); i++) {
        if (!went_unseen(json_array_get(records, i))) continue;
        (story_follows(records, i) ? text_follower : print)(text, json_array_get(records, i), color);
        count++;
    }
    return count;
}

/* Each process has given its own. */
static void print_totals(FILE *text, const json_t *findings, bool color) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        bool is_shared = json_array_size(json_object_get(finding, "pids")) > 1;
        if (is_shared && !went_unseen(finding) && !story_follows(findings, i)) text_total(text, finding, color);
    }
}

static int conclude_run(FILE *text, const struct merged *merged, const struct options *options) {
    bool color = sink_wants_color(options, STDERR_FILENO);
    size_t unseen = print_unseen(text, merged->findings, text_finding, color);
    unseen += print_unseen(text, merged->unchecked, text_unchecked, color);
    print_totals(text, merged->findings, color);
    int64_t processes = get_number(merged->summary, "processes");
    bool total_is_news = unseen || processes > 1 || get_number(merged->summary, "unfinished");
    return conclude(text, merged, options, total_is_news || went_unseen(merged->summary));
}

static int run_checked(const struct request *request, const char *collector) {
    g_auto(GStrv) environment = caches_bypass(program_preload(g_get_environ()));
    if (request->options.intrudes && request->options.checks & KIND_BIT(KIND_HOST_RACE))
        environment = program_preload_heap(environment);
    environment = g_environ_setenv(environment, "CLSAN_OPTIONS", request->library_options->str, TRUE);
    environment = g_environ_setenv(environment, COLLECTOR_VARIABLE, collector, TRUE);
    g_autofree char *mailbox = mailbox_open();
    environment = g_environ_setenv(environment, MAILBOX_VARIABLE, mailbox, TRUE);
    return program_run((char **)request->operands->pdata, environment);
}

static void collect_records(struct merged *merged, const char *collector, const struct options *options) {
    merged->json = options->json;
    FILE *mailed = mailbox_close(), *filed = fopen(collector, "re");
    if (filed) merge_stream(merged, filed, collector);
    else merge_lose(merged, "cannot read %s: %s", collector, strerror(errno));
    if (mailed) merge_stream(merged, mailed, "the mailbox");
    if (mailbox_distress())
        merge_lose(merged, "a process could not deliver it to the clsan command: %s", strerror(mailbox_distress()));
    merge_end_file(merged);
}

/* A second run's processes would be taken for more of the first's. */
static void check_recording(const char *pattern) {
    g_autofree char *folder = pattern ? path_expand(pattern, getpid()) : NULL;
    g_autofree char *first = folder ? g_build_filename(folder, "process-1", NULL) : NULL;
    if (first && g_file_test(first, G_FILE_TEST_EXISTS))
        give_up("--record: %s holds a run already; remove it, or name another folder", folder);
}

int command_run(char **args) {
    const struct request *request = request_parse(args, SCOPE_LIBRARY | SCOPE_RUN, true);
    const struct options *options = &request->options;
    if (!request->operands->len) give_up("no program to run; write 'clsan -- PROGRAM', or see 'clsan --help'");
    struct merged merged = merge_start(options);
    conclude_check_paths(options);
    check_recording(options->record);
    streams_prepare(options);
    g_autofree char *collector = scratch_file("records.jsonl");

    int own_status = run_checked(request, collector);

    collect_records(&merged, collector, options);
    merged.program_failed = own_status;
    merge_finish(&merged);
    locate_merged(&merged, options->source_root);
    bool used_opencl = get_number(merged.summary, "processes") > 0;
    if (!used_opencl && !own_status && isatty(STDERR_FILENO)) complain("the program did not use OpenCL");
    /* A log that is named by process would otherwise appear for the command itself, with nothing in it. */
    FILE *log = options->log && !strstr(options->log, "%p") ? conclude_open(options->log, "ae") : NULL;
    int status = conclude_run(log ? log : stderr, &merged, options);
    if (log && !conclude_close(log, options->log)) status = STATUS_MISUSE;
    merge_clear(&merged);
    return own_status ? own_status : status;
}
