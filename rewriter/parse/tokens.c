#include "rewriter/parse/tokens.h"

#include <string.h>

struct scanner {
    const char *at, *line_start;
    unsigned line;
};

static bool in_word(char c) { return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80; }

static unsigned line_break_length(const char *at) { return at[0] == '\r' ? 1U + (at[1] == '\n') : at[0] == '\n'; }

static bool at_splice(const char *at) { return at[0] == '\\' && line_break_length(at + 1); }

/* Passes one character, or one line break of any style with the backslash that may splice it. */
static void advance(struct scanner *scanner) {
    scanner->at += at_splice(scanner->at);
    unsigned length = line_break_length(scanner->at);
    scanner->at += length ? length : 1;
    if (!length) return;
    scanner->line++;
    scanner->line_start = scanner->at;
}

/* Returns whether a line ended on the way. */
static bool skip_space(struct scanner *scanner) {
    bool new_line = false;
    for (;;) {
        if (scanner->at[0] == '/' && scanner->at[1] == '/') {
            while (*scanner->at && !line_break_length(scanner->at)) advance(scanner);
        } else if (scanner->at[0] == '/' && scanner->at[1] == '*') {
            scanner->at += 2;
            while (*scanner->at && !(scanner->at[0] == '*' && scanner->at[1] == '/')) advance(scanner);
            if (*scanner->at) scanner->at += 2;
        } else if (g_ascii_isspace(*scanner->at) || at_splice(scanner->at)) {
            new_line |= line_break_length(scanner->at) > 0;
            advance(scanner);
        } else return new_line;
    }
}

static enum token_kind scan(struct scanner *scanner) {
    char first = *scanner->at++;
    if (g_ascii_isdigit(first) || (first == '.' && g_ascii_isdigit(*scanner->at))) {
        while (in_word(*scanner->at) || *scanner->at == '.' ||
               ((*scanner->at == '+' || *scanner->at == '-') && strchr("eEpP", scanner->at[-1])))
            scanner->at++;
        return TOKEN_LITERAL;
    }
    if (in_word(first)) {
        while (in_word(*scanner->at)) scanner->at++;
        return TOKEN_IDENTIFIER;
    }
    if (first != '"' && first != '\'') return TOKEN_MARK;
    while (*scanner->at && *scanner->at != first && !line_break_length(scanner->at)) {
        if (*scanner->at == '\\' && scanner->at[1] && !at_splice(scanner->at)) scanner->at++;
        advance(scanner);
    }
    if (*scanner->at == first) scanner->at++;
    return TOKEN_LITERAL;
}

GArray *tokens_of(const char *text) {
    GArray *tokens = g_array_new(false, false, sizeof(struct token));
    if (g_str_has_prefix(text, "\xef\xbb\xbf")) text += 3;
    struct scanner scanner = {text, text, 1};
    for (bool in_directive = false;;) {
        const char *before = scanner.at;
        bool starts_line = skip_space(&scanner) || !tokens->len;
        if (!*scanner.at) return tokens;
        if (starts_line) in_directive = *scanner.at == '#';
        struct token token = {.text = scanner.at,
                              .line = scanner.line,
                              .column = (unsigned)(scanner.at - scanner.line_start) + 1,
                              .starts_line = starts_line,
                              .follows_space = scanner.at != before,
                              .in_directive = in_directive};
        token.kind = scan(&scanner);
        token.length = (unsigned)(scanner.at - token.text);
        g_array_append_val(tokens, token);
    }
}

char *without_digraphs(const char *text) {
    static const char *const spellings[][2] = {{"<%", "{ "}, {"%>", "} "}, {"<:", "[ "}, {":>", "] "}};
    char *copy = g_strdup(text);
    if (!g_regex_match_simple("<[%:]|[%:]>", text, G_REGEX_RAW, 0)) return copy;
    g_autoptr(GArray) tokens = tokens_of(copy);
    for (unsigned i = 0; i < tokens->len; i++) {
        char *at = copy + (TOKEN(tokens, i)->text - copy);
        for (size_t each = 0; each < G_N_ELEMENTS(spellings); each++)
            if (!strncmp(at, spellings[each][0], 2) && strncmp(at, "<::", 3) != 0) memcpy(at, spellings[each][1], 2);
    }
    return copy;
}

bool token_is(const struct token *token, const char *text) {
    return strncmp(token->text, text, token->length) == 0 && !text[token->length];
}

bool tokens_equal(const struct token *a, const struct token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

char *token_text(const struct token *token) { return g_strndup(token->text, token->length); }
