/* Writes the narrowest rules that accept some findings in any later run. A rule names the kernel, the buffer and both
 * sides. Which of several racing lines meet each other depends on the schedule, so lines that races link, on one
 * buffer, also get the pairs that this run did not see. */
#include "report/suppress.h"
#include "report/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINKED = 16 };

static const char BLANKS[] = SUPPRESS_BLANKS;

struct writer {
    FILE *out;
    json_t *written; /* the set of rules */
    json_t *links;   /* from the start of a rule, and a line, to the set of lines that it races with */
    json_t *writers; /* from the start of a rule to the set of lines that write */
};

/* Appends to the text that `rule` has. */
static void add_condition(json_t *rule, const char *prefix, const char *key, const char *value) {
    if (!*value) return;
    char *escaped = malloc(4 * strlen(value) + 1), *end = escaped;
    if (!escaped) json_object_set_new(rule, "is_broken", json_true());
    if (!escaped) return;
    bool is_code = !strcmp(key, "source");
    for (; *value; value++) {
        if (!is_code && strchr("*?[\\", *value)) end = stpcpy(end, "\\\\");
        if (*value == '"' || *value == '\\') *end++ = '\\';
        *end++ = (char)(*value == '\n' || *value == '\r' ? '?' : *value);
    }
    *end = '\0';
    const char *quote = is_code || strpbrk(escaped, SUPPRESS_BLANKS "\"'\\#") ? "\"" : "";
    json_t *longer = string_format("%s %s%s=%s%s%s", get_text(rule, "text"), prefix, key, quote, escaped, quote);
    if (json_object_set_new(rule, "text", longer)) json_object_set_new(rule, "is_broken", json_true());
    free(escaped);
}

/* A new string: the line without its indent and its closing comment, which people edit freely. */
static json_t *line_of(const json_t *side) {
    const char *code = get_text(side, "code");
    code += strspn(code, BLANKS);
    const char *comment = strstr(code, "//");
    size_t size = comment ? (size_t)(comment - code) : strlen(code);
    while (size && strchr(BLANKS, code[size - 1])) size--;
    return size ? string_of(code, size) : NULL;
}

static void add_side(json_t *rule, const char *prefix, const json_t *side) {
    json_auto_t *line = line_of(side);
    if (line) add_condition(rule, prefix, "source", json_string_value(line));
    if (has_field(side, "code")) return;
    add_condition(rule, prefix, "call", get_text(side, has_field(side, "call") ? "call" : "kernel"));
    add_condition(rule, prefix, "caller", get_text(json_object_get(side, "host"), "function"));
}

/* A rule that has lost a condition would accept too much. */
static void write_rule(struct writer *writer, const json_t *rule) {
    const char *text = get_text(rule, "text");
    if (get_flag(rule, "is_broken") || !*text || has_field(writer->written, text)) return;
    json_object_set_new(writer->written, text, json_true());
    fprintf(writer->out, "%s\n", text);
}

static void write_pair(struct writer *writer, json_t *start, const char *one, const char *other) {
    json_auto_t *rule = json_copy(start);
    bool in_order = strcmp(one, other) < 0;
    add_condition(rule, "", "source", in_order ? one : other);
    add_condition(rule, "other-", "source", in_order ? other : one);
    write_rule(writer, rule);
}

/* Writes the pairs that the line has in this run and, in a small group, could have in another. */
static void write_linked(struct writer *writer, json_t *start, const char *line) {
    json_t *links = json_object_get(writer->links, get_text(start, "text")), *unused = NULL;
    const json_t *writers = json_object_get(writer->writers, get_text(start, "text"));
    const char *group[MOST_LINKED] = {line}, *other = NULL;
    size_t count = 1;
    for (size_t i = 0; i < count; i++) {
        json_object_foreach (json_object_get(links, group[i]), other, unused) {
            size_t at = 0;
            while (at < count && strcmp(group[at], other) != 0) at++;
            if (at == MOST_LINKED) return;
            if (at == count) group[count++] = other;
        }
    }
    for (size_t i = 1; i < count; i++)
        if (has_field(writers, line) || has_field(writers, group[i])) write_pair(writer, start, line, group[i]);
}

static void note_links(struct writer *writer, json_t *start, const json_t *variant) {
    json_auto_t *one = line_of(json_object_get(variant, "access")), *other = line_of(json_object_get(variant, "other"));
    const char *lines[] = {json_string_value(one), json_string_value(other)}, *key = get_text(start, "text");
    for (size_t i = 0; one && other && i < 2; i++) {
        json_object_set_new(put_object(put_object(writer->links, key), lines[i]), lines[!i], json_true());
        if (!text_is(json_object_get(variant, record_sides[i]), "op", "read"))
            json_object_set_new(put_object(writer->writers, key), lines[i], json_true());
    }
}

static void write_variant(struct writer *writer, json_t *start, const json_t *variant) {
    json_auto_t *one = line_of(json_object_get(variant, "access")), *other = line_of(json_object_get(variant, "other"));
    const char *lines[] = {json_string_value(one), json_string_value(other)};
    const json_t *links = json_object_get(writer->links, get_text(start, "text"));
    if (one && other) {
        write_pair(writer, start, lines[0], lines[1]);
        for (size_t i = 0; i < 2; i++) write_linked(writer, start, lines[i]);
    } else if (!one || has_field(variant, "other") || !has_field(links, lines[0])) {
        add_side(start, "", json_object_get(variant, "access"));
        add_side(start, "other-", json_object_get(variant, "other"));
        write_rule(writer, start);
    }
}

static json_t *start_of(const json_t *finding, const json_t *variant, const char *kernel, const char *program) {
    const json_t *buffer = json_object_get(variant, "buffer");
    const char *name = get_text(finding, "kind");
    enum kind kind = kind_named(name, strlen(name));
    json_t *start = json_pack("{ss sb}", "text", name, "is_broken", kind == KIND_COUNT);
    add_condition(start, "", "kernel", kernel);
    add_condition(start, "", "program", *kernel ? program : get_text(finding, "application"));
    add_condition(start, "", "buffer", get_text(buffer, has_field(buffer, "name") ? "name" : "label"));
    return start;
}

/* Reports of version 0.1 have no variants, but name the other kernels. */
static void each_variant(struct writer *writer, const json_t *finding, const json_t *programs,
                         void (*visit)(struct writer *writer, json_t *start, const json_t *variant)) {
    const json_t *variants = json_object_get(finding, "variants");
    const json_t *kernels = variants ? NULL : json_object_get(finding, "other_kernels");
    /* A program's id changes with any edit, so it is given only where the kernel's name is not enough. */
    bool is_ambiguous = json_object_size(json_object_get(programs, get_text(finding, "kernel"))) > 1;
    for (size_t i = 0; i <= json_array_size(variants ? variants : kernels); i++) {
        const json_t *variant = i && variants ? json_array_get(variants, i - 1) : finding;
        const char *kernel = i && kernels ? item_text(kernels, i - 1) : get_text(variant, "kernel");
        json_auto_t *start = start_of(finding, variant, kernel, is_ambiguous ? get_text(finding, "program") : "");
        visit(writer, start, variant);
    }
}

void suppress_generate(FILE *out, const json_t *findings) {
    json_auto_t *programs = json_object(), *written = json_object(), *links = json_object(), *writers = json_object();
    struct writer writer = {out, written, links, writers};
    size_t count = json_array_size(findings);
    for (size_t i = 0; i < count; i++) {
        const json_t *finding = json_array_get(findings, i);
        put_object(put_object(programs, get_text(finding, "kernel")), get_text(finding, "program"));
    }
    for (size_t i = 0; i < count; i++) each_variant(&writer, json_array_get(findings, i), programs, note_links);
    for (size_t i = 0; i < count; i++) {
        char *rules = NULL;
        size_t size = 0;
        writer.out = open_memstream(&rules, &size);
        if (!writer.out) continue;
        each_variant(&writer, json_array_get(findings, i), programs, write_variant);
        if (!fclose(writer.out) && size && rules[size - 1] == '\n') {
            fputs(ftell(out) > 0 ? "\n# " : "# ", out);
            text_plain(out, get_text(json_array_get(findings, i), "message"));
            fprintf(out, "\n%s", rules);
        }
        free(rules);
    }
}
