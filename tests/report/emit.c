/* Drives the report as the layer does, with no device. Each argument is one step, as a JSON object: a finding (it has a
 * "kind"), a "launch" of a kernel, an "unchecked" one, a slow "build" or "first_launch", a "crash", a list of the
 * "cures", a change of "user", or a limit on "descriptors" or "file_size". */
#include "report/cures.h"
#include "report/record.h"
#include "report/report.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const char *text_or_null(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static struct place place_of(const json_t *side, const char *source) {
    return (struct place){text_or_null(side, "file"), source, (unsigned)get_number(side, "line"),
                          (unsigned)get_number(side, "column"), (unsigned)get_number(side, "width")};
}

static struct access access_of(const json_t *side, const char *source) {
    if (!side) return (struct access){0};
    return (struct access){.operation = text_is(side, "op", "read") ? OPERATION_READ : OPERATION_WRITE,
                           .space = SPACE_GLOBAL,
                           .size = 4,
                           .place = place_of(side, source),
                           .has_global_id = has_field(side, "item"),
                           .global_id = {(uint64_t)get_number(side, "item")}};
}

static void find(const json_t *step) {
    const char *source = text_or_null(step, "source"), *kind = get_text(step, "kind");
    const json_t *span = json_object_get(step, "span");
    report_finding(&(struct finding){
        .kind = kind_named(kind, strlen(kind)),
        .kernel = text_or_null(step, "kernel"),
        .source = source,
        .dimensions = 1,
        .global_size = {1024},
        .count = (uint64_t)get_number(step, "count"),
        .has_subject = true,
        .subject = {.name = text_or_null(step, "buffer"), .has_size = true, .size = 4000},
        .has_offset = has_field(step, "offset"),
        .offset = get_number(step, "offset"),
        .has_span = span != NULL,
        .span = {item_number(span, 0), item_number(span, 1)},
        .access = access_of(json_object_get(step, "access"), source),
        .other = access_of(json_object_get(step, "other"), source),
        .barrier = place_of(json_object_get(step, "barrier"), source),
        .called_from = {text_or_null(step, "caller"), text_or_null(step, "caller_file"), .line = 212},
        .cause = (enum cause)get_number(step, "cause"),
        .relation = (enum relation)get_number(step, "relation"),
    });
}

static void limit(const json_t *step, const char *key, int resource) {
    struct rlimit limits;
    if (!has_field(step, key) || getrlimit(resource, &limits)) return;
    limits.rlim_cur = (rlim_t)get_number(step, key);
    setrlimit(resource, &limits);
}

static void list_cures(void) {
    const struct cure *cure = cures;
    for (; cure->phrases; cure++) {
        fputs("| \"", stdout);
        for (const char *at = cure->phrases; *at; at++) printf(*at == '|' ? "\", \"" : "%c", *at);
        printf("\" | %s |\n", cure->text);
    }
    printf("| Anything else | %s |\n", cure->text);
}

static void take(const json_t *step) {
    if (has_field(step, "cures")) list_cures();
    limit(step, "descriptors", RLIMIT_NOFILE);
    limit(step, "file_size", RLIMIT_FSIZE);
    if (has_field(step, "user") && setuid((uid_t)get_number(step, "user"))) abort();
    const char *launched = text_or_null(step, "launch"), *unchecked = text_or_null(step, "unchecked");
    if (has_field(step, "kind")) find(step);
    if (launched) report_launch(launched, report_selects(launched) ? COVERAGE_CHECKED : COVERAGE_FILTERED);
    if (unchecked) {
        report_unchecked(unchecked, KINDS_IN_KERNEL,
                         has_field(step, "reason") ? get_text(step, "reason") : "the program was loaded as a binary");
        report_launch(unchecked, COVERAGE_UNCHECKED);
    }
    if (has_field(step, "build")) {
        report_build_begin(get_text(step, "build"));
        sleep((unsigned)get_number(step, "seconds"));
        report_progress_end();
    }
    if (has_field(step, "first_launch")) report_twin_built(get_text(step, "first_launch"));
    if (has_field(step, "first_launch") && report_wait_begin()) {
        sleep((unsigned)get_number(step, "seconds"));
        report_progress_end();
    }
    if (has_field(step, "crash")) raise(SIGKILL);
}

int main(int count, char **words) {
    report_start();
    atexit(report_finish);
    for (int i = 1; i < count; i++) {
        json_auto_t *step = json_loads(words[i], 0, NULL);
        if (!step) return EXIT_FAILURE;
        take(step);
    }
    return EXIT_SUCCESS;
}
