/* Pointer provenance. A pointer is followed through variables, calls and arithmetic; one that goes through memory or an
 * integer is unknown, and the twin looks it up by its address. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"

bool type_has_provenance(const struct type *type) {
    return type->kind == TYPE_POINTER || type->kind == TYPE_IMAGE || type->kind == TYPE_SAMPLER;
}

static bool is_private(const struct variable *variable) {
    return variable->function &&
           (variable->type->space == AS_PRIVATE || variable->type->space == AS_NONE || variable->parameter >= 0);
}

bool variable_is_tracked(const struct variable *variable) {
    if (variable->type->kind == TYPE_SAMPLER) return variable->parameter >= 0;
    if (variable->type->kind == TYPE_IMAGE) return true;
    return variable->type->kind == TYPE_POINTER && is_private(variable) && !variable->address_taken &&
           variable->spelling;
}

struct variable *lvalue_variable(const struct node *lvalue) {
    for (;;) {
        if (lvalue->kind == NODE_VARIABLE || lvalue->kind == NODE_TEMPORARY) return lvalue->variable;
        if (lvalue->kind == NODE_SUBSCRIPT && !is_in_vector(lvalue)) {
            lvalue = without_casts(base_operand(lvalue));
            if (lvalue->kind != NODE_ADDRESS) return NULL;
        } else if (lvalue->kind != NODE_SUBSCRIPT && lvalue->kind != NODE_MEMBER && lvalue->kind != NODE_SWIZZLE) {
            return NULL;
        }
        lvalue = lvalue->kids[0];
    }
}

static enum provenance_step variable_step(const struct node *lvalue, const struct node **inner) {
    *inner = lvalue;
    if (lvalue->kind != NODE_VARIABLE) return PROVENANCE_UNKNOWN;
    if (variable_is_tracked(lvalue->variable)) return PROVENANCE_VARIABLE;
    if (lvalue->type->kind != TYPE_SAMPLER) return PROVENANCE_UNKNOWN;
    if (!lvalue->variable->initialiser) return PROVENANCE_NAMELESS;
    *inner = lvalue->variable->initialiser;
    return PROVENANCE_INNER;
}

enum provenance_step provenance_step(const struct node *node, const struct node **inner) {
    *inner = node->count ? node->kids[0] : node;
    if (node->is_null) return PROVENANCE_NULL;
    switch (node->kind) {
    case NODE_VARIABLE:
    case NODE_TEMPORARY: return PROVENANCE_OBJECT;
    case NODE_DEREFERENCE: return PROVENANCE_INNER;
    case NODE_MEMBER:
    case NODE_SWIZZLE:
        return node->is_lvalue                    ? PROVENANCE_INNER
               : node->type->kind == TYPE_POINTER ? PROVENANCE_UNKNOWN
                                                  : PROVENANCE_NAMELESS;
    case NODE_ADDRESS: return node->kids[0]->is_lvalue ? PROVENANCE_INNER : PROVENANCE_NAMELESS;
    case NODE_SUBSCRIPT: *inner = base_operand(node); return node->is_lvalue ? PROVENANCE_INNER : PROVENANCE_NAMELESS;
    case NODE_LOAD:
    case NODE_ASSIGN:
    case NODE_UPDATE: return variable_step(node->kids[0], inner);
    case NODE_BINARY:
        *inner = node->op == CXBinaryOperator_Comma ? node->kids[1] : base_operand(node);
        return PROVENANCE_INNER;
    case NODE_CAST:
        if (type_has_provenance(node->kids[0]->type)) return PROVENANCE_INNER;
        if (node->type->kind != TYPE_POINTER) return PROVENANCE_NAMELESS;
        return is_null_pointer(node) ? PROVENANCE_NULL : PROVENANCE_UNKNOWN;
    case NODE_CONDITIONAL:
        return node->type->kind != TYPE_POINTER ? PROVENANCE_NAMELESS
               : node->count == 3               ? PROVENANCE_EITHER
                                                : PROVENANCE_UNKNOWN;
    case NODE_CALL: return PROVENANCE_RESULT;
    case NODE_BUILTIN:
        return node->builtin->kind == BUILTIN_SAME_POINTER ? PROVENANCE_INNER
               : node->builtin->kind == BUILTIN_UNSEEN     ? PROVENANCE_NAMELESS
                                                           : PROVENANCE_UNKNOWN;
    default: return node->type->kind == TYPE_POINTER ? PROVENANCE_UNKNOWN : PROVENANCE_NAMELESS;
    }
}

/* Returns whether `to` grew. */
static bool add_object(struct points_to *to, struct variable *object) {
    if (!to->objects) to->objects = g_ptr_array_new();
    if (g_ptr_array_find(to->objects, object, NULL)) return false;
    g_ptr_array_add(to->objects, object);
    return true;
}

static bool merge(struct points_to *to, struct points_to from) {
    bool grew = from.unknown > to->unknown || from.nameless > to->nameless || from.misaligned > to->misaligned ||
                from.null > to->null;
    to->unknown |= from.unknown;
    to->nameless |= from.nameless;
    to->misaligned |= from.misaligned;
    to->null |= from.null;
    EACH_POINTEE (object, from) grew |= add_object(to, object);
    return grew;
}

static bool gather(struct points_to *to, const struct node *node) {
    const struct node *inner;
    switch (provenance_step(node, &inner)) {
    case PROVENANCE_INNER: {
        bool tightens = node->kind == NODE_CAST && node->type->kind == TYPE_POINTER &&
                        inner->type->kind == TYPE_POINTER &&
                        node->type->element->named_alignment > inner->type->element->alignment;
        bool is_packed = node->kind == NODE_MEMBER && (node->value | inner->type->alignment) % node->type->alignment;
        bool grew = merge(to, (struct points_to){.misaligned = tightens || is_packed});
        return gather(to, inner) || grew;
    }
    case PROVENANCE_OBJECT: return add_object(to, node->variable);
    case PROVENANCE_VARIABLE: return merge(to, inner->variable->points_to);
    case PROVENANCE_EITHER: return gather(to, node->kids[1]) + gather(to, node->kids[2]) > 0;
    case PROVENANCE_RESULT: return merge(to, node->callee->returns);
    case PROVENANCE_NULL: return merge(to, (struct points_to){.null = true});
    case PROVENANCE_NAMELESS: return merge(to, (struct points_to){.nameless = true});
    default: return merge(to, (struct points_to){.unknown = true, .misaligned = true});
    }
}

struct points_to points_to_of(const struct node *node) {
    struct points_to points_to = {0};
    gather(&points_to, node);
    return points_to;
}

static bool flow(struct variable *variable, const struct node *value) {
    return variable_is_tracked(variable) && gather(&variable->points_to, value);
}

static bool flow_through(struct function *function, const struct node *node) {
    bool grew = false;
    if (node->kind == NODE_DEFINE && node->count) grew = flow(node->variable, node->kids[0]);
    if (node->kind == NODE_ASSIGN && node->kids[0]->kind == NODE_VARIABLE)
        grew = flow(node->kids[0]->variable, node->kids[1]);
    if (node->kind == NODE_RETURN && node->count && type_has_provenance(function->result))
        grew = gather(&function->returns, node->kids[0]);
    for (int i = 0; node->kind == NODE_CALL && i < node->count; i++)
        grew |= flow(node->callee->parameters->pdata[i], node->kids[i]);
    return grew;
}

static void note_use(const struct node *node) {
    for (int i = 0; node->kind == NODE_ASM && i < node->count; i++) {
        struct variable *operand = lvalue_variable(node->kids[i]);
        if (operand) operand->assigned = operand->address_taken = true;
    }
    if (node->kind != NODE_ADDRESS && node->kind != NODE_ASSIGN && node->kind != NODE_UPDATE) return;
    struct variable *variable = lvalue_variable(node->kids[0]);
    if (!variable) return;
    if (node->kind != NODE_ADDRESS) variable->assigned = true;
    else variable->address_taken = true;
}

static void list_object(struct kernel *kernel, struct variable *variable, enum object_kind kind,
                        enum address_space space) {
    variable->object = (int)kernel->objects->len;
    variable->facts = (struct object_facts){.kind = kind,
                                            .space = space,
                                            .size = variable->type->size,
                                            .alignment = variable->type->alignment,
                                            .layout = -1};
    g_ptr_array_add(kernel->objects, variable);
}

static void list_parameter(struct kernel *kernel, struct variable *parameter) {
    const struct type *type = parameter->type;
    struct variable *target = g_memdup2(parameter, sizeof *parameter);
    parameter->target = target;
    if (type->kind == TYPE_POINTER) list_object(kernel, target, OBJECT_MEMORY, type->element->space);
    else
        list_object(kernel, target,
                    type->kind == TYPE_IMAGE     ? OBJECT_IMAGE
                    : type->kind == TYPE_SAMPLER ? OBJECT_SAMPLER
                                                 : OBJECT_VALUE,
                    AS_NONE);
    if (type->kind == TYPE_POINTER) target->facts.alignment = type->element->alignment;
    if (variable_is_tracked(parameter)) add_object(&parameter->points_to, target);
}

static void list_variables(struct kernel *kernel, GPtrArray *variables, bool shared) {
    EACH (struct variable, variable, variables) {
        enum address_space space = is_private(variable) ? AS_PRIVATE : variable->type->space;
        if ((space == AS_GLOBAL || space == AS_LOCAL) != shared || variable->type->kind == TYPE_SAMPLER) continue;
        if (space == AS_LOCAL && variable->function != kernel->entry)
            variable->borrowed = (int)kernel->traits.borrowed_count++;
        if (shared || variable->address_taken || variable->type->kind == TYPE_VECTOR ||
            variable->type->kind == TYPE_RECORD)
            list_object(kernel, variable, OBJECT_MEMORY, space);
    }
}

void trace_provenance(struct kernel *kernel) {
    EACH_NODE (node, kernel) note_use(node);
    EACH (struct variable, parameter, kernel->entry->parameters) list_parameter(kernel, parameter);
    kernel->traits.parameter_count = kernel->objects->len;
    for (int shared = 1; shared >= 0; shared--) {
        list_variables(kernel, kernel->globals, shared);
        EACH (struct function, function, kernel->functions) list_variables(kernel, function->variables, shared);
        if (shared) kernel->traits.shared_count = kernel->objects->len - kernel->traits.parameter_count;
    }
    for (bool grew = true; grew;) {
        grew = false;
        EACH_NODE (node, kernel) grew |= flow_through(function, node);
    }
}
