/* Reads flags through the table of options, and passes on those that the library acts on. */
#include "cli/base/request.h"

#include "cli/base/complain.h"
#include "cli/base/help.h"
#include "common/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct request request;

static void pass_on(const struct option_spec *spec, const char *value) {
    GString *text = request.library_options;
    g_string_append_printf(text, "%s%s", text->len ? " " : "", spec->name);
    if (!value) return;
    /* The program may change its directory before it first uses OpenCL. */
    g_autofree char *anchored = option_names_file(spec) ? path_anchor(value) : NULL;
    g_autoptr(GString) quoted = g_string_new(anchored ? anchored : value);
    g_string_replace(quoted, "'", "'\"'\"'", 0);
    g_string_append_printf(text, "='%s'", quoted->str);
}

static void apply(const struct option_spec *spec, const char *value, const char *prefix) {
    char complaint[OPTION_COMPLAINT_SIZE];
    if (!option_set(&request.options, spec, value, complaint)) give_up("%s%s", prefix, complaint);
    if (spec->scope & SCOPE_LIBRARY) pass_on(spec, value);
}

static void read_environment(unsigned scope) {
    g_autofree char *copy = g_strdup(getenv("CLSAN_OPTIONS"));
    char *rest = copy, *value = NULL;
    for (const char *name; rest && (name = option_next(&rest, &value));) {
        const struct option_spec *spec = option_named(name, strlen(name));
        if (!spec) give_up("CLSAN_OPTIONS: unknown option '%s'; 'clsan --help' lists them", name);
        /* Outside of a run, the files that the environment names for runs are inputs, not outputs. */
        if (spec->scope & scope && (scope & SCOPE_RUN || spec->type != OPTION_PATH))
            apply(spec, value, "CLSAN_OPTIONS: ");
    }
}

static void answer_question(const char *arg) {
    if (!strcmp(arg, "--help") || !strcmp(arg, "-h")) help_print();
    else if (!strcmp(arg, "--version")) puts("clsan " CLSAN_VERSION);
    else return;
    exit(fflush(stdout) ? STATUS_MISUSE : EXIT_SUCCESS);
}

/* Returns how many arguments the flag takes up. */
static size_t read_flag(char **args, unsigned scope) {
    answer_question(args[0]);
    int length = (int)strcspn(args[0], "=");
    const struct option_spec *spec = args[0][1] == '-' ? option_named(args[0] + 2, (size_t)length - 2) : NULL;
    if (!spec) give_up("unknown flag '%.*s'; 'clsan --help' lists the flags", length, args[0]);
    if (!(spec->scope & scope)) give_up("--%s has no meaning for this command", spec->name);
    const char *value = args[0][length] ? args[0] + length + 1 : NULL;
    bool follows = !value && option_needs_value(spec) && args[1] && !g_str_has_prefix(args[1], "--");
    apply(spec, follows ? args[1] : value, "--");
    return follows ? 2 : 1;
}

const struct request *request_parse(char **args, unsigned scope, bool runs_program) {
    request = (struct request){option_defaults, g_string_new(NULL), g_ptr_array_new_null_terminated(1, NULL, true)};
    read_environment(scope);
    for (bool flags_allowed = true; *args;) {
        if (flags_allowed && !strcmp(*args, "--")) {
            flags_allowed = false;
            args++;
        } else if (flags_allowed && (*args)[0] == '-' && (*args)[1]) args += read_flag(args, scope);
        else {
            g_ptr_array_add(request.operands, *args++);
            flags_allowed &= !runs_program;
        }
    }
    return &request;
}
