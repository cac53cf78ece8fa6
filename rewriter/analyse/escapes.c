/* The places where a pointer loses its provenance, by going into memory or an integer. They say which objects a look-up
 * can rightly find. A pointer that has left its object may lie in another, so there the twin notes such a stray. */
#include "rewriter/analyse/analyse.h"

enum escape {
    ESCAPE_NONE,
    ESCAPE_DISTANCE, /* it is subtracted, which tells where its object is */
    ESCAPE_INTEGER,
    ESCAPE_MEMORY /* or any other way */
};

static bool is_memory(const struct node *lvalue) {
    return lvalue->kind != NODE_VARIABLE || !variable_is_tracked(lvalue->variable);
}

bool is_moved_in_memory(const struct node *node) {
    return node->kind == NODE_UPDATE && node->type->kind == TYPE_POINTER && is_memory(node->kids[0]);
}

static enum escape unless(bool is_followed) { return is_followed ? ESCAPE_NONE : ESCAPE_MEMORY; }

static enum escape escape_of(const struct node *pointer) {
    const struct node *user = pointer->parent;
    if (pointer->type->kind != TYPE_POINTER || pointer->is_lvalue || !user) return ESCAPE_NONE;
    if (is_moved_in_memory(pointer)) return ESCAPE_MEMORY;
    switch (user->kind) {
    case NODE_DEREFERENCE:
    case NODE_SUBSCRIPT:
    case NODE_UNARY:
    case NODE_BUILTIN:
    case NODE_DECLARATION:
    case NODE_IF:
    case NODE_LOOP:
    case NODE_CASE:
    case NODE_LABEL:
    case NODE_RETURN: return ESCAPE_NONE;
    case NODE_CAST: return user->type->kind == TYPE_INTEGER ? ESCAPE_INTEGER : unless(user->type->kind != TYPE_OTHER);
    case NODE_BINARY:
        return user->op == CXBinaryOperator_Sub && user->type->kind != TYPE_POINTER ? ESCAPE_DISTANCE : ESCAPE_NONE;
    case NODE_CONDITIONAL: return unless(user->count == 3);
    case NODE_BLOCK: return unless(!user->parent || user->parent->kind != NODE_STATEMENTS);
    case NODE_DEFINE: return unless(variable_is_tracked(user->variable));
    case NODE_ASSIGN: return unless(!is_memory(user->kids[0]));
    case NODE_CALL: return unless(variable_is_tracked(parameter_for(pointer)));
    default: return ESCAPE_MEMORY;
    }
}

/* A variable's initialiser has to stay constant unless the variable is private. */
static bool can_be_noted(const struct node *pointer) {
    return !pointer->type->is_reference && pointer->kind != NODE_LIST && !is_static_initialiser(pointer);
}

static void follow_escape(struct kernel *kernel, struct node *pointer) {
    enum escape escape = escape_of(pointer);
    if (escape == ESCAPE_NONE) return;
    struct points_to points_to = points_to_of(pointer);
    EACH_POINTEE (object, points_to) object->is_exposed = true;
    if (escape == ESCAPE_DISTANCE || (!points_to.objects && !points_to.unknown)) return;
    pointer->is_noted = can_be_noted(pointer) && kernel->traits.lookup_count > 1;
    kernel->knows_strays &= pointer->is_noted && escape != ESCAPE_INTEGER;
    if (pointer->is_noted && is_moved_in_memory(pointer) && pointer->count > 1) pointer->kids[1]->is_kept = true;
}

static bool shares_pointer(const struct function *function, const struct node *node) {
    const struct site *site = node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE ? node->kids[0]->site : NULL;
    return site && site->reaches_shared && type_holds_pointer(function->unit, node->kids[0]->type);
}

void find_escapes(struct kernel *kernel) {
    if (!kernel->traits.looks_up) return;
    EACH_NODE (node, kernel) kernel->shares_pointers |= shares_pointer(function, node);
    kernel->knows_strays = !kernel->traits.hides_objects && !kernel->shares_pointers;
    EACH (struct variable, global, kernel->globals)
        kernel->knows_strays &= !type_holds_pointer(global->unit, global->type);
    EACH (struct variable, object, kernel->objects)
        object->is_exposed = kernel->traits.hides_objects || !object->function;
    EACH (struct variable, parameter, kernel->entry->parameters)
        parameter->target->is_exposed |= !variable_is_tracked(parameter);
    EACH_NODE (node, kernel) follow_escape(kernel, node);
}
