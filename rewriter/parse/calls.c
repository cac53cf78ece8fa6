/* Builds calls, and the functions and blocks that they reach. */
#include "rewriter/parse/builder.h"

#include <string.h>

static void list_nodes(GPtrArray *nodes, struct node *node) {
    for (int i = 0; i < node->count; i++) list_nodes(nodes, node->kids[i]);
    g_ptr_array_add(nodes, node);
}

static CXType result_of(CXCursor cursor) {
    if (cursor.kind != CXCursor_BlockExpr) return clang_getCursorResultType(cursor);
    return clang_getResultType(clang_getPointeeType(clang_getCanonicalType(clang_getCursorType(cursor))));
}

static void add_parameter(struct function *function, struct variable *parameter) {
    parameter->parameter = (int)function->parameters->len;
    g_ptr_array_add(function->parameters, parameter);
}

struct function *function_for(struct builder *caller, struct unit *unit, const struct declaration *declaration) {
    struct function *function = g_hash_table_lookup(caller->functions, declaration);
    if (function && !function->body) refuse("'%s' calls itself, which OpenCL does not allow", declaration->name);
    if (function) return function;
    function = g_new(struct function, 1);
    *function = (struct function){.id = ++*caller->ids,
                                  .declaration = declaration,
                                  .unit = unit,
                                  .result = type_from(unit, result_of(declaration->cursor)),
                                  .parameters = g_ptr_array_new(),
                                  .variables = g_ptr_array_new(),
                                  .nodes = g_ptr_array_new()};
    g_hash_table_insert(caller->functions, (void *)declaration, function);
    struct builder builder = *caller;
    builder.unit = unit;
    builder.function = function;
    builder.is_static = builder.is_verbatim = false;
    require_known_attributes(&builder, declaration->cursor);
    function->takes_this =
        declaration->cursor.kind == CXCursor_CXXMethod && !clang_CXXMethod_isStatic(declaration->cursor);
    if (function->takes_this) add_parameter(function, new_this(&builder, declaration->cursor));
    GArray *children = unit_children(declaration->cursor);
    if (declaration->cursor.kind == CXCursor_BlockExpr)
        children = unit_children(g_array_index(children, CXCursor, children->len - 1));
    int count = clang_Cursor_getNumArguments(declaration->cursor);
    for (int i = 0; i < (count < 0 ? (int)children->len : count); i++) {
        CXCursor cursor = count < 0 ? g_array_index(children, CXCursor, i)
                                    : clang_Cursor_getArgument(declaration->cursor, (unsigned)i);
        if (cursor.kind == CXCursor_ParmDecl) add_parameter(function, variable_for(&builder, cursor));
    }
    function->body = build(&builder, g_array_index(children, CXCursor, children->len - 1));
    list_nodes(function->nodes, function->body);
    g_ptr_array_add(builder.kernel->functions, function);
    return function;
}

/* Until it is called, a block is only a value: one that is enqueued runs in another launch, as it was written. */
struct node *build_block(struct builder *builder, struct node *node, struct syntax syntax) {
    struct declaration *declaration = g_new(struct declaration, 1);
    *declaration = (struct declaration){
        .cursor = syntax.cursor, .name = "block", .first = node->first, .last = node->last, .is_definition = true};
    node->kind = NODE_OPAQUE;
    node->block = declaration;
    (void)builder;
    return node;
}

/* The block that a variable was made from, perhaps by way of others. */
static struct node *block_of(struct variable **variable) {
    struct node *value = (*variable)->initialiser ? without_casts((*variable)->initialiser) : NULL;
    if (!value || value->kind != NODE_LOAD || !value->kids[0]->variable) return value;
    *variable = value->kids[0]->variable;
    return block_of(variable);
}

static struct function *called_block(struct builder *builder, struct node *call, CXCursor callee) {
    struct variable *variable = NULL;
    if (callee.kind == CXCursor_DeclRefExpr) variable = variable_for(builder, clang_getCursorReferenced(callee));
    struct node *block = variable ? block_of(&variable) : build(builder, callee);
    if (!block || !block->block) refuse_cursor(builder, callee, "a call through a pointer");
    block->callee = function_for(builder, variable ? variable->unit : builder->unit, block->block);
    if (variable && !variable->function) block->callee->kind = FUNCTION_GLOBAL_BLOCK;
    else {
        block->kind = NODE_CLOSURE;
        block->callee->kind = FUNCTION_LOCAL_BLOCK;
        if (!variable) call->closure = block;
    }
    return block->callee;
}

static struct function *called_function(struct builder *builder, CXCursor referenced) {
    CXCursor definition = clang_getCursorDefinition(referenced);
    bool is_here = !clang_Cursor_isNull(definition) && unit_holds(definition);
    const char *name = unit_string(clang_getCursorSpelling(referenced));
    const char *symbol = is_here ? NULL : unit_string(clang_Cursor_getMangling(referenced));
    EACH (struct unit, unit, builder->kernel->units) {
        for (unsigned i = 0; i < unit->functions->len && is_here == (unit == builder->unit); i++) {
            const struct declaration *each = &g_array_index(unit->functions, struct declaration, i);
            if (each->name != name || !each->is_definition) continue;
            if (is_here ? clang_equalCursors(each->cursor, definition)
                        : clang_getCursorLinkage(each->cursor) == CXLinkage_External &&
                              unit_string(clang_Cursor_getMangling(each->cursor)) == symbol)
                return function_for(builder, unit, each);
        }
    }
    const struct declaration *instance = is_here ? declaration_of(builder->unit, definition) : NULL;
    if (is_here && !instance) refuse_cursor(builder, referenced, g_strdup_printf("a function like '%s'", name));
    return instance ? function_for(builder, builder->unit, instance) : NULL;
}

void adopt_arguments(struct builder *builder, struct node *call, const CXCursor *arguments, unsigned count) {
    struct builder inner = *builder;
    for (unsigned i = 0; i < count; i++) {
        /* printf's strings must stay literals. */
        const struct type *type = type_from(builder->unit, clang_getCursorType(arguments[i]));
        inner.is_verbatim = builder->is_verbatim ||
                            (call->kind == NODE_BUILTIN && !strcmp(call->name, "printf") && type->kind == TYPE_POINTER);
        bool has_parameter = call->callee && (unsigned)call->count < call->callee->parameters->len;
        const struct variable *parameter = has_parameter ? call->callee->parameters->pdata[call->count] : NULL;
        adopt(call, parameter && parameter->type->is_reference
                        ? bind_reference(&inner, arguments[i], parameter->type->element)
                        : build_value(&inner, arguments[i]));
    }
}

struct node *build_call(struct builder *builder, struct node *node, struct syntax syntax) {
    static const char *const unevaluated[] = {"__builtin_constant_p", "__builtin_assume", "__builtin_classify_type",
                                              "__builtin_object_size", NULL};
    unsigned count = (unsigned)clang_Cursor_getNumArguments(syntax.cursor);
    struct node *special = builder->unit->is_cpp ? build_special_call(builder, node, syntax.cursor) : NULL;
    if (special) return special;
    if (syntax.count != count + 1) refuse_cursor(builder, syntax.cursor, "a call of an unusual kind");
    CXCursor callee = without_wrappers(builder, syntax.kids[0]), referenced = clang_getCursorReferenced(callee);
    int at = node->name_token = unit_token_at(builder->unit, clang_getCursorLocation(callee));
    node->name = unit_string(clang_getCursorSpelling(callee));
    /* clang adds the operand's size to these. */
    if (g_str_has_prefix(node->name, "__sync_")) node->name = token_text(unit_token(builder->unit, at));
    if (clang_getCanonicalType(clang_getCursorType(callee)).kind == CXType_BlockPointer)
        node->callee = called_block(builder, node, callee);
    else if (referenced.kind == CXCursor_FunctionDecl || referenced.kind == CXCursor_CXXMethod)
        node->callee = called_function(builder, referenced);
    else refuse_cursor(builder, syntax.cursor, "a call of what is no plain function");
    node->kind = node->callee ? NODE_CALL : NODE_BUILTIN;
    if (node->callee) g_hash_table_add(builder->called, unit_token(builder->unit, at));
    /* A built-in that clang has redeclared for its arguments has lost the place of its name. */
    for (int back = 1; !node->callee && back <= 2 && back <= node->first; back++)
        if (!token_is(unit_token(builder->unit, node->first), node->name) &&
            token_is(unit_token(builder->unit, node->first - back), node->name) &&
            token_is(unit_token(builder->unit, node->first - back + 1), "("))
            node->first -= back;
    if (node->callee && node->callee->takes_this) adopt(node, object_of_call(builder, callee, node->first));
    if (!g_strv_contains(unevaluated, node->name)) adopt_arguments(builder, node, syntax.kids + 1, count);
    if (node->callee && node->callee->parameters->len != (unsigned)node->count)
        refuse("'%s' is called with other arguments than it takes", node->name);
    if (!node->callee || !node->callee->result->is_reference) return node;
    node->type = node->callee->result;
    return follow_reference(builder, node);
}
