/* Builds the nodes of expressions, but for calls and what libclang leaves unexposed. */
#include "rewriter/parse/builder.h"

#include <string.h>

struct node *build_leaf(struct builder *builder, struct node *node, struct syntax syntax) {
    (void)syntax;
    const struct token *token = unit_token(builder->unit, node->first);
    const char *name = token->kind == TOKEN_IDENTIFIER ? token_text(token) : "";
    node->kind = NODE_OPAQUE;
    node->is_null = !type_is_integer(node->type) && (!strcmp(name, "NULL") || !strcmp(name, "nullptr"));
    node->is_drivers_own =
        (g_str_has_prefix(name, "CLK_") && !g_str_has_suffix(name, "_MEM_FENCE")) || g_str_has_prefix(name, "FP_ILOGB");
    return node;
}

struct node *build_parentheses(struct builder *builder, struct node *node, struct syntax syntax) {
    (void)node;
    return build(builder, syntax.kids[0]);
}

struct node *build_generic(struct builder *builder, struct node *node, struct syntax syntax) {
    (void)node;
    builder->kernel->needs_drivers_word = true;
    return build(builder, chosen_operand(builder, syntax));
}

struct node *build_reference(struct builder *builder, struct node *node, struct syntax syntax) {
    CXCursor referenced = clang_getCursorReferenced(syntax.cursor);
    if (referenced.kind != CXCursor_VarDecl && referenced.kind != CXCursor_ParmDecl) {
        evaluate(node, syntax.cursor);
        if (!node->is_constant) refuse_cursor(builder, syntax.cursor, "a name that is no variable's and no number's");
        return build_leaf(builder, node, syntax);
    }
    node->kind = NODE_VARIABLE;
    node->is_lvalue = true;
    node->variable = variable_for(builder, referenced);
    /* No pass sees the initialisers at program scope. */
    node->variable->address_taken |= builder->is_static && !node->variable->function;
    if (referenced.kind == CXCursor_ParmDecl || node->variable->type->is_reference) node->type = node->variable->type;
    return node->type->is_reference ? follow_reference(builder, node) : node;
}

struct node *as_object(struct builder *builder, struct node *node) {
    if (node->is_lvalue) return node;
    if (builder->is_static && (node->variable = name_string(builder, node))) {
        node->kind = NODE_VARIABLE;
        node->is_lvalue = true;
        return node;
    }
    if (builder->is_static || builder->is_verbatim) {
        builder->kernel->has_static_literals |= builder->is_static;
        return node;
    }
    if (node->kind == NODE_MEMBER || node->kind == NODE_SWIZZLE || is_in_vector(node)) {
        node->kids[0] = as_object(builder, node->kids[0]);
        node->kids[0]->parent = node;
    } else {
        struct variable *temporary = new_temporary(builder, node);
        node = wrap(builder, NODE_TEMPORARY, temporary->type, node);
        node->variable = temporary;
    }
    struct type *type = g_memdup2(node->type, sizeof *type);
    if (type->space == AS_NONE) type->space = AS_PRIVATE;
    node->type = type;
    node->is_lvalue = true;
    return node;
}

void adopt_aggregate(struct builder *builder, struct node *node, struct node *base) {
    if (base->type->kind == TYPE_ARRAY) {
        base = as_object(builder, base);
        base = wrap(builder, NODE_ADDRESS, type_decayed(base->type), base);
    }
    if (base->type->kind == TYPE_POINTER) {
        if (base->is_lvalue) base = wrap(builder, NODE_LOAD, base->type, base);
        base = wrap(builder, NODE_DEREFERENCE, base->type->element, base);
        base->is_lvalue = true;
    }
    node->is_lvalue = adopt(node, base)->is_lvalue;
}

static CXCursor first_kid(CXCursor cursor) {
    struct syntax syntax;
    GArray *children = syntax_of(cursor, &syntax);
    CXCursor kid = syntax.count ? syntax.kids[0] : clang_getNullCursor();
    g_array_free(children, true);
    return kid;
}

struct node *build_member(struct builder *builder, struct node *node, struct syntax syntax) {
    CXCursor field = clang_getCursorReferenced(syntax.cursor);
    if (field.kind != CXCursor_FieldDecl || type_from(builder->unit, clang_getCursorType(field))->is_reference)
        refuse_cursor(builder, syntax.cursor, "a member that is no plain field");
    /* The way through an anonymous struct has steps that the source does not. */
    CXCursor base = first_kid(syntax.cursor);
    while (clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(clang_getCursorType(base))))
        base = first_kid(base);
    node->kind = NODE_MEMBER;
    node->name = unit_string(clang_getCursorSpelling(syntax.cursor));
    adopt_aggregate(builder, node,
                    clang_Cursor_isNull(base) ? implicit_this(builder, node->first) : build(builder, base));
    long long bits = clang_Type_getOffsetOf(node->kids[0]->type->clang, node->name);
    if (bits < 0 || clang_Cursor_isBitField(field))
        refuse_cursor(builder, syntax.cursor, "a member with no offset in bytes");
    node->value = bits / 8;
    /* Of a member of a union, or of an anonymous one on the way. */
    CXCursor holder = clang_getCursorSemanticParent(field);
    for (; holder.kind != CXCursor_UnionDecl && clang_Cursor_isAnonymousRecordDecl(holder);)
        holder = clang_getCursorSemanticParent(holder);
    node->is_in_union = holder.kind == CXCursor_UnionDecl;
    return node;
}

struct node *build_subscript(struct builder *builder, struct node *node, struct syntax syntax) {
    node->kind = NODE_SUBSCRIPT;
    node->is_lvalue = true;
    if (type_from(builder->unit, clang_getCursorType(syntax.kids[0]))->kind != TYPE_VECTOR) {
        adopt(node, build_value(builder, syntax.kids[0]));
        adopt(node, build_value(builder, syntax.kids[1]));
        if (base_operand(node)->type->kind != TYPE_POINTER)
            refuse_cursor(builder, syntax.cursor, "a subscript of what is no pointer");
        return node;
    }
    adopt_aggregate(builder, node, build(builder, syntax.kids[0]));
    const struct type *vector = node->kids[0]->type;
    struct node *index = adopt(node, build_value(builder, syntax.kids[1]));
    if (!index->is_constant || index->value < 0 || index->value >= vector->count) {
        if (node->kids[0]->kind != NODE_SWIZZLE) return as_object(builder, node);
        refuse_cursor(builder, syntax.cursor, "a subscript of a swizzle");
    }
    if (vector->is_gnu_vector) return node;
    node->kind = NODE_SWIZZLE;
    node->name = g_strdup_printf("s%x", (unsigned)index->value);
    return node;
}

struct node *build_unary(struct builder *builder, struct node *node, struct syntax syntax) {
    enum CXUnaryOperatorKind op = clang_getCursorUnaryOperatorKind(syntax.cursor);
    switch (op) {
    case CXUnaryOperator_PostInc:
    case CXUnaryOperator_PostDec:
    case CXUnaryOperator_PreInc:
    case CXUnaryOperator_PreDec:
        node->kind = NODE_UPDATE;
        node->op =
            op == CXUnaryOperator_PostInc || op == CXUnaryOperator_PreInc ? CXBinaryOperator_Add : CXBinaryOperator_Sub;
        node->is_postfix = op == CXUnaryOperator_PostInc || op == CXUnaryOperator_PostDec;
        adopt(node, as_object(builder, build(builder, syntax.kids[0])));
        return node;
    case CXUnaryOperator_AddrOf:
        node->kind = NODE_ADDRESS;
        adopt(node, as_object(builder, build(builder, syntax.kids[0])));
        return node;
    case CXUnaryOperator_Deref:
    case CXUnaryOperator_Plus:
    case CXUnaryOperator_Minus:
    case CXUnaryOperator_Not:
    case CXUnaryOperator_LNot:
        node->is_lvalue = op == CXUnaryOperator_Deref;
        node->kind = node->is_lvalue ? NODE_DEREFERENCE : NODE_UNARY;
        node->op = (int)op;
        adopt(node, build_value(builder, syntax.kids[0]));
        return node;
    case CXUnaryOperator_Extension: return build(builder, syntax.kids[0]);
    default: refuse_cursor(builder, syntax.cursor, unit_string(clang_getUnaryOperatorKindSpelling(op)));
    }
}

/* In C++ an assignment, a condition and a comma can be lvalues too. */
struct node *build_target(struct builder *builder, CXCursor cursor) {
    struct node *target = build(builder, cursor);
    const struct node *root = target;
    while (!root->is_lvalue && (root->kind == NODE_MEMBER || root->kind == NODE_SWIZZLE || is_in_vector(root)))
        root = root->kids[0];
    if (!root->is_lvalue && root->kind != NODE_COMPOUND)
        refuse_cursor(builder, cursor, "an assignment to an expression");
    return as_object(builder, target);
}

struct node *build_binary(struct builder *builder, struct node *node, struct syntax syntax) {
    static const int compounds[] = {
        CXBinaryOperator_Mul, CXBinaryOperator_Div, CXBinaryOperator_Rem, CXBinaryOperator_Add, CXBinaryOperator_Sub,
        CXBinaryOperator_Shl, CXBinaryOperator_Shr, CXBinaryOperator_And, CXBinaryOperator_Xor, CXBinaryOperator_Or};
    node->op = (int)clang_getCursorBinaryOperatorKind(syntax.cursor);
    if (node->op < CXBinaryOperator_Mul || node->op == CXBinaryOperator_Cmp || syntax.count != 2)
        refuse_cursor(builder, syntax.cursor, "an operator of C++");
    node->kind = node->op == CXBinaryOperator_Assign ? NODE_ASSIGN : NODE_BINARY;
    if (node->op >= CXBinaryOperator_MulAssign && node->op <= CXBinaryOperator_OrAssign) {
        node->kind = NODE_UPDATE;
        node->op = compounds[node->op - CXBinaryOperator_MulAssign];
    }
    adopt(node, (node->kind == NODE_BINARY ? build_value : build_target)(builder, syntax.kids[0]));
    adopt(node, build_value(builder, syntax.kids[1]));
    return node;
}

struct node *build_conditional(struct builder *builder, struct node *node, struct syntax syntax) {
    node->kind = NODE_CONDITIONAL;
    for (unsigned i = 0; i < syntax.count; i++) adopt(node, build_value(builder, syntax.kids[i]));
    return node;
}

/* Any kids before the last are in the type's name, and are not evaluated. */
struct node *build_cast(struct builder *builder, struct node *node, struct syntax syntax) {
    if (!syntax.count) refuse_cursor(builder, syntax.cursor, "a cast of nothing");
    /* One to a reference is an lvalue, which libclang does not show. */
    int first, last;
    unit_extent(builder->unit, syntax.kids[syntax.count - 1], &first, &last);
    for (int at = node->first; builder->unit->is_cpp && at < first; at++)
        if (token_is(unit_token(builder->unit, at), "&"))
            refuse_cursor(builder, syntax.cursor, "a cast to a reference");
    node->kind = NODE_CAST;
    node->is_explicit = syntax.cursor.kind == CXCursor_CStyleCastExpr;
    adopt(node, build_value(builder, syntax.kids[syntax.count - 1]));
    return node;
}

struct node *build_compound(struct builder *builder, struct node *node, struct syntax syntax) {
    node->kind = NODE_COMPOUND;
    adopt(node, build(builder, syntax.kids[syntax.count - 1]));
    return node;
}

/* A designator's own expressions are constants, and come before the value in the source. */
static CXCursor without_designator(struct builder *builder, CXCursor element) {
    if (element.kind != CXCursor_UnexposedExpr || clang_getCursorType(element).kind != CXType_Void) return element;
    struct syntax syntax;
    GArray *children = syntax_of(element, &syntax);
    for (int i = 0, latest = -1, first, last; i < (int)syntax.count; i++) {
        unit_extent(builder->unit, syntax.kids[i], &first, &last);
        if (first > latest) latest = first, element = syntax.kids[i];
    }
    g_array_free(children, true);
    return element;
}

struct node *build_list(struct builder *builder, struct node *node, struct syntax syntax) {
    enum type_kind kind = node->type->kind;
    bool is_scalar = kind != TYPE_VOID && kind != TYPE_VECTOR && kind != TYPE_ARRAY && kind != TYPE_RECORD;
    if (is_scalar && syntax.count == 1) return build_value(builder, syntax.kids[0]);
    node->kind = NODE_LIST;
    for (unsigned i = 0; i < syntax.count; i++) {
        CXCursor element = without_designator(builder, syntax.kids[i]);
        /* An array here is a list or a string that fills one; any other has been made a pointer. */
        bool fills_array = element.kind == CXCursor_InitListExpr || element.kind == CXCursor_StringLiteral;
        adopt(node, (fills_array ? build : build_value)(builder, element));
    }
    return node;
}

struct node *build_statements(struct builder *builder, struct node *node, struct syntax syntax) {
    node->kind = NODE_STATEMENTS;
    adopt(node, build(builder, syntax.kids[0]));
    return node;
}
