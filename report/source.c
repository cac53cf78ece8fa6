/* Finds lines in kernel text, and names texts by their digests. */
#include "report/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

struct line source_next_line(const char **text) {
    if (!**text) return (struct line){0};
    struct line line = {*text, strcspn(*text, "\r\n")};
    *text += line.size;
    if (**text == '\r') ++*text;
    if (**text == '\n') ++*text;
    return line;
}

struct line source_line(const char *text, uint64_t number) {
    struct line line = {0};
    while (text && number-- && (line = source_next_line(&text)).at) {
    }
    return line;
}

struct id id_of(struct digest digest) {
    struct id id;
    snprintf(id.text, sizeof id.text, "%016" PRIx64, digest.low);
    return id;
}

struct id source_id(const char *text) {
    struct digest digest = {0};
    digest_add_text(&digest, text);
    return id_of(digest);
}

/* The length of the comment, white space or byte-order mark that starts at `at`, or 0. */
static size_t blank_length(const char *at) {
    if (at[0] == '/' && at[1] == '/') return strcspn(at, "\r\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (*at == *BYTE_ORDER_MARK && !strncmp(at, BYTE_ORDER_MARK, 3)) return 3;
    return (unsigned char)*at <= ' ';
}

struct id source_program_id(const char *text) {
    struct digest digest = {0};
    char chunk[4096];
    size_t size = 0;
    while (*text) {
        size_t blank = blank_length(text);
        if (!blank) chunk[size++] = *text;
        text += blank ? blank : 1;
        if (size < sizeof chunk) continue;
        digest_add(&digest, chunk, size);
        size = 0;
    }
    digest_add(&digest, chunk, size);
    return id_of(digest);
}

static const char *comment_in(struct line line) {
    bool in_string = false;
    for (size_t i = 0; i + 1 < line.size; i++) {
        if (line.at[i] == '\\') i++;
        else if (line.at[i] == '"') in_string = !in_string;
        else if (!in_string && line.at[i] == '/' && strchr("/*", line.at[i + 1])) return line.at + i;
    }
    return NULL;
}

/* What follows `keyword` and the blanks after it, if `at` starts with it. */
static const char *after_keyword(const char *at, const char *keyword) {
    size_t length = strlen(keyword);
    return at && !strncasecmp(at, keyword, length) ? at + length + strspn(at + length, " \t") : NULL;
}

/* The list ends at the first word that is no kind, so that a reason may follow it. */
static bool list_names(const char *list, enum kind kind) {
    for (;;) {
        size_t length = strcspn(list, ",:;.*( \t\r\n");
        enum kind named = kind_named(list, length);
        if (named == kind || (length == 3 && after_keyword(list, "all"))) return true;
        if (named == KIND_COUNT) return false;
        list += length + strspn(list + length, ", \t");
    }
}

static bool line_ignores(struct line line, enum kind kind) {
    for (const char *at = comment_in(line); at && at < line.at + line.size; at++) {
        const char *list = after_keyword(after_keyword(after_keyword(at, "clsan"), ":"), "ignore");
        if (list && list_names(list, kind)) return true;
    }
    return false;
}

bool source_ignores(const struct place *place, enum kind kind) {
    if (!place->text || !place->line) return false;
    if (line_ignores(source_line(place->text, place->line), kind)) return true;
    struct line above = source_line(place->text, place->line - 1);
    return above.at && comment_in(above) == above.at + strspn(above.at, " \t") && line_ignores(above, kind);
}
