/* This process's report: which findings are new, what has been counted, and how the process ends. One lock covers it
 * all, and is never held across a call into the driver. */
#include "report/report.h"

#include "common/locks.h"
#include "common/paths.h"
#include "report/asking.h"
#include "report/cures.h"
#include "report/delivery.h"
#include "report/launches.h"
#include "report/ledger.h"
#include "report/sink.h"
#include "report/source.h"
#include "report/stop.h"
#include "report/story.h"
#include "report/suppress.h"
#include "report/tally.h"
#include "report/text.h"
#include "report/wording.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SOURCE_LIMIT = 8 << 20 };

static struct lock lock = LOCK(LOCK_REPORT);

/* The totals are plain numbers, so that they stay right when memory runs out. */
static struct state {
    bool finished, is_halting;
    uint64_t latest_group; /* of the finding that was written last */
    int64_t errors, warnings, refused;
    struct ledger reported, suppressed;
    struct rules rules;
    json_t *selected;  /* from a name to the launches that --first has let through */
    json_t *unchecked; /* the set of gaps that have been written under this label */
    json_t *gaps;      /* all that have been written, but for those that a filter asked for */
    json_t *programs;  /* from a source's id to its program's */
    json_t *sources;   /* from an id to its text, if that has been written */
} state;
static atomic_bool has_started;

static struct {
    int (*notify)(void *a, void *b);
    void *a, *b;
    bool has_summary;
} diversion;

/* A process that may halt has no time to show anything itself. */
static bool is_diverted(void) { return diversion.notify && !options()->halt_on_error && !options()->break_on_error; }

static void before_fork(void) { lock_take_for_fork(&lock); }
static void after_fork(void) { lock_drop(&lock); }

/* A child of fork owes a summary only for what it does itself. */
static void start_afresh(void) {
    __attribute__((used)) static struct state inherited;
    if (has_started) memcpy(&inherited, &state, sizeof state);
    state = (struct state){0};
    has_started = false;
    launches_start_afresh();
    lock_drop(&lock);
}

static void watch_forks(void) { pthread_atfork(before_fork, after_fork, start_afresh); }

static void enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    lock_take(&lock);
    if (has_started) return;
    has_started = true;
    state = (struct state){.reported.by_label = true,
                           .gaps = json_array(),
                           .selected = json_object(),
                           .unchecked = json_object(),
                           .programs = json_object(),
                           .sources = json_object()};
    for (size_t i = 0; i < options()->suppressions.count; i++) {
        char *path = path_expand(options()->suppressions.at[i], getpid());
        if (path) suppress_load(&state.rules, path, sink_notice);
        free(path);
    }
    if (!options()->no_built_in_suppressions) suppress_load_built_in(&state.rules, sink_notice);
    json_t *start = record_of_type("start");
    sink_collect(start);
    json_decref(start);
}

void report_start(void) {
    enter();
    lock_drop(&lock);
}

static struct clsan_counts count_all(void) {
    int64_t checked =
        launches_total(COVERAGE_PROVED) + launches_total(COVERAGE_REMEMBERED) + launches_total(COVERAGE_CHECKED);
    int64_t filtered = launches_total(COVERAGE_FILTERED);
    return (struct clsan_counts){.findings = json_array_size(state.reported.findings),
                                 .errors = state.errors,
                                 .warnings = state.warnings,
                                 .suppressed = json_array_size(state.suppressed.findings),
                                 .launches = checked + launches_total(COVERAGE_UNCHECKED) + filtered,
                                 .checked = checked,
                                 .filtered = filtered,
                                 .gaps = json_array_size(state.gaps)};
}

static json_t *make_summary(void) {
    struct clsan_counts counts = count_all();
    json_t *summary = record_of_type("summary");
    put_number(summary, "format", RECORD_FORMAT);
    put_number(summary, "launches", (int64_t)counts.launches);
    put_number(summary, "checked", (int64_t)counts.checked);
    put_number(summary, "filtered", (int64_t)counts.filtered);
    if (state.refused) put_number(summary, "refused", state.refused);
    put_number(summary, "errors", state.errors);
    put_number(summary, "warnings", state.warnings);
    put_number(summary, "suppressed", (int64_t)counts.suppressed);
    json_object_set_new(summary, "kernels", launches_by_kernel());
    for (size_t i = 0; i < json_array_size(state.reported.findings); i++) {
        const json_t *finding = json_array_get(state.reported.findings, i);
        int64_t repeats = get_number(finding, "count") - get_number(finding, "first_count");
        if (repeats)
            json_object_set_new(put_object(summary, "repeats"), get_text(finding, "id"),
                                json_pack("{sI sO* sO*}", "count", (json_int_t)repeats, "other_kernels",
                                          json_object_get(finding, "other_kernels"), "variants",
                                          json_object_get(finding, "variants")));
    }
    for (size_t i = 0; i < json_array_size(state.rules.all); i++) {
        const json_t *rule = json_array_get(state.rules.all, i);
        if (get_flag(rule, "used"))
            put_item(summary, "used_suppressions",
                     json_pack("{ss sO}", "file", get_text(rule, "file"), "line", json_object_get(rule, "line")));
    }
    return summary;
}

static void print_summary(FILE *out, const json_t *summary, bool color) {
    (void)color;
    fputs("clsan: ", out);
    tally_print(out, summary);
}

static void generate_suppressions(void) {
    char *path = path_expand(options()->gen_suppressions, getpid());
    if (!path || !suppress_save(path, state.reported.findings, true))
        sink_notice("cannot write to %s: %s", options()->gen_suppressions, strerror(errno));
    free(path);
}

/* What the command does for all processes together, the bare library does for its own. */
static void conclude_alone(const json_t *summary) {
    json_auto_t *unused = diversion.has_summary ? NULL : suppress_unused(&state.rules);
    if (unused) sink_notice("%s", json_string_value(unused));
    if (options()->gen_suppressions) generate_suppressions();
    const char *gap = tally_gap(summary, options());
    if (gap) sink_notice("require-checked: %s", gap);
}

/* A finding is shown when it is first seen, with its count until then. */
static void print_totals(void) {
    for (size_t i = 0; i < json_array_size(state.reported.findings); i++) {
        const json_t *finding = json_array_get(state.reported.findings, i);
        bool has_grown = get_number(finding, "count") > get_number(finding, "first_count");
        if (has_grown && has_field(finding, "shown") && !story_follows(state.reported.findings, i))
            sink_text(finding, text_total);
    }
}

/* Writes the summary, and returns whether the run fails. */
static bool conclude(void) {
    state.finished = true;
    json_t *summary = make_summary();
    print_totals();
    sink_record(summary, diversion.has_summary ? NULL : print_summary);
    if (!sink_is_collected()) conclude_alone(summary);
    bool fails = state.errors || tally_fails(summary, options());
    json_decref(summary);
    return fails;
}

/* A handler that is added during exit runs next and learns the program's own status. glibc lets it call exit again,
 * and then runs the handlers that remain. */
static int failing_status;
static void replace_status(int status, void *unused) {
    (void)unused;
    if (status == 0) exit(failing_status);
}

/* A process that cannot reach its command has only its own status to fail the run with. */
void report_finish(void) {
    lock_take(&lock);
    bool ends = has_started && !state.finished;
    bool fails = ends && conclude() && !sink_is_collected(), has_lost = ends && sink_has_lost();
    lock_drop(&lock);
    if (!fails && !has_lost) return;
    const struct options *given = options();
    bool asked = given->error_exitcode != STATUS_NOT_SET || given->warnings_as_errors || given->require_checked;
    failing_status = fails ? tally_status(given) : STATUS_MISUSE;
    if ((asked || delivery_is_expected()) && tally_status(given)) on_exit(replace_status, NULL);
}

/* This may be a driver's thread with the driver's locks held, so the application's exit handlers cannot run. */
_Noreturn void report_halt(void) {
    lock_take(&lock);
    sink_notice("%s-on-error: stopping at the first error", options()->break_on_error ? "break" : "halt");
    if (!state.finished) conclude();
    if (!ftrylockfile(stdout)) fflush(stdout);
    _exit(tally_status(options()));
}

static void (*locator)(json_t *record, const json_t *sources, const struct finding *finding);

void report_locate_with(void (*locate)(json_t *record, const json_t *sources, const struct finding *finding)) {
    locator = locate;
}

static void write_source(const char *text) {
    if (!text || strlen(text) > SOURCE_LIMIT) return;
    struct id id = source_id(text);
    if (has_field(state.sources, id.text)) return;
    json_t *record = record_of_type("source");
    put_text(record, "id", id.text);
    put_text(record, "text", text);
    json_object_set(state.sources, id.text, json_object_get(record, "text"));
    sink_record(record, NULL);
    json_decref(record);
}

/* Also finds the files that they came from. */
static void write_sources(json_t *record, const struct finding *finding) {
    if (finding->access.place.line) write_source(finding->access.place.text);
    if (finding->other.place.line) write_source(finding->other.place.text);
    if (finding->barrier.line) write_source(finding->barrier.text);
    story_each_text(finding, write_source);
    if (locator && (text_is(record, "type", "finding") || options()->source_root))
        locator(record, state.sources, finding);
}

static json_t *describe(const struct finding *finding) {
    json_t *record = describe_finding(finding);
    const char *source = get_text(record, "source");
    if (!*source) return record;
    if (!has_field(state.programs, source)) put_text(state.programs, source, source_program_id(finding->source).text);
    json_object_set(record, "program", json_object_get(state.programs, source));
    return record;
}

static void show(json_t *record, void (*print)(FILE *out, const json_t *record, bool color)) {
    sink_record(record, is_diverted() ? NULL : print);
    if (is_diverted()) diversion.notify(diversion.a, diversion.b);
}

static void write_finding(json_t *record, const struct finding *finding) {
    bool is_error = kind_is_error(finding->kind);
    *(is_error ? &state.errors : &state.warnings) += 1;
    json_object_set_new(record, "id", string_format("%d", (int)(state.errors + state.warnings)));
    put_number(record, "first_count", get_number(record, "count"));
    word_finding(record, finding);
    write_sources(record, finding);
    show(record, finding->group && finding->group == state.latest_group ? text_follower : text_finding);
    state.latest_group = finding->group;
    ledger_add(&state.reported, record);
    bool fails = is_error || options()->warnings_as_errors;
    state.is_halting = fails && options()->halt_on_error && !options()->break_on_error;
    stop_note(kind_name(finding->kind), fails);
}

static void write_swapped(const struct finding *finding) {
    struct finding swapped = *finding;
    swapped.access = finding->other;
    swapped.other = finding->access;
    json_t *record = describe(&swapped);
    write_finding(record, &swapped);
    json_decref(record);
}

static void write_suppressed(json_t *record, const struct finding *finding) {
    put_text(record, "type", "suppressed");
    word_finding(record, finding);
    write_sources(record, finding);
    sink_record(record, NULL);
    ledger_add(&state.suppressed, record);
}

static void write_new(json_t *record, const struct finding *finding) {
    if (KIND_BIT(finding->kind) & KINDS_IN_KERNEL && ledger_earlier(&state.reported, record, 0)) write_swapped(finding);
    else write_finding(record, finding);
}

static bool is_suppressed(json_t *record, const struct finding *finding) {
    return suppress_matches(&state.rules, record) || source_ignores(&finding->access.place, finding->kind) ||
           source_ignores(&finding->other.place, finding->kind) || source_ignores(&finding->barrier, finding->kind);
}

static _Thread_local kind_set recent;

bool report_has_recent(kind_set kinds) { return recent & kinds; }
void report_clear_recent(void) { recent = 0; }

bool report_is_new(const struct finding *finding) {
    enter();
    json_t *record = describe(finding);
    bool is_new = !state.is_halting && !ledger_repeated(&state.reported, record) && !is_suppressed(record, finding);
    json_decref(record);
    lock_drop(&lock);
    return is_new;
}

bool report_finding(const struct finding *finding) {
    if (!(options()->checks & KIND_BIT(finding->kind))) return false;
    recent |= KIND_BIT(finding->kind);
    stop_hold();
    enter();
    json_t *record = describe(finding);
    bool suppressed = is_suppressed(record, finding);
    struct ledger *ledger = suppressed ? &state.suppressed : &state.reported;
    json_t *earlier = ledger_repeated(ledger, record);
    if (earlier) ledger_repeat(ledger, earlier, record);
    else if (suppressed) write_suppressed(record, finding);
    else if (!state.is_halting) write_new(record, finding);
    json_decref(record);
    lock_drop(&lock);
    stop_resume();
    return !suppressed;
}

static void write_unchecked(const char *kernel, kind_set kinds, const char *reason, bool filtered) {
    struct digest digest = {kinds, 0};
    digest_add_text(&digest, kernel);
    digest_add_text(&digest, reason);
    struct id key = id_of(digest);
    if (has_field(state.unchecked, key.text)) return;
    json_object_set_new(state.unchecked, key.text, json_true());
    json_t *record = record_of_type("unchecked");
    put_text(record, "kernel", kernel);
    json_object_set_new(record, "kinds", json_array());
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (kinds & KIND_BIT(kind)) put_item(record, "kinds", json_string(kind_name(kind)));
    json_object_set_new(record, "reason", string_format("%s. %s", reason, cure_for(reason)));
    kind_set in_kernel = options()->checks & KINDS_IN_KERNEL;
    if (in_kernel && (kinds & in_kernel) == in_kernel) json_object_set_new(record, "wholly", json_true());
    if (filtered) json_object_set_new(record, "filtered", json_true());
    if (filtered) sink_record(record, NULL);
    else {
        json_array_append(state.gaps, record);
        show(record, text_unchecked);
    }
    json_decref(record);
}

void report_unchecked(const char *kernel, kind_set kinds, const char *reason) {
    enter();
    write_unchecked(kernel, kinds, reason, false);
    lock_drop(&lock);
}

void report_notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    enter();
    json_t *text = string_vformat(format, arguments);
    if (text) sink_notice("%s", json_string_value(text));
    json_decref(text);
    lock_drop(&lock);
    va_end(arguments);
}

void report_long_wait(const char *call, unsigned seconds, struct host_place made) {
    struct phrase where = phrase_host_place(&made);
    report_notice("%s has waited %u seconds for a user event that is not set%s%s", call, seconds,
                  *where.text ? "; it was made in " : "", where.text);
}

static bool any_matches(const struct names *patterns, const char *kernel) {
    for (size_t i = 0; i < patterns->count; i++)
        if (!fnmatch(patterns->at[i], kernel, 0)) return true;
    return false;
}

static const char *filter_against(const char *kernel, const struct options *given) {
    if (given->kernels.count && !any_matches(&given->kernels, kernel)) return "filtered out by --kernel";
    if (any_matches(&given->skipped_kernels, kernel)) return "filtered out by --skip-kernel";
    if (given->first < 0) return NULL;
    if (get_number(state.selected, kernel) >= given->first) return "filtered out by --first";
    put_more(state.selected, kernel, 1);
    return NULL;
}

const char *report_filtered_name(const char *name, const char *symbol) {
    bool by_symbol = any_matches(&options()->kernels, symbol) && !any_matches(&options()->kernels, name);
    return by_symbol || any_matches(&options()->skipped_kernels, symbol) ? symbol : name;
}

bool report_may_select(const char *kernel) {
    const struct options *given = options();
    return (!given->kernels.count || any_matches(&given->kernels, kernel)) &&
           !any_matches(&given->skipped_kernels, kernel);
}

void report_refused_launch(void) {
    enter();
    state.refused++;
    lock_drop(&lock);
}

bool report_selects(const char *kernel) {
    const struct options *given = options();
    if (!given->kernels.count && !given->skipped_kernels.count && given->first < 0) return true;
    enter();
    const char *filter = filter_against(kernel ? kernel : "", given);
    if (filter) write_unchecked(kernel, given->checks & KINDS_IN_KERNEL, filter, true);
    lock_drop(&lock);
    return !filter;
}

void report_launch(const char *kernel, enum coverage coverage) {
    if (!has_started) report_start();
    launches_count(kernel ? kernel : "", coverage);
}

/* These do not start the report, so a process that only asks owes no summary. */

void report_new_label(void) {
    lock_take(&lock);
    json_object_clear(state.unchecked);
    lock_drop(&lock);
}

struct clsan_counts report_counts(void) {
    lock_take(&lock);
    struct clsan_counts counts = count_all();
    lock_drop(&lock);
    return counts;
}

char *report_recall(bool is_gap, uint64_t index, enum clsan_format format) {
    lock_take(&lock);
    json_t *record = json_copy(json_array_get(is_gap ? state.gaps : state.reported.findings, index));
    json_object_del(record, "shown");
    char *text = format == CLSAN_JSON ? record_line(record) : text_of(record, false);
    json_decref(record);
    lock_drop(&lock);
    return text;
}

char *report_source(const char *id) {
    lock_take(&lock);
    char *text = has_field(state.sources, id) ? strdup(get_text(state.sources, id)) : NULL;
    lock_drop(&lock);
    return text;
}

void report_divert(int (*notify)(void *a, void *b), void *a, void *b) {
    lock_take(&lock);
    diversion.notify = notify;
    diversion.a = a;
    diversion.b = b;
    lock_drop(&lock);
}

void report_skip_summary(void) {
    lock_take(&lock);
    diversion.has_summary = true;
    lock_drop(&lock);
}
