#include "rewriter/parse/references.h"

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData cursors) {
    (void)parent;
    if (clang_isDeclaration(cursor.kind) || clang_isReference(cursor.kind) || cursor.kind == CXCursor_DeclRefExpr ||
        cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_LabelStmt)
        g_array_append_val((GArray *)cursors, cursor);
    return CXChildVisit_Recurse;
}

/* The cursors below `root` that declare or use a name. */
static GArray *names_in(CXCursor root) {
    GArray *cursors = g_array_new(false, false, sizeof(CXCursor));
    clang_visitChildren(root, collect, cursors);
    return cursors;
}

static struct token *token_of(const struct unit *unit, CXCursor cursor) {
    return unit_token(unit, unit_token_at(unit, clang_getCursorLocation(cursor)));
}

bool names_declaration(const struct unit *unit, CXCursor cursor, int token) {
    if (cursor.kind == CXCursor_DeclRefExpr)
        return token_is(unit_token(unit, token), unit_string(clang_getCursorSpelling(cursor)));
    GArray *children = unit_children(cursor);
    bool names = cursor.kind == CXCursor_UnexposedExpr && children->len == 1 &&
                 names_declaration(unit, g_array_index(children, CXCursor, 0), token);
    g_array_free(children, true);
    return names;
}

static void keep_named_in(struct unit *unit, CXCursor root, GHashTable *called) {
    GArray *cursors = names_in(root);
    for (unsigned i = 0; i < cursors->len; i++) {
        CXCursor use = g_array_index(cursors, CXCursor, i), referenced = clang_getCursorReferenced(use);
        if (use.kind != CXCursor_DeclRefExpr || referenced.kind != CXCursor_FunctionDecl || !unit_holds(referenced) ||
            (called && g_hash_table_contains(called, token_of(unit, use))))
            continue;
        for (unsigned j = 0; j < unit->functions->len; j++) {
            struct declaration *each = &g_array_index(unit->functions, struct declaration, j);
            if (each->is_kept ||
                !clang_equalCursors(clang_getCanonicalCursor(each->cursor), clang_getCanonicalCursor(referenced)))
                continue;
            each->is_kept = true;
            keep_named_in(unit, each->cursor, NULL);
        }
    }
    g_array_free(cursors, true);
}

static enum CXChildVisitResult keep_named_at_top(CXCursor cursor, CXCursor parent, CXClientData unit) {
    (void)parent;
    if (!unit_holds(cursor) || cursor.kind == CXCursor_FunctionDecl) return CXChildVisit_Continue;
    /* Tables of numbers are long, and name nothing. */
    if (cursor.kind != CXCursor_VarDecl ||
        clang_getCanonicalType(clang_getCursorType(cursor)).kind != CXType_ConstantArray)
        keep_named_in(unit, cursor, NULL);
    return CXChildVisit_Continue;
}

void keep_named_functions(struct kernel *kernel, GHashTable *called) {
    EACH (struct function, function, kernel->functions)
        if (function->kind == FUNCTION_NAMED) keep_named_in(function->unit, function->declaration->cursor, called);
    EACH (struct unit, unit, kernel->units)
        if (unit->parsed) clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), keep_named_at_top, unit);
}

GArray *declarations_in(const struct function *function) {
    GArray *cursors = names_in(function->declaration->cursor);
    for (unsigned i = cursors->len; i--;) {
        enum CXCursorKind kind = g_array_index(cursors, CXCursor, i).kind;
        if (!clang_isDeclaration(kind) || kind == CXCursor_FieldDecl || kind == CXCursor_FunctionDecl)
            g_array_remove_index_fast(cursors, i);
    }
    return cursors;
}

static bool is_member(const struct token *token) {
    return token_is(token - 1, ".") ||
           (token_is(token - 1, ">") && token_is(token - 2, "-") && !token_is(token - 3, "-"));
}

bool respell(struct kernel *kernel, const struct function *function, CXCursor declaration, const char *spelling) {
    const struct unit *unit = function->unit;
    const struct token *name = token_of(unit, declaration);
    GArray *cursors = names_in(function->declaration->cursor);
    GHashTable *known = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < cursors->len; i++) {
        CXCursor each = g_array_index(cursors, CXCursor, i);
        if (!tokens_equal(token_of(unit, each), name)) continue;
        bool is_own = clang_equalCursors(clang_getCursorReferenced(each), declaration);
        if (is_own || !g_hash_table_contains(known, token_of(unit, each)))
            g_hash_table_insert(known, token_of(unit, each), GINT_TO_POINTER(is_own));
    }
    int own_name = unit_token_at(unit, clang_getCursorLocation(function->declaration->cursor));
    bool is_whole = true;
    for (int at = own_name + 1; at <= function->declaration->last; at++) {
        const struct token *token = unit_token(unit, at);
        is_whole &= !tokens_equal(token, name) || g_hash_table_contains(known, token) || is_member(token);
    }
    for (int at = own_name + 1; is_whole && at <= function->declaration->last; at++)
        if (g_hash_table_lookup(known, unit_token(unit, at)))
            g_hash_table_insert(kernel->spellings, unit_token(unit, at), (void *)spelling);
    g_hash_table_unref(known);
    g_array_free(cursors, true);
    return is_whole;
}
