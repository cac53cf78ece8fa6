/* Lays out the tables of commands, options and kinds for a terminal. */
#include "cli/base/help.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 28, WRAP_COLUMN = 100 };

const struct usage usage_table[] = {
    {"", "[FLAGS] [--] PROGRAM [ARGS]", "Run PROGRAM, and check its OpenCL calls and those of its children."},
    {"report", "[FLAGS] FILE...", "Merge JSON Lines files, and print or convert their findings."},
    {"rerun", "[FLAGS] DIR [DEVICE]", "Check the launches that --save-launch wrote, without their application."},
    {"compare", "[FLAGS] DIR DIR", "Show the first launch whose results differ between two runs that --record wrote."},
    {"doctor", "", "Run a faulty kernel on each device, to see whether checking works here."},
    {"register", "[DIR]", "Add clsan to the loader's layer registry, so that every program is checked."},
    {"unregister", "[DIR]", "Remove it again."},
    {0}};

char *help_flag(const struct option_spec *spec) {
    if (!spec->value) return g_strconcat("--", spec->name, NULL);
    return g_strdup_printf(option_needs_value(spec) ? "--%s=%s" : "--%s[=%s]", spec->name, spec->value);
}

char *help_kind(enum kind kind) {
    return g_strdup_printf("%s (%s%s).", kind_meaning(kind), kind_is_error(kind) ? "error" : "warning",
                           KINDS_BY_DEFAULT & KIND_BIT(kind) ? "" : ", off by default");
}

char *help_usage(const struct usage *usage) {
    return g_strchomp(g_strconcat("clsan ", usage->command, *usage->command ? " " : "", usage->operands, NULL));
}

static void print_entry(const char *term, const char *text) {
    int column = printf("  %-*s", HELP_COLUMN - 3, term);
    while (*(text += strspn(text, " "))) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > WRAP_COLUMN) column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        column += printf(" %.*s", length, text);
        text += length;
    }
    putchar('\n');
}

void help_print(void) {
    puts("clsan finds out-of-bounds accesses, data races and other faults in OpenCL programs.\n\nUsage:");
    for (const struct usage *usage = usage_table; usage->command; usage++) {
        g_autofree char *line = help_usage(usage);
        printf("  %s\n      %s\n", line, usage->help);
    }
    for (const struct option_spec *spec = option_table; spec->name; spec++) {
        if (spec->section) printf("\n%s:\n", spec->section);
        g_autofree char *flag = help_flag(spec);
        print_entry(flag, spec->help);
    }
    puts("\nAbout clsan:");
    print_entry("--help", "Print this.");
    print_entry("--version", "Print the version.");
    puts("\nKinds:");
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        g_autofree char *text = help_kind(kind);
        print_entry(kind_name(kind), text);
    }
    puts("\nEach flag --NAME=VALUE is also NAME=VALUE in CLSAN_OPTIONS.\n"
         "The exit status is the program's own if that is not 0; else 66 after an error; else 0.");
}
