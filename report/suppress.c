/* Reads, matches and writes suppressions. A rule is one line: kinds, then conditions as KEY=VALUE. Nothing in it is a
 * line number, so it keeps working when lines move. */
#include "report/suppress.h"

#include "common/files.h"
#include "common/kinds.h"
#include "report/source.h"
#include "report/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FILE_LIMIT = 16 << 20, COMPLAINT_LIMIT = 20 };

static const char *const keys[] = {"kernel", "program", "file", "buffer", "source"};
static const char BLANKS[] = " \t\v\f";

/* Cuts a value off `*at` in place: a word, or quoted text in which a backslash guards the quote and itself. */
static char *take_value(char **at) {
    char *value = *at, *end = value, quote = *value;
    if (quote != '"' && quote != '\'') {
        end += strcspn(value, BLANKS);
        *at = *end ? end + 1 : end;
    } else {
        for (++*at; **at != quote; *end++ = *(*at)++) {
            if (**at == '\\' && ((*at)[1] == quote || (*at)[1] == '\\')) ++*at;
            if (!**at) return NULL;
        }
        ++*at;
    }
    *end = '\0';
    return value;
}

/* These two return NULL, or what is wrong with the word that they leave `*at` on. */

static const char *parse_kinds(json_t *rule, char **at) {
    kind_set kinds = 0;
    do {
        *at += strspn(*at, ", \t");
        size_t length = strcspn(*at, ", \t");
        enum kind kind = kind_named(*at, length);
        bool all = (length == 1 && **at == '*') || (length == 3 && !strncasecmp(*at, "all", length));
        if (kind == KIND_COUNT && !all) return "a rule starts with a kind, such as data-race, or with 'all'";
        kinds |= all ? KINDS_ALL : KIND_BIT(kind);
        *at += length + strspn(*at + length, BLANKS);
    } while (**at == ',');
    put_number(rule, "kinds", kinds);
    return NULL;
}

static const char *parse_condition(json_t *rule, char **at) {
    size_t length = strcspn(*at, "= \t"), key = 0, count = sizeof keys / sizeof *keys;
    while (key < count && (strlen(keys[key]) != length || strncasecmp(*at, keys[key], length) != 0)) key++;
    char *rest = *at + length + strspn(*at + length, BLANKS);
    if (key == count || *rest != '=') return "expected kernel=, program=, file=, buffer= or source=";
    json_t *conditions = put_object(rule, "if");
    if (has_field(conditions, keys[key])) return "this condition is given twice";
    rest += 1 + strspn(rest + 1, BLANKS);
    const char *value = take_value(&rest);
    (*at)[length] = '\0';
    if (!value) return "the closing quote is missing";
    if (!value[strspn(value, BLANKS)]) return "the value is missing";
    put_text(conditions, keys[key], value);
    *at = rest;
    return has_field(conditions, keys[key]) ? NULL : "out of memory";
}

static bool parse_line(json_t *rules, const char *path, int number, char *at, void (*complain)(const char *, ...)) {
    at += strspn(at, BLANKS);
    if (!*at || *at == '#') return true;
    json_t *rule = json_pack("{si}", "line", number);
    put_text(rule, "file", path);
    const char *fault = parse_kinds(rule, &at);
    while (!fault && *(at += strspn(at, BLANKS)) && *at != '#') fault = parse_condition(rule, &at);
    if (fault) complain("%s:%d: at '%.40s': %s", path, number, at, fault);
    else json_array_append(rules, rule);
    json_decref(rule);
    return !fault;
}

bool suppress_parse(json_t *rules, const char *path, const char *text, size_t size,
                    void (*complain)(const char *format, ...)) {
    if (memchr(text, '\0', size)) {
        complain("%s:1: this is UTF-16, or not text at all; save it as UTF-8", path);
        return false;
    }
    int faults = 0, number = 0;
    for (struct line line; faults < COMPLAINT_LIMIT && (line = source_next_line(&text)).at;) {
        /* Files that were joined have a byte-order mark at the start of each part. */
        size_t mark = strncmp(line.at, "\xef\xbb\xbf", 3) ? 0 : 3;
        char *copy = strndup(line.at + mark, line.size - mark);
        faults += !copy || !parse_line(rules, path, ++number, copy, complain);
        free(copy);
    }
    return !faults;
}

bool suppress_load(json_t *rules, const char *path, void (*complain)(const char *format, ...)) {
    size_t size = 0;
    char *text = file_read(path, FILE_LIMIT, &size);
    if (!text)
        complain("cannot read the suppressions in %s: %s", path, errno == EFBIG ? "over 16 MiB" : strerror(errno));
    bool right = text && suppress_parse(rules, path, text, size, complain);
    free(text);
    return right;
}

static bool is_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* Whether `code` holds `wanted`, apart from white space, and without cutting a name in two at either end. */
static bool code_holds(const char *code, const char *wanted) {
    wanted += strspn(wanted, BLANKS);
    for (const char *start = code; *start; start++) {
        if (*start != *wanted || (start > code && is_word(start[-1]) && is_word(*start))) continue;
        const char *have = start, *want = wanted;
        for (; *want && *(have += strspn(have, BLANKS)) == *want; want += 1 + strspn(want + 1, BLANKS)) have++;
        if (!*want && !(is_word(have[-1]) && is_word(*have))) return true;
    }
    return false;
}

static bool name_fits(const char *pattern, const json_t *object, const char *key) {
    const char *name = get_text(object, key), *slash = strrchr(name, '/');
    return !fnmatch(pattern, name, 0) || (slash && !fnmatch(pattern, slash + 1, 0));
}

static bool side_fits(const json_t *conditions, const json_t *side) {
    const char *file = get_text(conditions, "file"), *source = get_text(conditions, "source");
    return (!*file || name_fits(file, side, "file") || name_fits(file, json_object_get(side, "origin"), "file") ||
            name_fits(file, json_object_get(side, "host"), "file")) &&
           (!*source || code_holds(get_text(side, "code"), source));
}

static bool rule_fits(const json_t *conditions, const json_t *finding) {
    const char *kernel = get_text(conditions, "kernel"), *buffer = get_text(conditions, "buffer");
    const char *program = get_text(conditions, "program");
    return (!*kernel || name_fits(kernel, finding, "kernel")) &&
           (!*buffer || name_fits(buffer, json_object_get(finding, "buffer"), "name")) &&
           (!*program || !strcasecmp(program, get_text(finding, "program")) ||
            name_fits(program, finding, "application")) &&
           (side_fits(conditions, json_object_get(finding, "access")) ||
            side_fits(conditions, json_object_get(finding, "other")));
}

bool suppress_matches(json_t *rules, const json_t *finding) {
    const char *name = get_text(finding, "kind");
    kind_set kind = KIND_BIT(kind_named(name, strlen(name)));
    /* Rules that were written for version 0.1 know this fault as a command-race. */
    if (text_is(finding, "misuse", "host-changed")) kind |= KIND_BIT(KIND_COMMAND_RACE);
    bool matched = false;
    for (size_t i = 0; i < json_array_size(rules); i++) {
        json_t *rule = json_array_get(rules, i);
        if (!(get_number(rule, "kinds") & kind) || !rule_fits(json_object_get(rule, "if"), finding)) continue;
        json_object_set_new(rule, "used", json_true());
        matched = true;
    }
    return matched;
}

static void write_condition(FILE *out, const char *key, const char *value, size_t size) {
    if (!size) return;
    bool quoted = strcspn(value, " \t\v\f\"'\\#") < size || !strcmp(key, "source");
    fprintf(out, " %s=%s", key, quoted ? "\"" : "");
    for (size_t i = 0; i < size && value[i] != '\n' && value[i] != '\r'; i++) {
        if (value[i] == '"' || value[i] == '\\') fputc('\\', out);
        fputc(value[i], out);
    }
    if (quoted) fputc('"', out);
}

/* The line without its indent and its closing comment, which people edit freely. */
static void write_source(FILE *out, const char *code) {
    code += strspn(code, BLANKS);
    const char *comment = strstr(code, "//");
    size_t size = comment ? (size_t)(comment - code) : strlen(code);
    while (size && strchr(BLANKS, code[size - 1])) size--;
    write_condition(out, "source", code, size);
}

/* Returns the rule for one side of a finding, for the caller to free. */
static char *rule_for(const json_t *finding, const json_t *side, const char *kernel, const char *program) {
    char *rule = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&rule, &size);
    if (!out) return NULL;
    text_plain(out, get_text(finding, "kind"));
    write_condition(out, "kernel", kernel, strlen(kernel));
    write_condition(out, "program", program, strlen(program));
    const char *buffer = get_text(json_object_get(finding, "buffer"), "name");
    if (has_field(side, "code")) write_source(out, get_text(side, "code"));
    else write_condition(out, "buffer", buffer, strlen(buffer));
    if (!fclose(out)) return rule;
    free(rule);
    return NULL;
}

/* Both sides get a rule, since either may turn up paired with a third place in another run. */
static void write_rules(FILE *out, json_t *written, const json_t *finding, const char *kernel, const char *program) {
    for (size_t i = 0; i < (has_field(finding, "other") ? 2 : 1); i++) {
        char *rule = rule_for(finding, json_object_get(finding, record_sides[i]), kernel, program);
        if (rule && !has_field(written, rule)) fprintf(out, "%s\n", rule);
        if (rule) json_object_set_new_nocheck(written, rule, json_true());
        free(rule);
    }
}

void suppress_generate(FILE *out, const json_t *findings) {
    json_t *programs = json_object(), *written = json_object();
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        put_object(put_object(programs, get_text(finding, "kernel")), get_text(finding, "program"));
    }
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i), *others = json_object_get(finding, "other_kernels");
        const char *kernel = get_text(finding, "kernel");
        /* A program's id changes with any edit, so it is given only where the kernel's name is not enough. */
        const char *program =
            json_object_size(json_object_get(programs, kernel)) > 1 ? get_text(finding, "program") : "";
        if (!*kernel) program = get_text(finding, "application");
        fputs(i ? "\n# " : "# ", out);
        text_plain(out, get_text(finding, "message"));
        fputc('\n', out);
        write_rules(out, written, finding, kernel, program);
        for (size_t k = 0; k < json_array_size(others); k++)
            write_rules(out, written, finding, item_text(others, k), program);
    }
    json_decref(programs);
    json_decref(written);
}
