/* libclang shows implicit casts, swizzles, clang's own operators and more as one kind. Their tokens tell them apart,
 * and one that is none of those here is refused. */
#include "rewriter/parse/builder.h"
#include "rewriter/parse/generic.h"

#include <string.h>

static int64_t constant_of(struct builder *builder, CXCursor cursor) {
    struct node constant = {0};
    evaluate(&constant, cursor);
    if (!constant.is_constant) refuse_cursor(builder, cursor, "a choice that clang cannot make");
    return constant.value;
}

static bool spans(const struct builder *builder, CXCursor cursor, int first, int last) {
    int own_first, own_last;
    unit_extent(builder->unit, cursor, &own_first, &own_last);
    return own_first == first && own_last == last;
}

CXCursor chosen_operand(struct builder *builder, struct syntax syntax) {
    int first, last;
    unit_extent(builder->unit, syntax.cursor, &first, &last);
    if (syntax.cursor.kind == CXCursor_GenericSelectionExpr)
        return syntax.kids[(int)syntax.count - generic_choice_from_end(builder->unit, first)];
    if (syntax.cursor.kind != CXCursor_UnexposedExpr && syntax.cursor.kind != CXCursor_ParenExpr)
        return clang_getNullCursor();
    if (syntax.count == 3 && token_is(unit_token(builder->unit, first), "__builtin_choose_expr"))
        return syntax.kids[constant_of(builder, syntax.kids[0]) ? 1 : 2];
    bool is_wrapper =
        syntax.count == 1 && (syntax.cursor.kind == CXCursor_ParenExpr || spans(builder, syntax.kids[0], first, last));
    return is_wrapper ? syntax.kids[0] : clang_getNullCursor();
}

/* Whether the node is all of `name(...)`, for a name that begins with `prefix`. */
static bool is_call_of(const struct builder *builder, const struct node *node, const char *prefix) {
    const struct token *name = unit_token(builder->unit, node->first);
    return name->kind == TOKEN_IDENTIFIER && g_str_has_prefix(name->text, prefix) && token_is(name + 1, "(") &&
           unit_closing(builder->unit, node->first + 1) <= node->last + 1 &&
           unit_closing(builder->unit, node->first + 1) >= node->last;
}

CXCursor without_wrappers(struct builder *builder, CXCursor cursor) {
    struct syntax syntax;
    GArray *children = syntax_of(cursor, &syntax);
    CXCursor inner = chosen_operand(builder, syntax);
    g_array_free(children, true);
    return clang_Cursor_isNull(inner) ? cursor : without_wrappers(builder, inner);
}

/* Only a conversion to a base class changes one struct's type for another's without being asked to. */
static bool type_has_base(const struct type *to, const struct type *from) {
    if (to->kind == TYPE_POINTER && from->kind == TYPE_POINTER) return type_has_base(to->element, from->element);
    return to->kind == TYPE_RECORD && from->kind == TYPE_RECORD && strcmp(to->name, from->name) != 0;
}

/* as_int and its like are macros, so they span the same tokens as their operand does, and as any conversion of their
 * result. Both are the same only between two integers. */
static struct node *build_conversion(struct builder *builder, struct node *node, CXCursor operand) {
    bool may_reinterpret = is_call_of(builder, node, "as_") && operand.kind != CXCursor_CallExpr;
    const struct node *kid = adopt(node, build_value(builder, operand));
    if (builder->unit->is_cpp && type_has_base(node->type, kid->type)) refuse_cursor(builder, operand, "a base class");
    bool is_exact = (type_is_integer(node->type) && type_is_integer(kid->type)) ||
                    (node->type->kind == TYPE_POINTER && kid->type->kind == TYPE_POINTER);
    node->kind = may_reinterpret && !is_exact ? NODE_OPAQUE : NODE_CAST;
    return node;
}

static bool is_swizzle(const struct builder *builder, const struct node *node, CXCursor operand) {
    int first, last;
    unit_extent(builder->unit, operand, &first, &last);
    const struct token *name = unit_token(builder->unit, node->last);
    return last < node->last && name->kind == TOKEN_IDENTIFIER && (token_is(name - 1, ".") || token_is(name - 1, ">"));
}

static int by_place(const void *a, const void *b, void *unit) {
    int places[2], last;
    unit_extent(unit, *(const CXCursor *)a, &places[0], &last);
    unit_extent(unit, *(const CXCursor *)b, &places[1], &last);
    return places[0] - places[1];
}

/* libclang gives the operands of clang's atomic operators in an order of its own. */
static struct node *build_atomic(struct builder *builder, struct node *node, struct syntax syntax) {
    CXCursor *arguments = g_memdup2(syntax.kids, syntax.count * sizeof *arguments);
    qsort_r(arguments, syntax.count, sizeof *arguments, by_place, builder->unit);
    node->kind = NODE_BUILTIN;
    node->name = g_intern_string(token_text(unit_token(builder->unit, node->first)));
    adopt_arguments(builder, node, arguments, syntax.count);
    return node;
}

/* It shows its first operand three times. */
static struct node *build_short_conditional(struct builder *builder, struct node *node, struct syntax syntax) {
    node->kind = NODE_CONDITIONAL;
    adopt(node, build_value(builder, syntax.kids[0]));
    adopt(node, build_value(builder, syntax.kids[3]));
    return node;
}

static bool is_short_conditional(const struct builder *builder, struct syntax syntax) {
    int first, last;
    if (syntax.count != 4) return false;
    unit_extent(builder->unit, syntax.kids[3], &first, &last);
    return token_is(unit_token(builder->unit, first - 1), ":") && token_is(unit_token(builder->unit, first - 2), "?");
}

static struct node *build_operator(struct builder *builder, struct node *node, struct syntax syntax) {
    static const char *const constants[] = {"__builtin_offsetof", "__builtin_types_compatible_p", "__builtin_LINE",
                                            "__builtin_COLUMN", NULL};
    static const char *const opaque[] = {"__builtin_astype", "__builtin_shufflevector", "__builtin_convertvector",
                                         NULL};
    const char *name = token_text(unit_token(builder->unit, node->first));
    if (g_regex_match_simple("^__(c11_|opencl_|scoped_)?atomic_", name, 0, 0))
        return build_atomic(builder, node, syntax);
    if (g_strv_contains(constants, name)) {
        constant_of(builder, syntax.cursor);
        return build_leaf(builder, node, syntax);
    }
    if (!g_strv_contains(opaque, name))
        refuse_cursor(builder, syntax.cursor, g_strdup_printf("an expression that begins with '%s'", name));
    node->kind = NODE_OPAQUE;
    /* What a __typeof__ in the last operand names is not evaluated. */
    unsigned count = strcmp(name, "__builtin_shufflevector") ? 1 : 2;
    for (unsigned i = 0; i < count; i++) adopt(node, build_value(builder, syntax.kids[i]));
    return node;
}

struct node *build_unexposed(struct builder *builder, struct node *node, struct syntax syntax) {
    const struct token *token = unit_token(builder->unit, node->first);
    bool is_function_name = token_is(token, "__func__") || token_is(token, "__FUNCTION__");
    if (is_function_name && node->type->kind == TYPE_ARRAY) return build_leaf(builder, node, syntax);
    if (syntax.count == 1 && is_swizzle(builder, node, syntax.kids[0])) {
        node->kind = NODE_SWIZZLE;
        node->name = token_text(unit_token(builder->unit, node->last));
        adopt_aggregate(builder, node, build(builder, syntax.kids[0]));
        return node;
    }
    if (syntax.count == 1 &&
        (spans(builder, syntax.kids[0], node->first, node->last) || is_call_of(builder, node, "as_")))
        return build_conversion(builder, node, syntax.kids[0]);
    if (is_short_conditional(builder, syntax)) return build_short_conditional(builder, node, syntax);
    CXCursor chosen = chosen_operand(builder, syntax);
    return clang_Cursor_isNull(chosen) ? build_operator(builder, node, syntax) : build(builder, chosen);
}
