/* Splits OpenCL C into tokens. It serves both the preprocessor's output, whose tokens the twin is printed from, and the
 * application's own files, which give those tokens their columns. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum token_kind { TOKEN_IDENTIFIER, TOKEN_LITERAL, TOKEN_MARK, TOKEN_PRAGMA };

struct token {
    enum token_kind kind;
    const char *text; /* not terminated */
    unsigned length;
    unsigned line, column;
    bool starts_line, follows_space, in_directive;
    int file;                /* in preprocessed text: an index into the unit's files */
    const char *replacement; /* what the twin has in its place, or NULL */
    const char *tag;         /* on the brace of a nameless struct: the name that the twin gives it */
};

/* An array of struct token. Punctuation comes one character at a time; comments are left out. */
GArray *tokens_of(const char *text);
/* A copy of the text with brackets in place of <%, %>, <: and :>, and all else where it was. */
char *without_digraphs(const char *text);
bool token_is(const struct token *token, const char *text);
bool tokens_equal(const struct token *a, const struct token *b);
char *token_text(const struct token *token);

#define TOKEN(tokens, index) (&g_array_index(tokens, struct token, index))
