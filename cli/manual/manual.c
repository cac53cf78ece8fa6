/* A tool of the build, which fills in a page from the tables of commands, options and kinds, so that the manual and the
 * shell's completion cannot drift from the parser: clsan-manual TEMPLATE OUTPUT. */
#include "cli/base/help.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

static void markdown_options(GString *out) {
    for (const struct option_spec *spec = option_table; spec->name; spec++) {
        if (spec->section)
            g_string_append_printf(out, "\n## %s\n\n| Flag | Where | Meaning |\n|---|---|---|\n", spec->section);
        g_autofree char *flag = help_flag(spec);
        g_string_append_printf(out, "| `%s` | run%s%s%s | %s |\n", flag, spec->scope & SCOPE_LIBRARY ? ", library" : "",
                               spec->scope & SCOPE_REPORT ? ", report" : "",
                               spec->scope & SCOPE_COMPARE ? ", compare" : "", spec->help);
    }
}

static void roff_entry(GString *out, const char *term, const char *text) {
    g_autoptr(GString) entry = g_string_new(NULL);
    g_string_printf(entry, ".TP\n\\fB%s\\fR\n%s\n", term, text);
    g_string_replace(entry, "-", "\\-", 0);
    g_string_replace(entry, "'", "\\(aq", 0);
    g_string_append(out, entry->str);
}

static void roff_usages(GString *out) {
    for (const struct usage *usage = usage_table; usage->command; usage++) {
        g_autofree char *line = help_usage(usage);
        roff_entry(out, line, usage->help);
    }
}

static void roff_options(GString *out) {
    for (const struct option_spec *spec = option_table; spec->name; spec++) {
        if (spec->section) g_string_append_printf(out, ".SS %s\n", spec->section);
        g_autofree char *flag = help_flag(spec);
        roff_entry(out, flag, spec->help);
    }
}

static void roff_kinds(GString *out) {
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        g_autofree char *text = help_kind(kind);
        roff_entry(out, kind_name(kind), text);
    }
}

static void command_names(GString *out) {
    for (const struct usage *usage = usage_table; usage->command; usage++)
        if (*usage->command) g_string_append_printf(out, "%s ", usage->command);
}

static void flag_names(GString *out) {
    for (const struct option_spec *spec = option_table; spec->name; spec++)
        g_string_append_printf(out, "[--%s]=%s ", spec->name, option_needs_value(spec) ? spec->value : "");
}

static void kind_names(GString *out) {
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) g_string_append_printf(out, "%s ", kind_name(kind));
}

static const struct {
    const char *placeholder;
    void (*write)(GString *out);
} parts[] = {{"@MARKDOWN_OPTIONS@", markdown_options},
             {"@ROFF_USAGES@", roff_usages},
             {"@ROFF_OPTIONS@", roff_options},
             {"@ROFF_KINDS@", roff_kinds},
             {"@COMMANDS@", command_names},
             {"@FLAGS@", flag_names},
             {"@KINDS@", kind_names}};

static GString *filled_in(const char *template) {
    GString *page = g_string_new(template);
    g_string_replace(page, "@VERSION@", CLSAN_VERSION, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(GString) part = g_string_new(NULL);
        parts[i].write(part);
        g_string_replace(page, parts[i].placeholder, g_strchomp(part->str), 0);
    }
    return page;
}

int main(int count, char **args) {
    g_autofree char *template = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) page =
        count == 3 && g_file_get_contents(args[1], &template, NULL, &error) ? filled_in(template) : NULL;
    if (page && g_file_set_contents(args[2], page->str, -1, &error)) return EXIT_SUCCESS;
    fprintf(stderr, "clsan-manual: %s\n", error ? error->message : "it takes a template and an output");
    return EXIT_FAILURE;
}
