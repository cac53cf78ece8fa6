/* Matches findings to rules, in a time that does not grow with the number of rules. Each condition needs some text of
 * the finding to hold a known run of characters. So a rule is indexed by a few bytes of one such run, and a finding
 * looks up each few bytes of its own texts. */
#include "report/suppress.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { KEY_SIZE = 8 };

static const char BLANKS[] = SUPPRESS_BLANKS;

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

static const char *const one_side[] = {"source", "call", "caller"};
static const char *const other_side[] = {"other-source", "other-call", "other-caller"};

static bool side_fits(const json_t *conditions, const char *const keys[3], const json_t *side) {
    const json_t *host = json_object_get(side, "host");
    const char *source = get_text(conditions, keys[0]), *call = get_text(conditions, keys[1]);
    const char *caller = get_text(conditions, keys[2]), *file = keys == one_side ? get_text(conditions, "file") : "";
    return (!*file || name_fits(file, side, "file") || name_fits(file, json_object_get(side, "origin"), "file") ||
            name_fits(file, host, "file")) &&
           (!*source || code_holds(get_text(side, "code"), source)) &&
           (!*call || name_fits(call, side, has_field(side, "call") ? "call" : "kernel")) &&
           (!*caller || name_fits(caller, host, "function"));
}

/* Whether a race's second side is known depends on the schedule, so one that is not fits anything. */
static bool sides_fit(const json_t *conditions, const json_t *access, const json_t *other) {
    if (side_fits(conditions, one_side, access) && (!other || side_fits(conditions, other_side, other))) return true;
    if (other) return side_fits(conditions, one_side, other) && side_fits(conditions, other_side, access);
    return has_field(conditions, "other-source") && side_fits(conditions, other_side, access);
}

static bool rule_fits(const json_t *conditions, const json_t *finding) {
    const char *kernel = get_text(conditions, "kernel"), *buffer = get_text(conditions, "buffer");
    const char *program = get_text(conditions, "program");
    const json_t *subject = json_object_get(finding, "buffer");
    return (!*kernel || name_fits(kernel, finding, "kernel") ||
            (has_field(finding, "symbol") && name_fits(kernel, finding, "symbol"))) &&
           (!*buffer || name_fits(buffer, subject, "name") || name_fits(buffer, subject, "label")) &&
           (!*program || !strcasecmp(program, get_text(finding, "program")) ||
            name_fits(program, finding, "application")) &&
           sides_fit(conditions, json_object_get(finding, "access"), json_object_get(finding, "other"));
}

/* In lower case and without blanks, for the caller to free; or NULL. */
static char *folded(const char *text) {
    char *copy = strdup(text), *end = copy;
    for (; copy && *text; text++)
        if (!strchr(BLANKS, *text)) *end++ = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
    if (copy) *end = '\0';
    return copy;
}

struct key {
    char bytes[KEY_SIZE];
    size_t size, load; /* `load` counts the rules that have it already */
};

/* A short key is in more texts, so it counts as if it had more rules. */
static void consider_run(const struct rules *rules, const char *run, size_t length, struct key *best) {
    size_t size = length < KEY_SIZE ? length : KEY_SIZE;
    for (size_t at = 0; size && at + size <= length; at++) {
        size_t load = json_array_size(json_object_getn(rules->index, run + at, size)) + KEY_SIZE - size;
        if (load >= best->load) continue;
        *best = (struct key){.size = size, .load = load};
        memcpy(best->bytes, run + at, size);
    }
}

/* A glob's runs lie between its wildcards, up to its first bracket or backslash. */
static void consider_condition(const struct rules *rules, const char *value, bool is_glob, struct key *best) {
    char *text = folded(value);
    if (text && is_glob) text[strcspn(text, "[\\")] = '\0';
    for (const char *run = text; run && *run;) {
        size_t length = strcspn(run, is_glob ? "*?" : "");
        consider_run(rules, run, length, best);
        run += length + (run[length] != '\0');
    }
    free(text);
}

static void file_under(struct rules *rules, json_t *rule, const struct key *key) {
    if (!json_object_getn(rules->index, key->bytes, key->size))
        json_object_setn_new_nocheck(rules->index, key->bytes, key->size, json_array());
    json_array_append(json_object_getn(rules->index, key->bytes, key->size), rule);
    rules->lengths |= 1U << key->size;
}

/* A finding with one known side may hold either of a rule's two sources, so such a rule is filed once for each. One
 * with no run at all has the empty key, which every finding looks up. */
void suppress_add(struct rules *rules, json_t *rule) {
    static const char *const globs[] = {"kernel", "program", "buffer", "file", "call", "caller"};
    if (!rules->all) rules->all = json_array();
    if (!rules->index) rules->index = json_object();
    json_array_append(rules->all, rule);
    const json_t *conditions = json_object_get(rule, "if");
    for (size_t side = 0; side <= has_field(conditions, "other-source"); side++) {
        struct key key = {.load = SIZE_MAX};
        consider_condition(rules, get_text(conditions, side ? "other-source" : "source"), false, &key);
        for (size_t i = 0; i < (side ? 3 : sizeof globs / sizeof *globs); i++)
            consider_condition(rules, get_text(conditions, globs[i]), true, &key);
        file_under(rules, rule, &key);
    }
}

struct search {
    const struct rules *rules;
    const json_t *finding;
    kind_set kind;
    const json_t *found;
};

static void try_key(struct search *search, const char *bytes, size_t size) {
    const json_t *listed = json_object_getn(search->rules->index, bytes, size);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        json_t *rule = json_array_get(listed, i);
        if (!(get_number(rule, "kinds") & search->kind) || (search->found && get_flag(rule, "used"))) continue;
        if (!rule_fits(json_object_get(rule, "if"), search->finding)) continue;
        json_object_set_new(rule, "used", json_true());
        if (!search->found) search->found = rule;
    }
}

static void try_text(struct search *search, const json_t *object, const char *field) {
    char *text = has_field(object, field) ? folded(get_text(object, field)) : NULL;
    size_t length = text ? strlen(text) : 0;
    for (size_t size = 1; size <= KEY_SIZE; size++)
        for (size_t at = 0; search->rules->lengths >> size & 1 && at + size <= length; at++)
            try_key(search, text + at, size);
    free(text);
}

static void try_side(struct search *search, const json_t *side) {
    static const char *const fields[] = {"code", "file", "call", "kernel"};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) try_text(search, side, fields[i]);
    try_text(search, json_object_get(side, "origin"), "file");
    try_text(search, json_object_get(side, "host"), "file");
    try_text(search, json_object_get(side, "host"), "function");
}

bool suppress_matches(const struct rules *rules, json_t *finding) {
    static const char *const fields[] = {"kernel", "symbol", "program", "application"};
    if (!rules->lengths) return false;
    const char *name = get_text(finding, "kind");
    struct search search = {rules, finding, KIND_BIT(kind_named(name, strlen(name))), NULL};
    /* Rules that were written for version 0.1 know this fault as a command-race. */
    if (text_is(finding, "misuse", "host-changed")) search.kind |= KIND_BIT(KIND_COMMAND_RACE);
    try_key(&search, "", 0);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) try_text(&search, finding, fields[i]);
    try_text(&search, json_object_get(finding, "buffer"), "name");
    try_text(&search, json_object_get(finding, "buffer"), "label");
    for (size_t side = 0; side < 2; side++) try_side(&search, json_object_get(finding, record_sides[side]));
    if (!search.found) return false;
    json_object_set_new(finding, "suppressed_by",
                        json_pack("{sO* sO*}", "file", json_object_get(search.found, "file"), "line",
                                  json_object_get(search.found, "line")));
    return true;
}
