/* Every option, declared once in the table in options.c, which also gives the parser, the help and the manual. */
#pragma once

#include "common/kinds.h"

enum { STATUS_FINDINGS = 66, STATUS_MISUSE = 125, STATUS_NOT_SET = -1, OPTION_COMPLAINT_SIZE = 320 };

struct names {
    char **at;
    size_t count;
};

/* File names are anchored patterns (common/paths.h), or NULL. The strings live as long as the process. */
struct options {
    kind_set checks;
    bool intrudes; /* all kinds were asked for by that name, so host-race may set traps and follow malloc */
    struct names kernels, skipped_kernels;
    int64_t first; /* -1: every launch */

    const char *json, *log, *sarif, *junit, *html, *source_root;
    bool append;
    const char *color; /* NULL means "auto" */
    struct names suppressions;
    const char *gen_suppressions;
    bool prune_suppressions, no_built_in_suppressions;

    int64_t error_exitcode;
    bool halt_on_error, warnings_as_errors, require_checked;
    bool sync, break_on_error;

    bool recheck;       /* carry no verdict over from an earlier launch */
    bool no_shortcuts;  /* no proof, no one group for all, no remembered verdict */
    int64_t cache_size; /* in MiB */

    int64_t helper_timeout; /* in seconds */

    bool replay;
    bool replay_twin;          /* the twin is compared with the original, and there is no device */
    const char *replay_device; /* NULL: the launch's own device, unoptimised */
    double replay_tolerance;
    const char *save_launch, *record, *dump; /* in options(), already expanded */
};

/* This process's options, read from CLSAN_OPTIONS at the first call. A wrong one gets a line on standard error. */
const struct options *options(void);
/* What is wrong with CLSAN_OPTIONS, or that it has changed since it was read; or NULL. */
const char *options_complaint(void);

enum option_type {
    OPTION_SWITCH,
    OPTION_KINDS_ON,
    OPTION_KINDS_OFF,
    OPTION_KINDS_ONLY,
    OPTION_GLOBS,
    OPTION_NUMBER,
    OPTION_STATUS,
    OPTION_REAL,
    OPTION_PATH,
    OPTION_PATHS,
    OPTION_WHEN,
    OPTION_REPLAY
};

enum option_scope {
    SCOPE_LIBRARY = 1, /* the library acts on it */
    SCOPE_RUN = 2,     /* the command acts on it when it runs a program */
    SCOPE_COMPARE = 8, /* `clsan compare` acts on it */
    SCOPE_REPORT = 4   /* `clsan report` acts on it */
};

struct option_spec {
    const char *section; /* starts a section of the help, or NULL */
    const char *name;
    const char *value; /* what the help calls its value */
    enum option_type type;
    size_t offset;
    unsigned scope;
    const char *help;
};

/* Ends with an entry that has no name. */
extern const struct option_spec option_table[];
extern const struct options option_defaults;

/* Letter case does not matter, and '_' is as good as '-'. Returns NULL if there is no such option. */
const struct option_spec *option_named(const char *name, size_t length);
bool option_needs_value(const struct option_spec *spec);
bool option_names_file(const struct option_spec *spec);

/* Applies one option, whose value may be NULL. If that is wrong, says why in `complaint` and returns false. */
bool option_set(struct options *to, const struct option_spec *spec, const char *value,
                char complaint[OPTION_COMPLAINT_SIZE]);

/* Cuts the next NAME or NAME=VALUE off text in the form of CLSAN_OPTIONS, removing its quotes in place. Returns the
 * name, or NULL at the end. */
char *option_next(char **text, char **value);
