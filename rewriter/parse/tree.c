/* Turns libclang's cursors into the tree, following calls from the kernel, so that what it cannot reach is dropped. */
#include "rewriter/tree.h"

#include "rewriter/refuse.h"

#include <string.h>

enum { MOST_NESTING = 2000 };

struct builder {
    struct kernel *kernel;
    struct unit *unit;
    struct function *function;
    GHashTable *variables; /* by the token of the name, or by the name if other units can see it */
    GHashTable *functions; /* by declaration */
    int *ids, depth;
};

static struct node *build(struct builder *builder, CXCursor cursor);
static struct function *function_for(struct builder *caller, struct unit *unit, const struct declaration *declaration);

static struct node *new_node(struct builder *builder, enum node_kind kind, const struct type *type, int first,
                             int last) {
    struct node *node = g_new(struct node, 1);
    *node = (struct node){.kind = kind, .id = ++*builder->ids, .type = type, .first = first, .last = last};
    return node;
}

/* clang puts the initialiser of a program-scope sampler, with its own place, wherever the sampler is used. This finds
 * the use: the next argument, or the initialiser, of `parent`. */
static void relocate_sampler(const struct unit *unit, const struct node *parent, struct node *sampler) {
    int at = parent->count ? parent->kids[parent->count - 1]->last + 1 : parent->first + 1;
    while (!strchr(parent->count ? "," : "(=", *unit_token(unit, at)->text)) at++;
    sampler->kind = NODE_OTHER;
    sampler->count = 0;
    sampler->first = at + 1;
    sampler->last = unit_closing(unit, at + 1);
}

static struct node *adopt(struct builder *builder, struct node *parent, struct node *kid) {
    if (kid->type->kind == TYPE_SAMPLER && kid->last < parent->first) relocate_sampler(builder->unit, parent, kid);
    parent->kids = g_renew(struct node *, parent->kids, parent->count + 1);
    parent->kids[parent->count++] = kid;
    parent->first = MIN(parent->first, kid->first);
    parent->last = MAX(parent->last, kid->last);
    kid->parent = parent;
    g_ptr_array_add(builder->function->nodes, kid);
    return kid;
}

static struct node *wrap(struct builder *builder, enum node_kind kind, const struct type *type, struct node *kid) {
    struct node *node = new_node(builder, kind, type, kid->first, kid->last);
    adopt(builder, node, kid);
    return node;
}

static void evaluate(struct node *node, CXCursor cursor) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result) return;
    node->is_constant = clang_EvalResult_getKind(result) == CXEval_Int;
    if (node->is_constant) node->value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
}

/* The expression or statement, used for its value. */
static struct node *build_value(struct builder *builder, CXCursor cursor) {
    struct node *node = build(builder, cursor);
    if (node->type->kind == TYPE_ARRAY) return wrap(builder, NODE_ADDRESS, type_decayed(node->type), node);
    if (!node->is_lvalue) return node;
    struct node *load = wrap(builder, NODE_LOAD, node->type, node);
    bool is_fixed = node->type->is_const || node->type->space == AS_CONSTANT;
    if (node->kind == NODE_VARIABLE && is_fixed && type_is_integer(node->type) && node->variable->parameter < 0)
        evaluate(load, cursor);
    return load;
}

static struct variable *variable_for(struct builder *builder, CXCursor cursor) {
    if (!clang_Cursor_isNull(clang_getCursorDefinition(cursor))) cursor = clang_getCursorDefinition(cursor);
    int token = unit_token_at(builder->unit, clang_getCursorLocation(cursor));
    const char *name = unit_string(clang_getCursorSpelling(cursor));
    enum CXLinkageKind linkage = clang_getCursorLinkage(cursor);
    const void *key = linkage == CXLinkage_External ? (const void *)name : unit_token(builder->unit, token);
    struct variable *variable = g_hash_table_lookup(builder->variables, key);
    if (variable) return variable;

    variable = g_new(struct variable, 1);
    *variable = (struct variable){.id = ++*builder->ids,
                                  .name = name,
                                  .token = token,
                                  .unit = builder->unit,
                                  .type = type_from(builder->unit, clang_getCursorType(cursor)),
                                  .parameter = -1,
                                  .object = -1,
                                  .lookup = -1};
    g_hash_table_insert(builder->variables, (void *)key, variable);
    if (cursor.kind == CXCursor_ParmDecl) variable->type = type_decayed(variable->type);
    if (linkage == CXLinkage_NoLinkage) {
        variable->function = builder->function;
        g_ptr_array_add(builder->function->variables, variable);
        return variable;
    }
    g_ptr_array_add(builder->kernel->globals, variable);
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(cursor);
    if (!clang_Cursor_isNull(initialiser) && strchr(type_layout(builder->unit, variable->type), 'p')) {
        variable->initialiser = build_value(builder, initialiser);
        wrap(builder, NODE_OTHER, variable->type, variable->initialiser);
    }
    return variable;
}

static struct function *callee_for(struct builder *builder, CXCursor referenced) {
    CXCursor definition = clang_getCursorDefinition(referenced);
    bool is_here = !clang_Cursor_isNull(definition) && unit_holds(definition);
    const char *name = unit_string(clang_getCursorSpelling(referenced));
    EACH (struct unit, unit, builder->kernel->units) {
        for (unsigned i = 0; i < unit->functions->len && is_here == (unit == builder->unit); i++) {
            const struct declaration *each = &g_array_index(unit->functions, struct declaration, i);
            if (each->name != name || !each->is_definition) continue;
            if (is_here ? clang_equalCursors(each->cursor, definition)
                        : clang_getCursorLinkage(each->cursor) == CXLinkage_External)
                return function_for(builder, unit, each);
        }
    }
    return NULL;
}

static void build_call(struct builder *builder, struct node *node, CXCursor cursor) {
    CXCursor referenced = clang_getCursorReferenced(cursor);
    node->name = unit_string(clang_getCursorSpelling(cursor));
    node->callee = referenced.kind == CXCursor_FunctionDecl ? callee_for(builder, referenced) : NULL;
    node->kind = node->callee ? NODE_CALL : NODE_BUILTIN;
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
        adopt(builder, node, build_value(builder, clang_Cursor_getArgument(cursor, (unsigned)i)));
    if (node->callee && (int)node->callee->parameters->len != node->count)
        refuse("'%s' is called with other arguments than it takes", node->name);
}

/* The operand of `.` or `->`, or of a vector's subscript, as a struct or a vector. */
static void adopt_aggregate(struct builder *builder, struct node *node, struct node *base) {
    if (base->type->kind == TYPE_ARRAY) base = wrap(builder, NODE_ADDRESS, type_decayed(base->type), base);
    if (base->type->kind == TYPE_POINTER) {
        if (base->is_lvalue) base = wrap(builder, NODE_LOAD, base->type, base);
        base = wrap(builder, NODE_DEREFERENCE, base->type->element, base);
        base->is_lvalue = base->is_arrow = true;
    }
    node->is_lvalue = adopt(builder, node, base)->is_lvalue;
}

static void build_subscript(struct builder *builder, struct node *node, const CXCursor *kids) {
    node->kind = NODE_SUBSCRIPT;
    node->is_lvalue = true;
    bool in_vector = type_from(builder->unit, clang_getCursorType(kids[0]))->kind == TYPE_VECTOR;
    if (in_vector) adopt_aggregate(builder, node, build(builder, kids[0]));
    else adopt(builder, node, build_value(builder, kids[0]));
    struct node *index = adopt(builder, node, build_value(builder, kids[1]));
    if (!in_vector || !index->is_constant || index->value < 0 || index->value >= node->kids[0]->type->count) return;
    node->kind = NODE_SWIZZLE;
    node->name = g_strdup_printf("s%x", (unsigned)index->value);
}

static void build_unary(struct builder *builder, struct node *node, CXCursor cursor, CXCursor operand) {
    enum CXUnaryOperatorKind op = clang_getCursorUnaryOperatorKind(cursor);
    if (op == CXUnaryOperator_AddrOf || op <= CXUnaryOperator_PreDec) {
        node->kind = op == CXUnaryOperator_AddrOf ? NODE_ADDRESS : NODE_UPDATE;
        node->op =
            op == CXUnaryOperator_PostInc || op == CXUnaryOperator_PreInc ? CXBinaryOperator_Add : CXBinaryOperator_Sub;
        node->is_postfix = op <= CXUnaryOperator_PostDec;
        adopt(builder, node, build(builder, operand));
        return;
    }
    node->is_lvalue = op == CXUnaryOperator_Deref;
    node->kind = node->is_lvalue ? NODE_DEREFERENCE : NODE_UNARY;
    node->op = (int)op;
    adopt(builder, node, build_value(builder, operand));
}

static void build_binary(struct builder *builder, struct node *node, CXCursor cursor, const CXCursor *kids) {
    static const int compounds[] = {
        CXBinaryOperator_Mul, CXBinaryOperator_Div, CXBinaryOperator_Rem, CXBinaryOperator_Add, CXBinaryOperator_Sub,
        CXBinaryOperator_Shl, CXBinaryOperator_Shr, CXBinaryOperator_And, CXBinaryOperator_Xor, CXBinaryOperator_Or};
    node->op = (int)clang_getCursorBinaryOperatorKind(cursor);
    node->kind = node->op == CXBinaryOperator_Assign ? NODE_ASSIGN : NODE_BINARY;
    if (node->op >= CXBinaryOperator_MulAssign && node->op <= CXBinaryOperator_OrAssign) {
        node->kind = NODE_UPDATE;
        node->op = compounds[node->op - CXBinaryOperator_MulAssign];
    }
    adopt(builder, node, (node->kind == NODE_BINARY ? build_value : build)(builder, kids[0]));
    adopt(builder, node, build_value(builder, kids[1]));
}

/* libclang shows implicit casts, swizzles, designators and more as one kind. Their tokens tell them apart. */
static bool build_unexposed(struct builder *builder, struct node *node, CXCursor operand) {
    int first, last;
    unit_extent(builder->unit, operand, &first, &last);
    const struct token *name = unit_token(builder->unit, node->last);
    if (last < node->last && name->kind == TOKEN_WORD && (token_is(name - 1, ".") || token_is(name - 1, ">"))) {
        node->kind = NODE_SWIZZLE;
        node->name = token_text(name);
        adopt_aggregate(builder, node, build(builder, operand));
        return true;
    }
    if (first != node->first || last != node->last) return false;
    node->kind = NODE_CAST;
    adopt(builder, node, build_value(builder, operand));
    return true;
}

static void build_loop(struct builder *builder, struct node *node, CXCursor cursor, const CXCursor *kids,
                       unsigned count) {
    int semicolons[2] = {0, 0};
    for (int at = node->first + 2, seen = 0; cursor.kind == CXCursor_ForStmt && seen < 2;
         at = unit_closing(builder->unit, at) + 1)
        if (token_is(unit_token(builder->unit, at), ";")) semicolons[seen++] = at;
    node->kind = NODE_LOOP;
    node->tests_last = cursor.kind == CXCursor_DoStmt;
    for (unsigned i = 0; i < count; i++) {
        struct node *kid = adopt(builder, node, build_value(builder, kids[i]));
        if (i == (node->tests_last ? 0 : count - 1)) node->body = kid;
        else if (kid->first < semicolons[0]) node->init = kid;
        else if (!semicolons[1] || kid->first < semicolons[1]) node->test = kid;
        else node->step = kid;
    }
}

static void build_declaration(struct builder *builder, struct node *node, CXCursor cursor) {
    node->kind = NODE_DECLARATION;
    GArray *children = unit_children(cursor);
    for (unsigned i = 0; i < children->len; i++) {
        CXCursor child = g_array_index(children, CXCursor, i);
        if (child.kind != CXCursor_VarDecl || clang_getCursorLinkage(child) != CXLinkage_NoLinkage) continue;
        struct variable *variable = variable_for(builder, child);
        struct node *define = new_node(builder, NODE_DEFINE, variable->type, variable->token, variable->token);
        define->variable = variable;
        CXCursor initialiser = clang_Cursor_getVarDeclInitializer(child);
        if (!clang_Cursor_isNull(initialiser))
            variable->initialiser = adopt(builder, define, build_value(builder, initialiser));
        adopt(builder, node, define);
    }
}

static void build_asm(struct builder *builder, struct node *node, const CXCursor *kids, unsigned count) {
    node->kind = NODE_ASM;
    for (unsigned i = 0; i < count; i++) adopt(builder, node, build(builder, kids[i]));
}

static enum node_kind plain_kind(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_ConditionalOperator: return NODE_CONDITIONAL;
    case CXCursor_IfStmt: return NODE_IF;
    case CXCursor_SwitchStmt: return NODE_SWITCH;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: return NODE_CASE;
    case CXCursor_LabelStmt: return NODE_LABEL;
    case CXCursor_GotoStmt: return NODE_GOTO;
    case CXCursor_BreakStmt: return NODE_BREAK;
    case CXCursor_ContinueStmt: return NODE_CONTINUE;
    case CXCursor_ReturnStmt: return NODE_RETURN;
    case CXCursor_BlockExpr: refuse("the kernel uses blocks, which clsan does not follow");
    case CXCursor_GenericSelectionExpr: refuse("the kernel uses _Generic, which clsan does not follow");
    default: return clang_isStatement(cursor.kind) ? NODE_BLOCK : NODE_OTHER;
    }
}

static void build_plain(struct builder *builder, struct node *node, CXCursor cursor, const CXCursor *kids,
                        unsigned count) {
    node->kind = plain_kind(cursor);
    int taken = -1;
    for (unsigned i = 0; i < count; i++) {
        int first, last;
        unit_extent(builder->unit, kids[i], &first, &last);
        /* `a ?: b` shows its first operand three times. */
        if (first > taken) taken = adopt(builder, node, build_value(builder, kids[i]))->last;
        else node->name = "?:";
    }
}

static void build_kind(struct builder *builder, struct node *node, CXCursor cursor, const CXCursor *kids,
                       unsigned count) {
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr: {
        CXCursor referenced = clang_getCursorReferenced(cursor);
        if (referenced.kind != CXCursor_VarDecl && referenced.kind != CXCursor_ParmDecl) return;
        node->kind = NODE_VARIABLE;
        node->is_lvalue = true;
        node->variable = variable_for(builder, referenced);
        if (referenced.kind == CXCursor_ParmDecl) node->type = node->variable->type;
        return;
    }
    case CXCursor_MemberRefExpr:
        node->kind = NODE_MEMBER;
        adopt_aggregate(builder, node, build(builder, kids[0]));
        node->value =
            clang_Type_getOffsetOf(node->kids[0]->type->clang, unit_string(clang_getCursorSpelling(cursor))) / 8;
        return;
    case CXCursor_CStyleCastExpr:
        node->kind = NODE_CAST;
        node->is_explicit = true;
        adopt(builder, node, build_value(builder, kids[count - 1]));
        return;
    case CXCursor_UnaryExpr: return; /* sizeof and its like evaluate nothing */
    case CXCursor_ArraySubscriptExpr: build_subscript(builder, node, kids); return;
    case CXCursor_UnaryOperator: build_unary(builder, node, cursor, kids[0]); return;
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: build_binary(builder, node, cursor, kids); return;
    case CXCursor_CallExpr: build_call(builder, node, cursor); return;
    case CXCursor_DeclStmt: build_declaration(builder, node, cursor); return;
    case CXCursor_GCCAsmStmt: build_asm(builder, node, kids, count); return;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt: build_loop(builder, node, cursor, kids, count); return;
    default:
        if (cursor.kind != CXCursor_UnexposedExpr || count != 1 || !build_unexposed(builder, node, kids[0]))
            build_plain(builder, node, cursor, kids, count);
    }
}

/* The extent of `(uint4)((x))` ends before its last parenthesis, and that of `as_uint(x)` can. */
static void balance(const struct unit *unit, struct node *node) {
    int depth = 0, lowest = 0;
    for (int at = node->first, kid = 0; at <= node->last; at++) {
        while (kid < node->count && node->kids[kid]->first < at) kid++;
        if (kid < node->count && node->kids[kid]->first == at) at = node->kids[kid]->last;
        else depth += token_is(unit_token(unit, at), "(") - token_is(unit_token(unit, at), ")");
        lowest = MIN(lowest, depth);
    }
    for (; lowest < 0 && token_is(unit_token(unit, node->first - 1), "("); lowest++, depth++) node->first--;
    for (; depth > 0 && token_is(unit_token(unit, node->last + 1), ")"); depth--) node->last++;
}

static bool may_be_constant(const struct node *node) {
    for (int i = 0; i < node->count; i++)
        if (!node->kids[i]->is_constant) return false;
    return type_is_integer(node->type) && !node->is_lvalue && node->kind != NODE_CALL && node->kind != NODE_BUILTIN;
}

static struct node *build(struct builder *builder, CXCursor cursor) {
    if (++builder->depth > MOST_NESTING) refuse("the source nests more than the limit of %d levels", MOST_NESTING);
    GArray *children = unit_children(cursor);
    CXCursor *kids = (CXCursor *)(void *)children->data;
    unsigned count = 0;
    for (unsigned i = 0; i < children->len; i++)
        if (clang_isExpression(kids[i].kind) || clang_isStatement(kids[i].kind)) kids[count++] = kids[i];

    struct node *node;
    if (cursor.kind == CXCursor_ParenExpr) node = build(builder, kids[0]);
    else {
        node = new_node(builder, NODE_OTHER, type_from(builder->unit, clang_getCursorType(cursor)), 0, 0);
        unit_extent(builder->unit, cursor, &node->first, &node->last);
        build_kind(builder, node, cursor, kids, count);
        if (!node->is_lvalue && node->kind != NODE_OTHER && node->kind != NODE_MEMBER)
            node->type = type_decayed(node->type);
        if (may_be_constant(node)) evaluate(node, cursor);
        if (node->kind == NODE_CAST && node->type->kind == TYPE_SAMPLER) {
            node->is_constant = node->kids[0]->is_constant;
            node->value = node->kids[0]->value;
        }
        balance(builder->unit, node);
        /* A builtin that clang has redeclared for its arguments has lost the place of its name. */
        if (node->kind == NODE_BUILTIN && token_is(unit_token(builder->unit, node->first - 1), node->name))
            node->first--;
    }
    g_array_free(children, true);
    builder->depth--;
    return node;
}

static struct function *function_for(struct builder *caller, struct unit *unit, const struct declaration *declaration) {
    struct function *function = g_hash_table_lookup(caller->functions, declaration);
    if (function && !function->body) refuse("'%s' calls itself, which OpenCL does not allow", declaration->name);
    if (function) return function;
    function = g_new(struct function, 1);
    *function = (struct function){.id = ++*caller->ids,
                                  .declaration = declaration,
                                  .unit = unit,
                                  .result = type_from(unit, clang_getCursorResultType(declaration->cursor)),
                                  .parameters = g_ptr_array_new(),
                                  .variables = g_ptr_array_new(),
                                  .nodes = g_ptr_array_new()};
    g_hash_table_insert(caller->functions, (void *)declaration, function);
    struct builder builder = *caller;
    builder.unit = unit;
    builder.function = function;
    for (int i = 0; i < clang_Cursor_getNumArguments(declaration->cursor); i++) {
        struct variable *parameter = variable_for(&builder, clang_Cursor_getArgument(declaration->cursor, (unsigned)i));
        parameter->parameter = i;
        g_ptr_array_add(function->parameters, parameter);
    }
    GArray *children = unit_children(declaration->cursor);
    function->body = build(&builder, g_array_index(children, CXCursor, children->len - 1));
    g_ptr_array_add(function->nodes, function->body);
    g_ptr_array_add(builder.kernel->functions, function);
    return function;
}

struct kernel *tree_build(GPtrArray *units, struct unit *unit, const struct declaration *declaration) {
    static int ids;
    struct kernel *kernel = g_new(struct kernel, 1);
    *kernel = (struct kernel){.units = units,
                              .functions = g_ptr_array_new(),
                              .globals = g_ptr_array_new(),
                              .objects = g_ptr_array_new(),
                              .sites = g_ptr_array_new()};
    struct builder builder = {kernel, unit, NULL, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), &ids, 0};
    kernel->entry = function_for(&builder, unit, declaration);
    return kernel;
}
