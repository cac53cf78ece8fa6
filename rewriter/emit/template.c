#include "rewriter/emit/template.h"

#include "rewriter/emit/printer.h"

#include <string.h>

extern const char twin_templates[];

struct line {
    const char *text;
    char **conditions;
};

static GHashTable *read_templates(void) {
    GHashTable *templates = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *lines = NULL;
    for (char **each = g_strsplit(twin_templates, "\n", -1); *each; each++) {
        char *text = g_strstrip(*each), *conditions = strstr(text, "//? ");
        if (g_str_has_prefix(text, "//: ")) {
            lines = g_array_new(true, false, sizeof(struct line));
            g_assert(!g_hash_table_contains(templates, text + 4));
            g_hash_table_insert(templates, text + 4, lines);
        } else if (*text && !g_str_has_prefix(text, "//")) {
            if (conditions) *conditions = '\0';
            struct line line = {g_strchomp(text), conditions ? g_strsplit(conditions + 4, " ", -1) : NULL};
            g_array_append_val(lines, line);
        }
    }
    return templates;
}

static const struct hole *hole_named(const struct hole *holes, const char *name) {
    for (; holes && holes->name; holes++) {
        const struct hole *found = holes->more                  ? hole_named(holes->more, name)
                                   : !strcmp(holes->name, name) ? holes
                                                                : NULL;
        if (found) return found;
    }
    return NULL;
}

static bool applies(const struct line *line, const struct hole *holes) {
    for (char **condition = line->conditions; condition && *condition; condition++) {
        bool is_negated = **condition == '!';
        const struct hole *hole = hole_named(holes, *condition + is_negated);
        if (!hole) g_error("a template tests '%s', which it was not given", *condition);
        if ((hole->number != 0) == is_negated) return false;
    }
    return true;
}

static void put_hole(struct printer *printer, const char *name, const struct hole *holes) {
    const struct hole *hole = hole_named(holes, name);
    if (!hole) put_template(printer, name, holes);
    else if (hole->print) hole->print(printer, hole->node);
    else if (hole->text) g_string_append(printer->out, hole->text);
    else g_string_append_printf(printer->out, "%" G_GINT64_FORMAT, hole->number);
}

static void put_line(struct printer *printer, const char *text, const struct hole *holes) {
    for (const char *mark; (mark = strchr(text, '$'));) {
        g_string_append_len(printer->out, text, mark - text);
        bool is_braced = mark[1] == '{';
        const char *start = mark + 1 + is_braced;
        char name[32];
        size_t length = 0;
        while (g_ascii_isalnum(start[length]) || start[length] == '_') length++;
        g_strlcpy(name, start, MIN(length + 1, sizeof name));
        put_hole(printer, name, holes);
        text = start + length + is_braced;
    }
    g_string_append(printer->out, text);
}

void put_template(struct printer *printer, const char *name, const struct hole *holes) {
    static GHashTable *templates;
    if (!templates) templates = read_templates();
    const GArray *lines = g_hash_table_lookup(templates, name);
    if (!lines) g_error("there is no hole or template called '%s'", name);
    for (const struct line *line = (const struct line *)(void *)lines->data; line->text; line++) {
        if (!applies(line, holes)) continue;
        bool is_directive = *line->text == '#';
        g_string_append_c(printer->out, is_directive ? '\n' : ' ');
        put_line(printer, line->text, holes);
        if (is_directive) g_string_append_c(printer->out, '\n');
    }
}

char *filled_in(const char *name, const struct hole *holes) {
    struct printer aside = {.out = g_string_new("")};
    put_template(&aside, name, holes);
    return g_strchug(g_string_free(aside.out, false));
}
