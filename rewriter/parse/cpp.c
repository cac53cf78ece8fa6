/* What C++ for OpenCL adds, in the tree's terms. A reference is a pointer that each use follows, and a member function
 * takes `this` as its first argument. Constructors and operators are followed only where they copy bytes. */
#include "rewriter/parse/builder.h"

static struct node *implicit(struct builder *builder, enum node_kind kind, const struct type *type, struct node *kid) {
    struct node *node = wrap(builder, kind, type, kid);
    node->is_implicit = true;
    node->is_lvalue = kind == NODE_DEREFERENCE;
    return node;
}

struct node *follow_reference(struct builder *builder, struct node *node) {
    if (node->is_lvalue) node = implicit(builder, NODE_LOAD, node->type, node);
    return implicit(builder, NODE_DEREFERENCE, node->type->element, node);
}

static bool have_one_type(const struct type *a, const struct type *b) {
    return clang_equalTypes(clang_getUnqualifiedType(a->clang), clang_getUnqualifiedType(b->clang));
}

struct node *bind_reference(struct builder *builder, CXCursor cursor, const struct type *target) {
    CXCursor bare = without_wrappers(builder, cursor);
    bool converts = !have_one_type(type_from(builder->unit, clang_getCursorType(bare)), target);
    struct node *object = (converts ? build_value : build)(builder, converts ? cursor : bare);
    const struct node *root = object;
    while (!root->is_lvalue && (root->kind == NODE_MEMBER || root->kind == NODE_SWIZZLE)) root = root->kids[0];
    bool may_be_lvalue =
        root->kind == NODE_ASSIGN || root->kind == NODE_UPDATE || root->kind == NODE_CAST || is_sequenced(root);
    if (!root->is_lvalue && may_be_lvalue && !target->is_const)
        refuse_cursor(builder, cursor, "a reference to an expression");
    object = as_object(builder, object);
    return implicit(builder, NODE_ADDRESS, type_pointing_at(object->type), object);
}

/* It has no tokens where the source leaves it out. */
struct node *implicit_this(struct builder *builder, int before) {
    struct variable *self = builder->function->parameters->pdata[0];
    struct node *node = new_node(builder, NODE_VARIABLE, self->type, before, before - 1);
    node->variable = self;
    node->is_lvalue = true;
    return wrap(builder, NODE_LOAD, self->type, node);
}

struct node *build_this(struct builder *builder, struct node *node, struct syntax syntax) {
    (void)syntax;
    struct node *load = implicit_this(builder, node->first);
    load->last = load->kids[0]->last = node->last;
    return load;
}

struct node *object_of_call(struct builder *builder, CXCursor member, int first) {
    struct syntax syntax;
    GArray *children = syntax_of(member, &syntax);
    const struct type *type = syntax.count ? type_from(builder->unit, clang_getCursorType(syntax.kids[0])) : NULL;
    struct node *object = !type                        ? implicit_this(builder, first)
                          : type->kind == TYPE_POINTER ? build_value(builder, syntax.kids[0])
                                                       : bind_reference(builder, syntax.kids[0], type);
    g_array_free(children, true);
    return object;
}

static bool only_copies(CXCursor call, CXCursor referenced) {
    return clang_CXXMethod_isDefaulted(referenced) && clang_isPODType(clang_getCursorType(call));
}

bool constructs_nothing(CXCursor cursor) {
    return cursor.kind == CXCursor_CallExpr && clang_getCursorReferenced(cursor).kind == CXCursor_Constructor &&
           !clang_Cursor_getNumArguments(cursor) && clang_isPODType(clang_getCursorType(cursor));
}

struct node *build_special_call(struct builder *builder, struct node *node, CXCursor call) {
    CXCursor referenced = clang_getCursorReferenced(call);
    bool assigns =
        clang_CXXMethod_isCopyAssignmentOperator(referenced) || clang_CXXMethod_isMoveAssignmentOperator(referenced);
    if (referenced.kind != CXCursor_Constructor &&
        !g_str_has_prefix(unit_string(clang_getCursorSpelling(referenced)), "operator"))
        return NULL;
    if (constructs_nothing(call)) return node;
    if (!only_copies(call, referenced) || !(assigns || referenced.kind == CXCursor_Constructor))
        refuse_cursor(builder, call, "a constructor or an operator of its own");
    struct node *value = build_value(builder, without_wrappers(builder, clang_Cursor_getArgument(call, assigns)));
    if (!assigns) return value;
    node->kind = NODE_ASSIGN;
    adopt(node, build_target(builder, without_wrappers(builder, clang_Cursor_getArgument(call, 0))));
    adopt(node, value);
    return node;
}

/* Each instance of a template has its own tree, and the template's tokens. */
const struct declaration *declaration_of(struct unit *unit, CXCursor definition) {
    const struct declaration *known = g_hash_table_lookup(unit->instances, definition.data[0]);
    if (known) return known;
    GArray *children = unit_children(definition);
    int first = -1, last;
    if (children->len) unit_extent(unit, g_array_index(children, CXCursor, children->len - 1), &first, &last);
    for (unsigned i = 0; i < unit->functions->len; i++) {
        const struct declaration *each = &g_array_index(unit->functions, struct declaration, i);
        if (!each->is_definition || first < each->first || first > each->last) continue;
        struct declaration *instance = g_memdup2(each, sizeof *each);
        instance->cursor = definition;
        g_hash_table_insert(unit->instances, (void *)definition.data[0], instance);
        return instance;
    }
    return NULL;
}
