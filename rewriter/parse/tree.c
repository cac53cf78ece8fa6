/* What is done for every node, whatever its kind: its tokens, its loads and its value if it is constant. */
#include "rewriter/parse/builder.h"
#include "rewriter/parse/references.h"

#include <string.h>

enum { MOST_NESTING = 2000 };

struct node *new_node(struct builder *builder, enum node_kind kind, const struct type *type, int first, int last) {
    struct node *node = g_new(struct node, 1);
    *node = (struct node){.kind = kind, .id = ++*builder->ids, .type = type, .first = first, .last = last};
    return node;
}

struct node *adopt(struct node *parent, struct node *kid) {
    parent->kids = g_renew(struct node *, parent->kids, parent->count + 1);
    parent->kids[parent->count++] = kid;
    parent->is_drivers_own |= kid->is_drivers_own;
    kid->parent = parent;
    return kid;
}

struct node *wrap(struct builder *builder, enum node_kind kind, const struct type *type, struct node *kid) {
    struct node *node = new_node(builder, kind, type, kid->first, kid->last);
    adopt(node, kid);
    return node;
}

void evaluate(struct node *node, CXCursor cursor) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result) return;
    node->is_constant = clang_EvalResult_getKind(result) == CXEval_Int;
    if (node->is_constant) node->value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
}

struct node *build_value(struct builder *builder, CXCursor cursor) {
    struct node *node = build(builder, cursor);
    if (node->type->kind == TYPE_ARRAY) {
        node = as_object(builder, node);
        return wrap(builder, NODE_ADDRESS, type_decayed(node->type), node);
    }
    if (!node->is_lvalue) return node;
    struct node *load = wrap(builder, NODE_LOAD, node->type, node);
    bool is_fixed = node->type->is_const || node->type->space == AS_CONSTANT;
    if (node->kind == NODE_VARIABLE && is_fixed && type_is_integer(node->type) && node->variable->parameter < 0) {
        evaluate(load, cursor);
        load->is_drivers_own = node->variable->initialiser && node->variable->initialiser->is_drivers_own;
    }
    return load;
}

GArray *syntax_of(CXCursor cursor, struct syntax *syntax) {
    GArray *children = unit_children(cursor);
    CXCursor *kids = (CXCursor *)(void *)children->data;
    *syntax = (struct syntax){cursor, kids, 0};
    for (unsigned i = 0; i < children->len; i++)
        if (clang_isExpression(kids[i].kind) || clang_isStatement(kids[i].kind)) kids[syntax->count++] = kids[i];
    return children;
}

/* clang puts the initialiser of a program-scope sampler, with its own place, wherever the sampler is used. This finds
 * the use: the argument, or the initialiser, that follows token `at`. */
static void relocate_sampler(const struct unit *unit, int at, bool is_first, struct node *sampler) {
    while (!strchr(is_first ? "(=" : ",", *unit_token(unit, at)->text)) at++;
    sampler->kind = NODE_OPAQUE;
    sampler->count = 0;
    sampler->first = at + 1;
    sampler->last = unit_closing(unit, at + 1);
}

/* The extent of `(uint4)((x))` ends before its last parenthesis, and that of `as_uint(x)` can. */
static void balance(const struct unit *unit, struct node *node) {
    int depth = 0, lowest = 0;
    for (int at = node->first, kid = 0; at <= node->last; at++) {
        while (kid < node->count && node->kids[kid]->first < at) kid++;
        if (kid < node->count && node->kids[kid]->first == at && node->kids[kid]->last >= at)
            at = node->kids[kid]->last;
        else depth += token_is(unit_token(unit, at), "(") - token_is(unit_token(unit, at), ")");
        lowest = MIN(lowest, depth);
    }
    for (; lowest < 0 && token_is(unit_token(unit, node->first - 1), "("); lowest++, depth++) node->first--;
    int end = (int)unit->source->tokens->len;
    for (; depth > 0 && node->last + 1 < end && token_is(unit_token(unit, node->last + 1), ")"); depth--) node->last++;
}

/* The twin is printed from the tokens between a node's kids, so those must follow one another. */
static void settle_tokens(struct builder *builder, struct node *node, CXCursor cursor) {
    for (int i = 0; i < node->count; i++) {
        struct node *kid = node->kids[i];
        if (kid->kind == NODE_DEFINE) settle_tokens(builder, kid, cursor);
        if (kid->type->kind == TYPE_SAMPLER && kid->last < node->first)
            relocate_sampler(builder->unit, i ? node->kids[i - 1]->last + 1 : node->first + 1, !i, kid);
        if (i && kid->first <= node->kids[i - 1]->last)
            refuse_cursor(builder, cursor, "operands that share their text");
        node->first = MIN(node->first, kid->first);
        node->last = MAX(node->last, kid->last);
    }
    if (node->kind != NODE_DEFINE) balance(builder->unit, node);
}

static bool may_be_constant(const struct node *node) {
    for (int i = 0; i < node->count; i++)
        if (!node->kids[i]->is_constant) return false;
    return type_is_integer(node->type) && !node->is_lvalue && node->kind != NODE_CALL && node->kind != NODE_BUILTIN;
}

/* INT_MIN and NAN are one word in the source, whatever clang's header makes of them. */
static bool is_header_macro(const struct builder *builder, const struct node *node, struct syntax syntax) {
    const struct token *token = unit_token(builder->unit, node->first);
    if (!clang_isExpression(syntax.cursor.kind) || token->kind != TOKEN_IDENTIFIER || unit_holds(syntax.cursor))
        return false;
    if (node->type->kind == TYPE_SAMPLER) return false;
    if (node->last > node->first && !token_is(token + 1, ")")) return false;
    return !token_is(token + 1, "(") && !names_declaration(builder->unit, syntax.cursor, node->first);
}

struct node *build(struct builder *builder, CXCursor cursor) {
    if (++builder->depth > MOST_NESTING) refuse("the source nests more than the limit of %d levels", MOST_NESTING);
    struct syntax syntax;
    GArray *children = syntax_of(cursor, &syntax);
    struct node *node = new_node(builder, NODE_OPAQUE, type_from(builder->unit, clang_getCursorType(cursor)), 0, 0);
    unit_extent(builder->unit, cursor, &node->first, &node->last);
    bool is_macro = is_header_macro(builder, node, syntax);
    if (is_macro) node->last = node->first;
    struct node *built = (is_macro ? build_leaf : build_by_kind)(builder, node, syntax);
    if (built == node) {
        bool is_aggregate = node->kind == NODE_OPAQUE || node->kind == NODE_LIST || node->kind == NODE_COMPOUND;
        if (!node->is_lvalue && !is_aggregate && node->kind != NODE_MEMBER) node->type = type_decayed(node->type);
        if (may_be_constant(node)) evaluate(node, cursor);
        if (node->kind == NODE_CAST && node->type->kind == TYPE_SAMPLER) {
            node->is_constant = node->kids[0]->is_constant;
            node->value = node->kids[0]->value;
        }
        settle_tokens(builder, node, cursor);
    }
    g_array_free(children, true);
    builder->depth--;
    return built;
}

/* A block that is called is instrumented where it stands, and could not run in another launch. */
static void require_one_use_of_blocks(const struct kernel *kernel) {
    EACH_NODE (node, kernel) {
        if (node->kind != NODE_BUILTIN) continue;
        for (int i = 0; i < node->count; i++) {
            const struct node *value = without_casts(node->kids[i]);
            while (value->kind == NODE_LOAD && value->type->kind == TYPE_BLOCK && value->kids[0]->variable &&
                   value->kids[0]->variable->initialiser)
                value = without_casts(value->kids[0]->variable->initialiser);
            if (value->kind == NODE_CLOSURE) refuse("a block is both called and enqueued, which clsan does not follow");
        }
    }
}

struct kernel *tree_build(GPtrArray *units, struct unit *unit, const struct declaration *declaration) {
    static int ids;
    struct kernel *kernel = g_new(struct kernel, 1);
    *kernel = (struct kernel){.units = units,
                              .functions = g_ptr_array_new(),
                              .globals = g_ptr_array_new(),
                              .objects = g_ptr_array_new(),
                              .sites = g_ptr_array_new(),
                              .spellings = g_hash_table_new(NULL, NULL)};
    struct builder builder = {.kernel = kernel,
                              .unit = unit,
                              .variables = g_hash_table_new(NULL, NULL),
                              .functions = g_hash_table_new(NULL, NULL),
                              .called = g_hash_table_new(NULL, NULL),
                              .ids = &ids};
    kernel->entry = function_for(&builder, unit, declaration);
    require_one_use_of_blocks(kernel);
    keep_named_functions(kernel, builder.called);
    return kernel;
}
