/* Each `_Generic(x, A: a, B: b)` becomes `__builtin_choose_expr(1, _Generic(x, A: a, B: b), _Generic(x, A: 2, B: 1))`,
 * and the added one is evaluated. Its numbers also say which token they are about. */
#include "rewriter/parse/generic.h"

#include "rewriter/parse/refuse.h"

enum { MOST_ASSOCIATIONS = 1024 };

static const char *end_of(const struct token *token) { return token->text + token->length; }

/* The first `mark` from `at` on that is in no brackets, or `end`. */
static int seek(const struct unit *unit, int at, int end, const char *mark) {
    while (at < end && !token_is(unit_token(unit, at), mark)) at = unit_closing(unit, at) + 1;
    return at;
}

static void append_tokens(GString *text, const struct unit *unit, int first, int last) {
    g_string_append_len(text, unit_token(unit, first)->text,
                        end_of(unit_token(unit, last)) - unit_token(unit, first)->text);
}

static void append_question(GString *text, const struct unit *unit, int generic, int closing) {
    int at = seek(unit, generic + 2, closing, ","), count = 0;
    for (int comma = at; comma < closing; comma = seek(unit, comma + 1, closing, ",")) count++;
    if (count >= MOST_ASSOCIATIONS) refuse("a _Generic has more than the limit of %d associations", MOST_ASSOCIATIONS);
    append_tokens(text, unit, generic, at - 1);
    for (; at < closing; at = seek(unit, at + 1, closing, ",")) {
        append_tokens(text, unit, at, seek(unit, at, closing, ":"));
        g_string_append_printf(text, "%ldL", (long)generic * MOST_ASSOCIATIONS + count--);
    }
    g_string_append(text, ")");
}

static void append_asking(GString *text, const struct unit *unit, int first, int last) {
    for (int at = first; at <= last; at++) {
        const struct token *token = unit_token(unit, at);
        if (token->starts_line || token->follows_space) g_string_append_c(text, token->starts_line ? '\n' : ' ');
        if (!token_is(token, "_Generic")) {
            append_tokens(text, unit, at, at);
            continue;
        }
        int closing = unit_closing(unit, at + 1);
        g_string_append(text, "__builtin_choose_expr(1 + 0 * sizeof \"clsan\", _Generic");
        append_asking(text, unit, at + 1, closing);
        g_string_append(text, ", ");
        append_question(text, unit, at, closing);
        g_string_append(text, ")");
        at = closing;
    }
}

static long long value_of(CXCursor cursor) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    return result && clang_EvalResult_getKind(result) == CXEval_Int ? clang_EvalResult_getAsLongLong(result) : 0;
}

static enum CXChildVisitResult seek_mark(CXCursor cursor, CXCursor parent, CXClientData is_marked) {
    (void)parent;
    *(bool *)is_marked |=
        cursor.kind == CXCursor_StringLiteral && g_str_equal(unit_string(clang_getCursorSpelling(cursor)), "\"clsan\"");
    return CXChildVisit_Recurse;
}

static enum CXChildVisitResult note_answer(CXCursor cursor, CXCursor parent, CXClientData choices) {
    (void)parent;
    if (cursor.kind != CXCursor_UnexposedExpr) return CXChildVisit_Recurse;
    GArray *children = unit_children(cursor);
    bool is_marked = false;
    if (children->len == 3) clang_visitChildren(g_array_index(children, CXCursor, 0), seek_mark, &is_marked);
    long long answer = is_marked ? value_of(g_array_index(children, CXCursor, 2)) : 0;
    if (answer)
        g_hash_table_insert(choices, GINT_TO_POINTER(answer / MOST_ASSOCIATIONS),
                            GINT_TO_POINTER(answer % MOST_ASSOCIATIONS));
    g_array_free(children, true);
    return CXChildVisit_Recurse;
}

/* Compilers differ on whether a variable's address space is part of the type that selects. A twin does not build where
 * the driver's choice is not clang's. */
static void assert_choice(struct unit *unit, int generic, int choice) {
    int closing = unit_closing(unit, generic + 1);
    GString *text = g_string_new("__builtin_choose_expr(sizeof(struct { char its_Generic_differs_from_clangs[");
    append_question(text, unit, generic, closing);
    g_string_append_printf(text, " == %ldL ? 1 : -1]; }), _Generic", (long)generic * MOST_ASSOCIATIONS + choice);
    unit_token(unit, generic)->replacement = text->str;
    unit_token(unit, closing)->replacement = "), 0)";
}

int generic_choice_from_end(struct unit *unit, int token) {
    if (!unit->generic_choices) {
        unit->generic_choices = g_hash_table_new(NULL, NULL);
        GString *text = g_string_new("");
        append_asking(text, unit, 0, (int)unit->source->tokens->len - 1);
        clang_visitChildren(clang_getTranslationUnitCursor(unit_parse_variant(unit, text->str)), note_answer,
                            unit->generic_choices);
    }
    int choice = GPOINTER_TO_INT(g_hash_table_lookup(unit->generic_choices, GINT_TO_POINTER(token)));
    if (!choice) refuse("clsan cannot tell what a _Generic selects");
    assert_choice(unit, token, choice);
    return choice;
}
