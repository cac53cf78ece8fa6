/* `clsan report`: merges the files of earlier runs. Its text is its result, and so goes to standard output. */
#include "cli/base/complain.h"
#include "cli/base/request.h"
#include "cli/commands.h"
#include "cli/conclude.h"
#include "cli/formats/formats.h"
#include "cli/locate/locate.h"
#include "report/sink.h"
#include "report/story.h"
#include "report/text.h"

#include <unistd.h>

static void print_records(FILE *text, const struct merged *merged, bool color) {
    for (size_t i = 0; i < json_array_size(merged->findings); i++)
        (story_follows(merged->findings, i) ? text_follower : text_finding)(text, json_array_get(merged->findings, i),
                                                                            color);
    for (size_t i = 0; i < json_array_size(merged->unchecked); i++)
        if (!get_flag(json_array_get(merged->unchecked, i), "filtered"))
            text_unchecked(text, json_array_get(merged->unchecked, i), color);
}

int command_report(char **args) {
    const struct request *request = request_parse(args, SCOPE_REPORT, false);
    const struct options *options = &request->options;
    if (!request->operands->len) give_up("report needs the files that --json wrote, as in 'clsan report run.jsonl'");
    struct merged merged = merge_start(options);
    conclude_check_paths(options);
    for (size_t i = 0; i < request->operands->len; i++) {
        const char *path = request->operands->pdata[i];
        if (!merge_file(&merged, path)) complain("%s is empty, as after a run that did not use OpenCL", path);
    }
    merge_finish(&merged);
    locate_merged(&merged, options->source_root);

    FILE *text = options->log ? conclude_open(options->log, "we") : stdout;
    bool written = text && conclude_write(options->json, lines_write, &merged, options);
    int status = STATUS_MISUSE;
    if (written) {
        print_records(text, &merged, sink_wants_color(options, STDOUT_FILENO));
        status = conclude(text, &merged, options, true);
    }
    if (text && !conclude_close(text, options->log ? options->log : "standard output")) status = STATUS_MISUSE;
    merge_clear(&merged);
    return status;
}
