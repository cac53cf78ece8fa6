/* The table of options, and the one parser behind both the command's flags and CLSAN_OPTIONS. */
#include "common/options.h"

#include "common/files.h"
#include "common/paths.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define AT(field) offsetof(struct options, field)
#define BOTH (SCOPE_LIBRARY | SCOPE_REPORT)
#define COMMAND (SCOPE_RUN | SCOPE_REPORT)

const struct option_spec option_table[] = {
    {"What to check", "check", "KINDS", OPTION_KINDS_ON, AT(checks), SCOPE_LIBRARY,
     "Turn these kinds on. Separate them with commas; 'all' is every kind, and lets host-race set traps."},
    {NULL, "no-check", "KINDS", OPTION_KINDS_OFF, AT(checks), SCOPE_LIBRARY, "Turn these kinds off."},
    {NULL, "only", "KINDS", OPTION_KINDS_ONLY, AT(checks), SCOPE_LIBRARY, "Turn these kinds on and all others off."},
    {NULL, "kernel", "GLOB", OPTION_GLOBS, AT(kernels), SCOPE_LIBRARY,
     "Check only kernels whose names match. May be repeated, or list several patterns with commas."},
    {NULL, "skip-kernel", "GLOB", OPTION_GLOBS, AT(skipped_kernels), SCOPE_LIBRARY,
     "Do not check kernels whose names match. May be repeated, and wins over --kernel."},
    {NULL, "first", "N", OPTION_NUMBER, AT(first), SCOPE_LIBRARY,
     "Check only the first N launches of each kernel name in each process."},

    {"Where findings go", "json", "FILE", OPTION_PATH, AT(json), BOTH,
     "Write JSON Lines. Child processes add to the same file. In any file name, %p is the process id."},
    {NULL, "log", "FILE", OPTION_PATH, AT(log), BOTH, "Write the text here instead of to the terminal."},
    {NULL, "append", NULL, OPTION_SWITCH, AT(append), SCOPE_RUN,
     "Add to the --json and --log files instead of starting them afresh."},
    {NULL, "sarif", "FILE", OPTION_PATH, AT(sarif), COMMAND, "Write SARIF 2.1.0, for code scanning."},
    {NULL, "junit", "FILE", OPTION_PATH, AT(junit), COMMAND, "Write JUnit XML, for test dashboards."},
    {NULL, "html", "FILE", OPTION_PATH, AT(html), COMMAND, "Write one self-contained page, for people."},
    {NULL, "source-root", "DIR", OPTION_PATH, AT(source_root), COMMAND | SCOPE_LIBRARY,
     "Look under DIR for the files that kernels' text came from, and name files relative to it."},
    {NULL, "color", "WHEN", OPTION_WHEN, AT(color), BOTH,
     "Colour the text: always, never, or auto (the default: on a terminal, unless NO_COLOR is set)."},

    {"Known findings", "suppressions", "FILE", OPTION_PATHS, AT(suppressions), BOTH,
     "Accept the findings that FILE lists. May be repeated."},
    {NULL, "gen-suppressions", "FILE", OPTION_PATH, AT(gen_suppressions), BOTH,
     "Write suppressions that accept the findings of this run."},
    {NULL, "prune-suppressions", NULL, OPTION_SWITCH, AT(prune_suppressions), COMMAND,
     "Remove the rules that this run did not use from the --suppressions files."},
    {NULL, "no-built-in-suppressions", NULL, OPTION_SWITCH, AT(no_built_in_suppressions), SCOPE_LIBRARY,
     "Report the findings in pyopencl's own scan too."},

    {"When to fail", "error-exitcode", "N", OPTION_STATUS, AT(error_exitcode), BOTH | SCOPE_COMPARE,
     "The exit status after an error, if the program's own is 0. The default is 66 under clsan; the bare library "
     "leaves the status alone."},
    {NULL, "halt-on-error", NULL, OPTION_SWITCH, AT(halt_on_error), SCOPE_LIBRARY,
     "End the process at its first error."},
    {NULL, "warnings-as-errors", NULL, OPTION_SWITCH, AT(warnings_as_errors), BOTH, "Fail on warnings too."},
    {NULL, "require-checked", NULL, OPTION_SWITCH, AT(require_checked), BOTH | SCOPE_COMPARE,
     "Fail if a launch that was not filtered out went unchecked, or if no kernel ran."},

    {"Debugging", "sync", NULL, OPTION_SWITCH, AT(sync), SCOPE_LIBRARY,
     "Wait for each launch, and report its findings before its call returns."},
    {NULL, "break-on-error", NULL, OPTION_SWITCH, AT(break_on_error), SCOPE_LIBRARY,
     "As --sync, and stop inside a call that has an error: with a trap under a debugger, else by ending the process."},

    {"Replay", "replay", "DEVICE", OPTION_REPLAY, AT(replay), SCOPE_LIBRARY,
     "Run each launch again on copies of its buffers, unoptimised or on the device whose name or platform contains "
     "DEVICE, and compare. With 'twin', compare the results of clsan's instrumented kernel with the original's."},
    {NULL, "replay-tolerance", "X", OPTION_REAL, AT(replay_tolerance), SCOPE_LIBRARY | SCOPE_COMPARE,
     "The relative difference between floating-point results that a replay or a comparison accepts. The default is "
     "1e-4."},
    {NULL, "save-launch", "DIR", OPTION_PATH, AT(save_launch), SCOPE_LIBRARY,
     "Save the first launch of each finding under DIR, for 'clsan rerun'."},
    {NULL, "record", "DIR", OPTION_PATH, AT(record), SCOPE_LIBRARY,
     "Save every launch with its results under DIR, for 'clsan compare'."},
    {NULL, "dump", "DIR", OPTION_PATH, AT(dump), SCOPE_LIBRARY,
     "Write each kernel's twin, its build log, and what was proved or checked at each site, under DIR."},

    {"Speed", "recheck", NULL, OPTION_SWITCH, AT(recheck), SCOPE_LIBRARY,
     "Carry no verdict over from an earlier launch."},
    {NULL, "no-shortcuts", NULL, OPTION_SWITCH, AT(no_shortcuts), SCOPE_LIBRARY,
     "Check every access of every work-group as it runs: no proofs and no remembered verdicts."},
    {NULL, "cache-size", "MIB", OPTION_NUMBER, AT(cache_size), SCOPE_LIBRARY,
     "The most that the cache may hold, in MiB. The default is 512; 0 turns the cache off."},
    {NULL, "helper-timeout", "SECONDS", OPTION_NUMBER, AT(helper_timeout), SCOPE_LIBRARY,
     "How long the rewriting of one kernel may take before it is left unchecked. The default is 120."},
    {0}};

const struct options option_defaults = {.checks = KINDS_BY_DEFAULT,
                                        .first = -1,
                                        .error_exitcode = STATUS_NOT_SET,
                                        .cache_size = 512,
                                        .helper_timeout = 120,
                                        .replay_tolerance = 1e-4};

static bool same_letter(char canonical, char typed) {
    return typed == canonical || (canonical == '-' ? typed == '_' : typed == canonical - 'a' + 'A');
}

const struct option_spec *option_named(const char *name, size_t length) {
    for (const struct option_spec *spec = option_table; spec->name; spec++) {
        size_t same = 0;
        while (same < length && spec->name[same] && same_letter(spec->name[same], name[same])) same++;
        if (same == length && !spec->name[same]) return spec;
    }
    return NULL;
}

bool option_needs_value(const struct option_spec *spec) {
    return spec->type != OPTION_SWITCH && spec->type != OPTION_REPLAY;
}

bool option_names_file(const struct option_spec *spec) {
    return spec->type == OPTION_PATH || spec->type == OPTION_PATHS;
}

/* Each of the setters below returns NULL, or what the value should have been. */

static const char *const NO_MEMORY = "more memory than there is";

static const char *set_switch(bool *field, const char *value) {
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(value ? value : "1", words[i]) != 0) continue;
        *field = i % 2;
        return NULL;
    }
    return "no value, or 0 or 1";
}

static const char *set_kinds(struct options *to, enum option_type type, const char *value) {
    kind_set named = 0, *field = &to->checks;
    if (kinds_parse(value, &named) || !named) return "kinds that 'clsan --help' lists";
    if (type == OPTION_KINDS_ON) *field |= named;
    else if (type == OPTION_KINDS_OFF) *field &= ~named;
    else *field = named;
    if (named == KINDS_ALL || type == OPTION_KINDS_ONLY) to->intrudes = named == KINDS_ALL && type != OPTION_KINDS_OFF;
    return NULL;
}

static const char *add_name(struct names *names, char *name) {
    char **grown = name ? realloc(names->at, (names->count + 1) * sizeof *grown) : NULL;
    if (!grown) {
        free(name);
        return NO_MEMORY;
    }
    names->at = grown;
    names->at[names->count++] = name;
    return NULL;
}

static const char *add_globs(struct names *names, const char *value) {
    if (!value[strspn(value, ", ")]) return "a pattern such as 'gemm*'";
    while (*(value += strspn(value, ", "))) {
        size_t length = strcspn(value, ", ");
        if (add_name(names, strndup(value, length))) return NO_MEMORY;
        value += length;
    }
    return NULL;
}

static bool set_number(int64_t *field, const char *value, int64_t most) {
    char *end = NULL;
    errno = 0;
    long long number = strtoll(value, &end, 10);
    if (errno || end == value || *end || number < 0 || number > most) return false;
    *field = number;
    return true;
}

static const char *set_real(double *field, const char *value) {
    /* The application may have chosen a locale with a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return NO_MEMORY;
    char *end = NULL;
    double number = strtod_l(value, &end, plain);
    freelocale(plain);
    if (end == value || *end || !isfinite(number) || number < 0) return "a number such as 1e-4, not below 0";
    *field = number;
    return NULL;
}

static const char *set_text(const char **field, const char *owned) {
    if (!owned) return NO_MEMORY;
    free((char *)*field);
    *field = owned;
    return NULL;
}

static const char *set_when(const char **field, const char *value) {
    static const char *const words[] = {"always", "never", "auto"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(value, words[i]) != 0) continue;
        *field = words[i];
        return NULL;
    }
    return "always, never or auto";
}

static const char *set_replay(struct options *to, const char *value) {
    free((char *)to->replay_device);
    to->replay_device = NULL;
    to->replay = true;
    to->replay_twin = value && !strcasecmp(value, "twin");
    if (!value || !*value || to->replay_twin || !set_switch(&to->replay, value)) return NULL;
    return set_text(&to->replay_device, strdup(value));
}

static const char *set_value(struct options *to, const struct option_spec *spec, const char *value) {
    void *field = (char *)to + spec->offset;
    switch (spec->type) {
    case OPTION_SWITCH: return set_switch(field, value);
    case OPTION_KINDS_ON:
    case OPTION_KINDS_OFF:
    case OPTION_KINDS_ONLY: return set_kinds(to, spec->type, value);
    case OPTION_GLOBS: return add_globs(field, value);
    case OPTION_NUMBER: return set_number(field, value, INT64_C(1) << 40) ? NULL : "a whole number from 0 to 2^40";
    case OPTION_STATUS: return set_number(field, value, 255) ? NULL : "a whole number from 0 to 255";
    case OPTION_REAL: return set_real(field, value);
    case OPTION_PATH: return set_text(field, path_anchor(value));
    case OPTION_PATHS: return add_name(field, path_anchor(value));
    case OPTION_WHEN: return set_when(field, value);
    case OPTION_REPLAY: return set_replay(to, value);
    }
    return NULL;
}

bool option_set(struct options *to, const struct option_spec *spec, const char *value,
                char complaint[OPTION_COMPLAINT_SIZE]) {
    if (option_needs_value(spec) && (!value || !*value)) {
        snprintf(complaint, OPTION_COMPLAINT_SIZE, "%s needs a value, as in %s=%s", spec->name, spec->name,
                 spec->value);
        return false;
    }
    const char *wanted = set_value(to, spec, value);
    if (wanted) snprintf(complaint, OPTION_COMPLAINT_SIZE, "%s takes %s, not '%.160s'", spec->name, wanted, value);
    return !wanted;
}

char *option_next(char **text, char **value) {
    static const char separators[] = ": \t\r\n";
    char *at = *text + strspn(*text, separators), *name = at, *end = at, quote = '\0';
    if (!*at) return NULL;
    for (*value = NULL; *at && (quote || !strchr(separators, *at)); at++) {
        if (*at == quote) quote = '\0';
        else if (!quote && (*at == '"' || *at == '\'') && strchr(at + 1, *at)) quote = *at;
        else if (*at == '=' && !*value) {
            *end++ = '\0';
            *value = end;
        } else *end++ = *at;
    }
    *text = *at ? at + 1 : at;
    *end = '\0';
    return name + strspn(name, "-");
}

static struct options current;
static char first_complaint[OPTION_COMPLAINT_SIZE];
static const char *text_read;

static bool set_from_environment(const char *name, const char *value, char complaint[OPTION_COMPLAINT_SIZE]) {
    const struct option_spec *spec = option_named(name, strlen(name));
    if (spec && spec->scope & SCOPE_LIBRARY) return option_set(&current, spec, value, complaint);
    if (spec) snprintf(complaint, OPTION_COMPLAINT_SIZE, "only the clsan command acts on '%s'", spec->name);
    else snprintf(complaint, OPTION_COMPLAINT_SIZE, "unknown option '%.160s'", name);
    return false;
}

static void read_environment(void) {
    current = option_defaults;
    const char *given = getenv("CLSAN_OPTIONS");
    text_read = strdup(given ? given : "");
    char *copy = given ? strdup(given) : NULL, *rest = copy, *value = NULL;
    for (const char *name; rest && (name = option_next(&rest, &value));) {
        char complaint[OPTION_COMPLAINT_SIZE], line[OPTION_COMPLAINT_SIZE + 64];
        if (set_from_environment(name, value, complaint)) continue;
        if (!*first_complaint) memcpy(first_complaint, complaint, sizeof complaint);
        int length = snprintf(line, sizeof line, "clsan: CLSAN_OPTIONS: %s; it is ignored\n", complaint);
        descriptor_write(STDERR_FILENO, line, (size_t)length);
    }
    free(copy);
    if (current.record) set_text(&current.record, path_expand(current.record, getpid()));
    if (current.dump) set_text(&current.dump, path_expand(current.dump, getpid()));
    if (current.save_launch) set_text(&current.save_launch, path_expand(current.save_launch, getpid()));
}

const struct options *options(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_read;
    if (is_read) return &current;
    pthread_once(&once, read_environment);
    is_read = true;
    return &current;
}

const char *options_complaint(void) {
    options();
    const char *given = getenv("CLSAN_OPTIONS");
    if (text_read && strcmp(given ? given : "", text_read) != 0) return "it is too late to change clsan's options";
    return *first_complaint ? first_complaint : NULL;
}
