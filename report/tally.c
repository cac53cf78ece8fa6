/* Judges totals, in the same way for one process and for a merged run. */
#include "report/tally.h"

#include <inttypes.h>

void tally_print(FILE *out, const json_t *summary) {
    int64_t errors = get_number(summary, "errors"), warnings = get_number(summary, "warnings");
    int64_t launches = get_number(summary, "launches");
    fprintf(out, "%" PRId64 " error%s, %" PRId64 " warning%s", errors, errors == 1 ? "" : "s", warnings,
            warnings == 1 ? "" : "s");
    if (get_number(summary, "suppressed")) fprintf(out, ", %" PRId64 " suppressed", get_number(summary, "suppressed"));
    fprintf(out, "; %" PRId64 " of %" PRId64 " launch%s checked", get_number(summary, "checked"), launches,
            launches == 1 ? "" : "es");
    if (get_number(summary, "filtered")) fprintf(out, ", %" PRId64 " filtered out", get_number(summary, "filtered"));
    if (get_number(summary, "refused")) fprintf(out, ", %" PRId64 " more refused", get_number(summary, "refused"));
    fputc('\n', out);
}

const char *tally_gap(const json_t *summary, const struct options *options) {
    if (!options->require_checked) return NULL;
    uint64_t launches = (uint64_t)get_number(summary, "launches");
    uint64_t covered = (uint64_t)get_number(summary, "checked") + (uint64_t)get_number(summary, "filtered");
    if (covered < launches || get_number(summary, "gaps")) return "a launch went unchecked";
    if (get_number(summary, "unfinished")) return "a process ended before it could count its launches";
    if (get_number(summary, "damaged")) return "some records are damaged";
    if (launches) return NULL;
    return get_number(summary, "refused") ? "no kernel ran: every launch was refused" : "no kernel ran";
}

const char *tally_loss(const json_t *summary) { return *get_text(summary, "lost") ? get_text(summary, "lost") : NULL; }

bool tally_fails(const json_t *summary, const struct options *options) {
    return get_number(summary, "errors") || (options->warnings_as_errors && get_number(summary, "warnings")) ||
           tally_gap(summary, options);
}

int tally_status(const struct options *options) {
    return options->error_exitcode == STATUS_NOT_SET ? STATUS_FINDINGS : (int)options->error_exitcode;
}
