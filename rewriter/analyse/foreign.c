/* Whether a pointer of unknown provenance may lead to memory that is none of the kernel's objects. It may, unless every
 * address that the kernel makes a pointer of is seen to come from a pointer of its own. */
#include "rewriter/analyse/analyse.h"

struct search {
    const struct kernel *kernel;
    GHashTable *seen; /* variables and functions */
};

static bool is_own_address(struct search *search, const struct node *node);

static bool holds_own_addresses(struct search *search, struct variable *variable) {
    if (!variable->function || variable->address_taken || variable->target) return false;
    if (!g_hash_table_add(search->seen, variable)) return true;
    EACH (struct node, node, variable->function->nodes) {
        bool sets = (node->kind == NODE_DEFINE && node->variable == variable && node->count) ||
                    (node->kind == NODE_ASSIGN && node->kids[0]->variable == variable);
        if (sets && !is_own_address(search, node->kids[node->count - 1])) return false;
    }
    if (variable->parameter < 0) return true;
    EACH_NODE (call, search->kernel)
        if (call->kind == NODE_CALL && call->callee == variable->function &&
            !is_own_address(search, call->kids[variable->parameter]))
            return false;
    return true;
}

static bool returns_own_addresses(struct search *search, struct function *callee) {
    if (!g_hash_table_add(search->seen, callee)) return true;
    EACH (struct node, node, callee->nodes)
        if (node->kind == NODE_RETURN && !(node->count && is_own_address(search, node->kids[0]))) return false;
    return true;
}

/* An address that was moved or rounded down. Its low bits alone are no address. */
static bool is_moved_address(struct search *search, const struct node *node) {
    const struct node *right = node->kids[1];
    bool keeps_high_bits =
        node->op == CXBinaryOperator_Add ||
        (node->op == CXBinaryOperator_Sub && without_casts(node->kids[1])->type->kind != TYPE_POINTER) ||
        (node->op == CXBinaryOperator_And && right->is_constant && right->value < 0);
    return keeps_high_bits && is_own_address(search, node->kids[0]);
}

static bool is_own_address(struct search *search, const struct node *node) {
    if (node->is_constant) return !node->value;
    switch (node->kind) {
    case NODE_CAST: return node->kids[0]->type->kind == TYPE_POINTER || is_own_address(search, node->kids[0]);
    case NODE_BINARY: return is_moved_address(search, node);
    case NODE_LOAD: return node->kids[0]->kind == NODE_VARIABLE && holds_own_addresses(search, node->kids[0]->variable);
    case NODE_CONDITIONAL:
        return is_own_address(search, node->kids[node->count - 2]) &&
               is_own_address(search, node->kids[node->count - 1]);
    case NODE_CALL: return returns_own_addresses(search, node->callee);
    default: return false;
    }
}

/* Whether the host, or an earlier launch, may have filled the lvalue. */
static bool may_be_the_hosts(const struct node *lvalue) {
    enum address_space space = lvalue->type->space;
    if (space == AS_PRIVATE || space == AS_LOCAL || space == AS_NONE) return false;
    struct points_to points_to = points_to_of(lvalue);
    EACH_POINTEE (object, points_to)
        if (object->parameter >= 0 ? object->facts.space != AS_PRIVATE && object->facts.space != AS_LOCAL
                                   : object->facts.space == AS_GLOBAL)
            return true;
    return points_to.unknown || points_to.nameless;
}

static bool makes_foreign_pointer(struct search *search, const struct function *function, const struct node *node) {
    if (node->kind == NODE_MEMBER && node->is_in_union && type_holds_pointer(function->unit, node->type)) return true;
    if (node->kind == NODE_LOAD)
        return type_holds_pointer(function->unit, node->type) && may_be_the_hosts(node->kids[0]);
    if (node->type->kind != TYPE_POINTER || is_null_pointer(node)) return false;
    if (node->kind == NODE_OPAQUE) return node->count > 0;
    if (node->kind != NODE_CAST) return false;
    const struct node *operand = node->kids[0];
    if (operand->type->kind != TYPE_POINTER) return !is_own_address(search, operand);
    /* Bytes that were not pointers may be read as some, or the other way round. */
    return !clang_equalTypes(clang_getUnqualifiedType(node->type->element->clang),
                             clang_getUnqualifiedType(operand->type->element->clang)) &&
           (type_holds_pointer(function->unit, node->type->element) ||
            type_holds_pointer(function->unit, operand->type->element));
}

bool takes_foreign_addresses(const struct kernel *kernel) {
    struct search search = {kernel, g_hash_table_new(NULL, NULL)};
    EACH_NODE (node, kernel)
        if (makes_foreign_pointer(&search, function, node)) return true;
    EACH (struct variable, parameter, kernel->entry->parameters)
        if (parameter->type->kind == TYPE_RECORD && type_holds_pointer(kernel->entry->unit, parameter->type))
            return true;
    EACH (struct variable, global, kernel->globals)
        if (global->lookup >= 0 && !is_visible_to_entry(kernel, global)) return true;
    return kernel->has_static_literals || kernel->unseen;
}
