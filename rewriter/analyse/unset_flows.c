/* The rules by which an unset value moves. Whatever is not listed loses it, which a launch then says. */
#include "rewriter/analyse/builtins.h"
#include "rewriter/analyse/unset.h"

#include <string.h>

enum { LARGEST_MARKED_VALUE = 4096 };

static const char BRANCH[] = "decides a branch", ADDRESS[] = "decides an address";

bool type_has_marks(const struct type *type) {
    if (type->kind == TYPE_RECORD) return type->size > 0 && type->size <= LARGEST_MARKED_VALUE;
    if (type->kind == TYPE_POINTER) return !type->is_reference;
    return type->clang.kind == CXType_OCLEvent || type_is_integer(type) || type_is_wide_integer(type) ||
           type->kind == TYPE_FLOAT || (type->kind == TYPE_VECTOR && !type->is_gnu_vector);
}

bool is_pure_call_of(const struct node *node, const char *name) {
    return is_builtin(node, BUILTIN_PURE) && !strcmp(node->name, name);
}

bool is_absorbing(const struct node *node) {
    return (node->kind == NODE_BINARY || node->kind == NODE_UPDATE) && node->count == 2 &&
           (node->op == CXBinaryOperator_Mul || node->op == CXBinaryOperator_And) &&
           type_is_integer(component_type(node)) && type_is_integer(component_type(node->kids[1]));
}

const struct node *selector_of(const struct node *node) {
    if (node->kind == NODE_CONDITIONAL) return node->kids[0]->type->kind == TYPE_VECTOR ? node->kids[0] : NULL;
    bool picks =
        is_pure_call_of(node, "select") || is_pure_call_of(node, "shuffle") || is_pure_call_of(node, "shuffle2");
    return picks ? node->kids[node->count - 1] : NULL;
}

bool is_exchange(const struct node *node) {
    return is_builtin(node, BUILTIN_COLLECTIVE) &&
           (strstr(node->name, "broadcast") || strstr(node->name, "shuffle") || strstr(node->name, "rotate"));
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData fields) {
    g_array_append_val((GArray *)fields, field);
    return CXVisit_Continue;
}

static bool is_designated(const struct unit *unit, const struct node *kid) {
    int before = kid->first - 1;
    while (token_is(unit_token(unit, before), "(")) before--;
    return !token_is(unit_token(unit, before), "{") && !token_is(unit_token(unit, before), ",");
}

/* A designator, or braces that are left out, shift all that follows. */
int64_t offset_in_list(const struct unit *unit, const struct node *kid) {
    const struct node *list = kid->parent;
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(CXCursor));
    if (list->type->kind == TYPE_RECORD) clang_Type_visitFields(list->type->clang, add_field, fields);
    for (unsigned i = 0; list->type->kind == TYPE_ARRAY ? i < list->type->count : i < fields->len; i++) {
        CXType type =
            fields->len ? clang_getCursorType(g_array_index(fields, CXCursor, i)) : list->type->element->clang;
        enum CXTypeKind kind = clang_getCanonicalType(type).kind;
        bool fills_it = clang_Type_getSizeOf(type) == list->kids[i]->type->size;
        bool is_one_value = list->kids[i]->kind == NODE_LIST || kind <= CXType_LastBuiltin || kind == CXType_Enum;
        if (is_designated(unit, list->kids[i]) || !(fills_it || (is_one_value && list->kids[i] != kid))) return -1;
        if (list->kids[i] != kid) continue;
        return fields->len ? clang_Cursor_getOffsetOfField(g_array_index(fields, CXCursor, i)) / 8
                           : i * kid->type->size;
    }
    return -1;
}

/* Whether evaluating it shows only in its value, so that choosing it is no more than a select. */
static bool is_inert(const struct node *node) {
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE || node->kind == NODE_CALL ||
        node->kind == NODE_STATEMENTS || (node->site && !node->site->is_for_marks))
        return false;
    if (node->kind == NODE_BUILTIN && !is_builtin(node, BUILTIN_PURE) && !is_builtin(node, BUILTIN_QUERY)) return false;
    for (int i = 0; i < node->count; i++)
        if (!is_inert(node->kids[i])) return false;
    return true;
}

static enum flow used(const char **use, const char *how) {
    *use = how;
    return FLOW_USED;
}

/* A number that goes into a pointer is used at once, and a pointer once it is followed. */
static enum flow onwards(const struct node *value, const struct node *parent, const char **use) {
    if (parent->type->kind == TYPE_POINTER && (value->type->kind != TYPE_POINTER || parent->type->is_reference))
        return used(use, ADDRESS);
    return parent->type->kind == TYPE_VOID ? FLOW_DROPPED : type_has_marks(parent->type) ? FLOW_ON : FLOW_LOST;
}

static enum flow flow_in_choice(const struct node *value, const char **use) {
    const struct node *choice = value->parent;
    if (value != choice->kids[0] || !is_sequenced(choice)) return onwards(value, choice, use);
    bool only_selects = type_has_marks(choice->type) && choice->type->kind != TYPE_RECORD &&
                        choice->type->kind != TYPE_POINTER && choice->count == 2 + (choice->kind == NODE_CONDITIONAL);
    for (int i = 1; i < choice->count; i++) only_selects = only_selects && is_inert(choice->kids[i]);
    return only_selects ? FLOW_ON : used(use, BRANCH);
}

static enum flow flow_in_builtin(const struct node *value, const char **use) {
    const struct node *call = value->parent;
    /* Intel's shuffles of three arguments choose between two values. */
    bool has_two_values = call->count == 3 && g_str_has_prefix(call->name, "intel_");
    if (is_exchange(call) && (value == call->kids[0] || (has_two_values && value == call->kids[1])))
        return value->type->kind == TYPE_VECTOR || has_two_values ? FLOW_LOST : FLOW_ON;
    if (value->type->kind == TYPE_POINTER) return used(use, ADDRESS);
    switch (call->builtin->kind) {
    case BUILTIN_PURE:
    case BUILTIN_QUERY:
    case BUILTIN_SECOND_RESULT: return value->type->kind == TYPE_RECORD ? FLOW_LOST : onwards(value, call, use);
    case BUILTIN_VECTOR_STORE: return value == call->kids[0] ? FLOW_KEPT : used(use, ADDRESS);
    case BUILTIN_VECTOR_LOAD:
    case BUILTIN_SAME_POINTER: return used(use, ADDRESS);
    default: return used(use, g_strdup_printf("reaches %s", call->name));
    }
}

static enum flow flow_in_list(const struct node *value) {
    const struct node *list = value->parent;
    if (list->type->kind == TYPE_VECTOR) return type_has_marks(list->type) ? FLOW_ON : FLOW_LOST;
    return list->type->size <= LARGEST_MARKED_VALUE ? FLOW_ON : FLOW_LOST;
}

enum flow flow_of(const struct node *value, const char **use) {
    const struct node *parent = value->parent;
    *use = "goes where clsan does not follow it";
    switch (parent ? parent->kind : NODE_BREAK) {
    case NODE_IF:
    case NODE_SWITCH: return value == parent->kids[0] ? used(use, BRANCH) : FLOW_DROPPED;
    case NODE_LOOP: return value == parent->test ? used(use, BRANCH) : FLOW_DROPPED;
    case NODE_BLOCK:
        if (!parent->parent || parent->parent->kind != NODE_STATEMENTS) return FLOW_DROPPED;
        return value == parent->kids[parent->count - 1] ? onwards(value, parent->parent, use) : FLOW_DROPPED;
    case NODE_CASE:
    case NODE_LABEL:
    case NODE_BREAK: return FLOW_DROPPED;
    case NODE_RETURN:
    case NODE_CALL:
    case NODE_DEFINE: return FLOW_KEPT;
    case NODE_ASSIGN:
    case NODE_UPDATE: return onwards(value, parent, use) == FLOW_ON ? FLOW_KEPT : onwards(value, parent, use);
    case NODE_DEREFERENCE:
    case NODE_SUBSCRIPT: return used(use, ADDRESS);
    case NODE_MEMBER: return type_has_marks(parent->type) ? FLOW_ON : FLOW_DROPPED;
    case NODE_BINARY:
        if (parent->op == CXBinaryOperator_Comma && value == parent->kids[0]) return FLOW_DROPPED;
        if (parent->op != CXBinaryOperator_Comma && is_sequenced(parent)) return flow_in_choice(value, use);
        return onwards(value, parent, use);
    case NODE_CONDITIONAL: return flow_in_choice(value, use);
    case NODE_CAST:
    case NODE_OPAQUE:
        if (parent->count > 1 || (parent->type->kind != TYPE_VOID &&
                                  (parent->type->kind == TYPE_RECORD) != (value->type->kind == TYPE_RECORD)))
            return FLOW_LOST;
        return onwards(value, parent, use);
    case NODE_SWIZZLE:
    case NODE_UNARY: return onwards(value, parent, use);
    case NODE_COMPOUND: return FLOW_ON;
    case NODE_LIST: return flow_in_list(value);
    case NODE_BUILTIN: return flow_in_builtin(value, use);
    default: return FLOW_LOST;
    }
}

static struct node *expected_value(const struct node *node) {
    return is_builtin(node, BUILTIN_ATOMIC) && node->builtin->expects_by_pointer ? node->kids[1] : NULL;
}

struct node *place_read(const struct node *node) {
    if (node->kind == NODE_LOAD || node->kind == NODE_UPDATE) return node->kids[0]->is_lvalue ? node->kids[0] : NULL;
    return is_builtin(node, BUILTIN_VECTOR_LOAD) ? node->kids[node->builtin->pointer] : expected_value(node);
}

struct node *place_written(const struct node *node) {
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE) return node->kids[0];
    bool stores = is_builtin(node, BUILTIN_VECTOR_STORE) || is_builtin(node, BUILTIN_SECOND_RESULT);
    return stores ? node->kids[node->builtin->pointer] : expected_value(node);
}

const GPtrArray *objects_at(const struct kernel *kernel, struct node *place) {
    if (place->unset.objects) return place->unset.objects;
    struct points_to points_to = points_to_of(place);
    GPtrArray *objects = points_to.objects ? points_to.objects : g_ptr_array_new();
    word space = place->site ? place->site->facts.space : AS_GENERIC;
    for (unsigned i = 0; points_to.unknown && i < kernel->objects->len; i++) {
        struct variable *object = kernel->objects->pdata[i];
        if ((object->address_taken || variable_is_shared(kernel, object)) && object->facts.kind == OBJECT_MEMORY &&
            (space == AS_GENERIC || space == object->facts.space))
            g_ptr_array_add(objects, object);
    }
    return place->unset.objects = objects;
}
