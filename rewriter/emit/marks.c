/* The marks of a value, as an expression that changes nothing and is right once the value has been evaluated. An
 * integer has one for each byte, in an unsigned integer of its size; a vector has one for each component, and any other
 * scalar one, in uchars; a struct or an array has a pointer to one for each byte, or 0. following.c prints what keeps
 * the variables in such an expression up to date. */
#include "rewriter/emit/marks.h"

#include "rewriter/analyse/preconditions.h"

#include <string.h>

#define JOINED(...) g_strconcat(__VA_ARGS__, NULL)

const char *marks_type(const struct type *type) {
    if (is_bytewise(type))
        return type->size == 8 ? "ulong" : type->size == 4 ? "uint" : type->size == 2 ? "ushort" : "uchar";
    return type->kind == TYPE_VECTOR ? g_strdup_printf("uchar%d", (int)type->count) : "uchar";
}

static const char *as_type(const struct type *type, const char *marks) {
    return JOINED("((", marks_type(type), ")(", marks, "))");
}

const char *filled(const struct type *type, const char *mark) {
    return as_type(type, is_bytewise(type) && type->size > 1 ? JOINED("clsan_in_each_byte(", mark, ")") : mark);
}

static const char *any_of(const struct type *type, const char *marks) {
    if (is_aggregate(type)) return g_strdup_printf("clsan_all_marks(%s, %d)", marks, (int)type->size);
    if (type->kind != TYPE_VECTOR)
        return is_bytewise(type) && type->size > 1 ? JOINED("clsan_in_any_byte(", marks, ")") : marks;
    return g_strdup_printf("({ %s clsan_all = %s; clsan_all_marks((clsan_marks)&clsan_all, %d); })", marks_type(type),
                           marks, (int)type->count);
}

static const char *named(const char *prefix, int id) { return g_strdup_printf("clsan_%s%d", prefix, id); }

bool flows_on(const struct node *value) {
    const char *use;
    return value->unset.origins && !value->unset.use && flow_of(value, &use) == FLOW_ON;
}

bool has_own_marks(const struct node *node) {
    if (!node->unset.origins) return false;
    if (node->kind == NODE_LIST) return is_aggregate(node->type) && node->parent->kind != NODE_LIST;
    if (node->kind == NODE_ASSIGN) return !is_aggregate(node->type);
    if (node->kind == NODE_BINARY)
        return is_sequenced(node) && node->op != CXBinaryOperator_Comma && flows_on(node->kids[1]);
    return node->unset.reads_marks || node->kind == NODE_UPDATE || node->kind == NODE_CALL || is_exchange(node) ||
           (node->kind == NODE_CONDITIONAL && is_sequenced(node));
}

bool is_regrouped(const struct node *value) {
    const struct node *parent = value->parent;
    bool reinterprets = parent->kind == NODE_OPAQUE ? parent->type->size == value->type->size
                                                    : parent->kind == NODE_CAST && value->type->kind == TYPE_VECTOR;
    return reinterprets && lane_count(parent->type) != lane_count(value->type) && flows_on(value);
}

const char *all_marks(const struct node *value) { return any_of(value->type, marks_of(value)); }

static const char *selected_marks(const struct node *lvalue) {
    if (lvalue->kind == NODE_SWIZZLE) return JOINED(selected_marks(lvalue->kids[0]), ".", lvalue->name);
    return named("vm", lvalue->variable->id);
}

static bool is_one_lane(const struct node *node) {
    return node->kind == NODE_SWIZZLE && node->type->kind != TYPE_VECTOR;
}

const char *marks_in(const struct node *lvalue) {
    return is_one_lane(lvalue) ? filled(lvalue->type, selected_marks(lvalue)) : selected_marks(lvalue);
}

const char *marks_assignment(const struct node *lvalue, const char *marks) {
    return JOINED(selected_marks(lvalue), " = ", is_one_lane(lvalue) ? any_of(lvalue->type, marks) : marks, ";");
}

static bool keeps_bytes_apart(const struct node *node) {
    if (node->kind == NODE_UNARY) return node->op == CXUnaryOperator_Not || node->op == CXUnaryOperator_Plus;
    if (node->kind != NODE_BINARY && node->kind != NODE_UPDATE) return node->kind != NODE_BUILTIN;
    return node->op == CXBinaryOperator_And || node->op == CXBinaryOperator_Or || node->op == CXBinaryOperator_Xor ||
           node->op == CXBinaryOperator_Comma;
}

/* What an operand of the type `from` gives to the node's marks. */
static const char *share(const struct node *node, const struct type *from, const char *marks) {
    const struct type *to = node->type;
    if (to->kind == TYPE_VECTOR && lane_count(from) == lane_count(to)) return marks;
    if (!is_bytewise(from) || !is_bytewise(to) || !keeps_bytes_apart(node)) return filled(to, any_of(from, marks));
    return as_type(to, from->is_signed && from->size < to->size
                           ? g_strdup_printf("clsan_sign_extended(%s, %d)", marks, (int)from->size)
                           : marks);
}

static const char *share_of(const struct node *operand) {
    return flows_on(operand) ? share(operand->parent, operand->type, marks_of(operand))
                             : as_type(operand->parent->type, "0");
}

static const char *marks_or_none(const struct node *operand) {
    return flows_on(operand) ? marks_of(operand) : as_type(operand->type, "0");
}

static const char *unless_absorbed(const struct node *node, const char *marks) {
    for (int i = 0; is_absorbing(node) && i < node->count; i++) {
        const struct node *operand = without_splat(node->kids[i]);
        const char *lets_through = NULL;
        if (absorbs(operand)) lets_through = named("sm", operand->id);
        else if (operand->is_constant && !operand->is_drivers_own && node->op == CXBinaryOperator_And &&
                 is_bytewise(node->type))
            lets_through = g_strdup_printf("clsan_bytes_not_zero(%" G_GUINT64_FORMAT "UL)", (guint64)operand->value);
        if (!lets_through) continue;
        if (node->type->kind == TYPE_VECTOR && operand->type->kind != TYPE_VECTOR)
            lets_through = any_of(operand->type, lets_through);
        marks = JOINED("(", marks, " & ", as_type(node->type, lets_through), ")");
    }
    return as_type(node->type, marks);
}

bool is_shift_count(const struct node *value) {
    const struct node *shift = value->parent;
    return (applies_operator(shift, CXBinaryOperator_Shl) || applies_operator(shift, CXBinaryOperator_Shr)) &&
           value == shift->kids[1] && is_bytewise(shift->type) && shift->unset.origins &&
           (shift->kind == NODE_UPDATE || flows_on(shift->kids[0]));
}

static const char *shifted(const struct node *node, const char *left) {
    const struct node *count = node->kids[1];
    return as_type(node->type, g_strdup_printf("clsan_shifted_marks(%s, clsan_sm%d, %d, %d, %d) | %s", left, count->id,
                                               (int)node->type->size, node->op == CXBinaryOperator_Shl,
                                               node->type->is_signed, filled(node->type, all_marks(count))));
}

const char *changed_marks(const struct node *node, const char *old) {
    const struct node *right = node->count > 1 ? node->kids[1] : NULL;
    if (right && is_shift_count(right)) return shifted(node, old);
    const char *marks = right ? share(node, right->type, marks_of(right)) : as_type(node->type, "0");
    return node->kind == NODE_ASSIGN
               ? marks
               : unless_absorbed(node, JOINED("(", share(node, node->type, old), " | ", marks, ")"));
}

bool absorbs(const struct node *value) {
    const struct node *operand = value->parent->parent && without_splat(value->parent) == value ? value->parent : value;
    const struct node *node = operand->parent;
    if (!is_absorbing(node) || !node->unset.origins || value->is_lvalue || value->is_constant ||
        without_splat((struct node *)value) != value)
        return false;
    return node->kind == NODE_UPDATE || node->kids[node->kids[0] == operand]->unset.origins;
}

/* Each component of a cross product comes from the other two. */
static const char *crossed(const struct node *operand) {
    const char *marks = marks_of(operand);
    if (lane_count(operand->type) == 3) return JOINED(marks, ".yzx | ", marks, ".zxy");
    return JOINED("(uchar4)(", marks, ".yzx | ", marks, ".zxy, (uchar)0)");
}

static const char *merged(const struct node *node) {
    if (is_shift_count(node->kids[node->count - 1])) return shifted(node, marks_of(node->kids[0]));
    const char *name = node->kind == NODE_BUILTIN ? node->name : "", *marks = as_type(node->type, "0");
    for (int i = 0; i < node->count; i++) {
        const struct node *kid = node->kids[i];
        if (!flows_on(kid)) continue;
        marks = JOINED(marks, " | ",
                       !strcmp(name, "cross")                ? crossed(kid)
                       : g_str_has_suffix(name, "normalize") ? filled(node->type, all_marks(kid))
                                                             : share_of(kid));
    }
    return unless_absorbed(node, JOINED("(", marks, ")"));
}

static const char *picked(const struct node *node) {
    const struct node *selector = selector_of(node);
    const char *picks = named("sm", selector->id), *own = share_of(selector);
    if (node->kind == NODE_BUILTIN && g_str_has_prefix(node->name, "shuffle")) {
        const char *second = node->count == 3 ? JOINED(marks_or_none(node->kids[1]), ", ") : "";
        return JOINED("(", node->name, "(", marks_or_none(node->kids[0]), ", ", second, picks, ") | ", own, ")");
    }
    if (node->type->kind != TYPE_VECTOR) picks = filled(node->type, JOINED("(uchar)", picks));
    const struct node *yes = node->kids[1], *no = node->kids[node->kind == NODE_BUILTIN ? 0 : node->count - 1];
    return as_type(node->type,
                   JOINED(own, " | (", share_of(yes), " & ", picks, ") | (", share_of(no), " & ~", picks, ")"));
}

static const char *literal_of(const struct type *type, GStrvBuilder *parts) {
    return as_type(type, g_strjoinv(", ", g_strv_builder_end(parts)));
}

/* The marks of a value of the type, from those of its bytes. */
static const char *gathered(const struct type *type, const char *bytes) {
    if (is_aggregate(type)) return bytes;
    if (is_bytewise(type)) return as_type(type, g_strdup_printf("clsan_bytes_of(%s, %d)", bytes, (int)type->size));
    GStrvBuilder *parts = g_strv_builder_new();
    for (int lane = 0; lane < lane_count(type); lane++)
        g_strv_builder_add(
            parts, g_strdup_printf("clsan_all_marks(%s + %d, %d)", bytes, lane * part_width(type), part_width(type)));
    return literal_of(type, parts);
}

static const char *vector_of(const struct node *list) {
    GStrvBuilder *parts = g_strv_builder_new();
    int lanes = 0;
    for (int i = 0; i < list->count; lanes += lane_count(list->kids[i++]->type)) {
        const struct type *type = list->kids[i]->type;
        g_strv_builder_add(parts, type->kind == TYPE_VECTOR ? marks_or_none(list->kids[i])
                                                            : any_of(type, marks_or_none(list->kids[i])));
    }
    for (; lanes < lane_count(list->type); lanes++) g_strv_builder_add(parts, "(uchar)0");
    return literal_of(list->type, parts);
}

const char *marks_of(const struct node *value) {
    const struct type *type = value->type;
    if (!value->unset.origins) return is_aggregate(type) ? "0" : as_type(type, "0");
    if (has_own_marks(value)) {
        if (!is_sequenced(value) || !flows_on(value->kids[0])) return named("nm", value->id);
        return as_type(type, JOINED(named("nm", value->id), " | ", filled(type, all_marks(value->kids[0]))));
    }
    const struct node *last = value->kids[value->count - 1];
    if (selector_of(value)) return picked(value);
    switch (value->kind) {
    case NODE_LOAD: return marks_in(last);
    case NODE_STATEMENTS: return marks_of(last->kids[last->count - 1]);
    case NODE_SWIZZLE: return filled(type, JOINED("(", marks_of(value->kids[0]), ").", value->name));
    case NODE_MEMBER: return gathered(type, g_strdup_printf("(%s + %d)", marks_of(value->kids[0]), (int)value->value));
    case NODE_LIST: return vector_of(value);
    default:
        return is_aggregate(type)   ? marks_of(last)
               : is_regrouped(last) ? gathered(type, named("cm", last->id))
                                    : merged(value);
    }
}
