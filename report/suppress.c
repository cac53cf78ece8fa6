/* Reads suppressions. A rule is one line: kinds, then conditions as KEY=VALUE. Nothing in it is a
 * line number, so it keeps working when lines move. */
#include "report/suppress.h"

#include "common/files.h"
#include "common/kinds.h"
#include "report/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { COMPLAINT_LIMIT = 20 };

static const char *const keys[] = {"kernel", "program", "file",         "buffer",     "source",
                                   "call",   "caller",  "other-source", "other-call", "other-caller"};
static const char BLANKS[] = SUPPRESS_BLANKS;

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
    if (key == count || *rest != '=')
        return "expected kernel=, program=, file=, buffer=, source=, call= or caller=, or one of the last three after "
               "other-";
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

static bool parse_line(struct rules *rules, const char *path, int number, char *at,
                       void (*complain)(const char *, ...)) {
    at += strspn(at, BLANKS);
    if (!*at || *at == '#') return true;
    json_t *rule = json_pack("{si}", "line", number);
    put_text(rule, "file", path);
    put_text(rule, "text", at);
    const char *fault = parse_kinds(rule, &at);
    while (!fault && *(at += strspn(at, BLANKS)) && *at != '#') fault = parse_condition(rule, &at);
    if (fault) complain("%s:%d: at '%.40s': %s", path, number, at, fault);
    else suppress_add(rules, rule);
    json_decref(rule);
    return !fault;
}

bool suppress_parse(struct rules *rules, const char *path, const char *text, size_t size,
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

bool suppress_load(struct rules *rules, const char *path, void (*complain)(const char *format, ...)) {
    size_t size = 0;
    char *text = file_read(path, SUPPRESS_FILE_LIMIT, &size);
    if (!text)
        complain("cannot read the suppressions in %s: %s", path, errno == EFBIG ? "over 16 MiB" : strerror(errno));
    bool right = text && suppress_parse(rules, path, text, size, complain);
    free(text);
    return right;
}

extern const char built_in_rules[];

void suppress_load_built_in(struct rules *rules, void (*complain)(const char *format, ...)) {
    size_t first = json_array_size(rules->all);
    suppress_parse(rules, "built_in.supp", built_in_rules, strlen(built_in_rules), complain);
    for (size_t i = first; i < json_array_size(rules->all); i++)
        json_object_set_new(json_array_get(rules->all, i), "built_in", json_true());
}

void suppress_clear(struct rules *rules) {
    json_decref(rules->all);
    json_decref(rules->index);
    *rules = (struct rules){0};
}

json_t *suppress_unused(const struct rules *rules) {
    const json_t *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rules->all); i++) {
        const json_t *rule = json_array_get(rules->all, i);
        if (!get_flag(rule, "used") && !get_flag(rule, "built_in") && !count++) first = rule;
    }
    if (!count) return NULL;
    char others[40] = "";
    if (count > 1) snprintf(others, sizeof others, ", like %zu more", count - 1);
    return string_format("%s:%d: this suppression was never used%s; in a full run, --prune-suppressions removes %s",
                         get_text(first, "file"), (int)get_number(first, "line"), others, count > 1 ? "them" : "it");
}
