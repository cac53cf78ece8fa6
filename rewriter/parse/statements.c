/* Builds the nodes of statements. */
#include "rewriter/parse/builder.h"

static enum node_kind statement_kind(enum CXCursorKind kind) {
    switch (kind) {
    case CXCursor_IfStmt: return NODE_IF;
    case CXCursor_SwitchStmt: return NODE_SWITCH;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: return NODE_CASE;
    case CXCursor_LabelStmt: return NODE_LABEL;
    case CXCursor_GotoStmt: return NODE_GOTO;
    case CXCursor_BreakStmt: return NODE_BREAK;
    case CXCursor_ContinueStmt: return NODE_CONTINUE;
    case CXCursor_ReturnStmt: return NODE_RETURN;
    default: return NODE_BLOCK;
    }
}

/* C++ lets a condition declare a variable, or follow a statement. */
static void require_plain_condition(struct builder *builder, const struct node *node, struct syntax syntax) {
    GArray *children = unit_children(syntax.cursor);
    bool declares = children->len != syntax.count;
    g_array_free(children, true);
    if (!declares && node->kind != NODE_LOOP)
        declares = node->kids[1]->first < unit_closing(builder->unit, node->first + 1);
    if (declares) refuse_cursor(builder, syntax.cursor, "a declaration in a condition");
}

struct node *build_plain_statement(struct builder *builder, struct node *node, struct syntax syntax) {
    node->kind = statement_kind(syntax.cursor.kind);
    if (syntax.cursor.kind == CXCursor_UnexposedStmt && syntax.count != 1)
        refuse_cursor(builder, syntax.cursor, "a statement of an unusual kind");
    for (unsigned i = 0; i < syntax.count; i++) {
        struct builder inner = *builder;
        inner.is_static |= node->kind == NODE_CASE && i + 1 < syntax.count;
        const struct type *result = builder->function->result;
        adopt(node, node->kind == NODE_RETURN && result->is_reference
                        ? bind_reference(builder, syntax.kids[i], result->element)
                        : build_value(&inner, syntax.kids[i]));
    }
    /* `if constexpr` loses the branch that it does not take. */
    if (node->kind == NODE_IF && token_is(unit_token(builder->unit, node->first + 1), "constexpr"))
        refuse_cursor(builder, syntax.cursor, "'if constexpr'");
    if (node->kind == NODE_IF || node->kind == NODE_SWITCH) require_plain_condition(builder, node, syntax);
    return node;
}

struct node *build_loop(struct builder *builder, struct node *node, struct syntax syntax) {
    int semicolons[2] = {0, 0};
    for (int at = node->first + 2, seen = 0; syntax.cursor.kind == CXCursor_ForStmt && seen < 2;
         at = unit_closing(builder->unit, at) + 1)
        if (token_is(unit_token(builder->unit, at), ";")) semicolons[seen++] = at;
    node->kind = NODE_LOOP;
    node->tests_last = syntax.cursor.kind == CXCursor_DoStmt;
    for (unsigned i = 0; i < syntax.count; i++) {
        struct node *kid = adopt(node, build_value(builder, syntax.kids[i]));
        if (i == (node->tests_last ? 0 : syntax.count - 1)) node->body = kid;
        else if (kid->first < semicolons[0]) node->init = kid;
        else if (!semicolons[1] || kid->first < semicolons[1]) node->test = kid;
        else node->step = kid;
    }
    require_plain_condition(builder, node, syntax);
    return node;
}

struct node *build_declaration(struct builder *builder, struct node *node, struct syntax syntax) {
    node->kind = NODE_DECLARATION;
    GArray *children = unit_children(syntax.cursor);
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        if (child.kind != CXCursor_VarDecl || clang_getCursorLinkage(child) != CXLinkage_NoLinkage) {
            require_inert(builder, child);
            continue;
        }
        struct variable *variable = variable_for(builder, child);
        struct node *define = new_node(builder, NODE_DEFINE, variable->type, variable->token, variable->token);
        define->variable = variable;
        if (build_initialiser(builder, variable)) adopt(define, variable->initialiser);
        adopt(node, define);
    }
    g_array_free(children, true);
    return node;
}

static int by_place(const void *a, const void *b) {
    return (*(struct node *const *)a)->first - (*(struct node *const *)b)->first;
}

struct node *build_asm(struct builder *builder, struct node *node, struct syntax syntax) {
    node->kind = NODE_ASM;
    for (unsigned i = 0; i < syntax.count; i++) {
        if (syntax.kids[i].kind == CXCursor_StringLiteral) continue;
        adopt(node, build(builder, syntax.kids[i]));
    }
    if (node->count) qsort(node->kids, (size_t)node->count, sizeof *node->kids, by_place);
    return node;
}
