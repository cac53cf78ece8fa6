/* Which objects a pointer of unknown provenance can rightly lead to: those whose own address the kernel lets go into
 * memory or an integer, unless it also takes addresses from outside. And whether such a pointer is sure to have stayed
 * in its object. */
#include "rewriter/analyse/analyse.h"

static bool is_passed_to_tracked(const struct node *pointer) {
    const struct node *call = pointer->parent;
    for (int i = 0; i < call->count; i++)
        if (call->kids[i] == pointer) return variable_is_tracked(call->callee->parameters->pdata[i]);
    return false;
}

/* Whether what takes the pointer keeps its provenance, or makes nothing of it that an address could be made from. */
static bool stays_followed(const struct node *pointer) {
    const struct node *user = pointer->parent;
    switch (user->kind) {
    case NODE_DEREFERENCE:
    case NODE_SUBSCRIPT:
    case NODE_UNARY:
    case NODE_BUILTIN:
    case NODE_DECLARATION:
    case NODE_IF:
    case NODE_LOOP:
    case NODE_RETURN: return true;
    case NODE_CAST: return user->type->kind == TYPE_POINTER || user->type->kind == TYPE_BOOL;
    case NODE_BINARY: return user->type->kind == TYPE_POINTER || user->op != CXBinaryOperator_Sub;
    case NODE_CONDITIONAL: return user->count == 3;
    case NODE_BLOCK: return !user->parent || user->parent->kind != NODE_STATEMENTS;
    case NODE_DEFINE: return variable_is_tracked(user->variable);
    case NODE_ASSIGN: return user->kids[0]->kind == NODE_VARIABLE && variable_is_tracked(user->kids[0]->variable);
    case NODE_CALL: return is_passed_to_tracked(pointer);
    default: return false;
    }
}

/* Whether the work-item notes the pointer if that has left its object, and no other can come by it or move it unseen.
 */
static bool is_watched(const struct kernel *kernel, const struct node *pointer) {
    return is_put_in_memory(kernel, pointer) && !is_put_in_shared_memory(pointer) &&
           (is_moved_in_memory(pointer) || pointer->parent->kind != NODE_CAST);
}

void find_exposed_objects(struct kernel *kernel) {
    if (!kernel->traits.looks_up) return;
    kernel->knows_strays = !kernel->traits.hides_objects;
    EACH (struct variable, global, kernel->globals)
        kernel->knows_strays &= !type_holds_pointer(global->unit, global->type);
    EACH (struct variable, object, kernel->objects)
        object->is_exposed = kernel->traits.hides_objects || !object->function;
    EACH (struct variable, parameter, kernel->entry->parameters)
        parameter->target->is_exposed |= !variable_is_tracked(parameter);
    EACH_NODE (node, kernel) {
        if (node->type->kind != TYPE_POINTER || node->is_lvalue || !node->parent) continue;
        if (stays_followed(node) && !is_moved_in_memory(node)) continue;
        struct points_to points_to = points_to_of(node);
        EACH_POINTEE (object, points_to) object->is_exposed = true;
        if (points_to.objects || points_to.unknown) kernel->knows_strays &= is_watched(kernel, node);
    }
}
