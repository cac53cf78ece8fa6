/* Fills in marks.cl: the marks of a value, as an expression that changes nothing and is right once the value has been
 * evaluated. An integer has one for each byte, in an unsigned integer of its size; a vector has one for each component,
 * and any other scalar one, in uchars; a struct or an array has a pointer to one for each byte, or 0. following.c
 * prints what keeps the variables in such an expression up to date. */
#include "rewriter/emit/marks.h"

#include "rewriter/analyse/preconditions.h"

#include <string.h>

#define MARKS(template, marks, ...) filled_in(template, HOLES(TEXT("marks", marks) __VA_OPT__(, ) __VA_ARGS__))

const char *marks_type(const struct type *type) {
    if (is_bytewise(type))
        return type->size == 8 ? "ulong" : type->size == 4 ? "uint" : type->size == 2 ? "ushort" : "uchar";
    return type->kind == TYPE_VECTOR ? g_strdup_printf("uchar%d", (int)type->count) : "uchar";
}

static const char *as_type(const struct type *type, const char *marks) {
    return MARKS("marks_as", marks, TEXT("Marks", marks_type(type)));
}

static const char *none_of(const struct type *type) { return as_type(type, "0"); }

static const char *either(const char *marks, const char *other) {
    return MARKS("either_marks", marks, TEXT("other", other));
}

static bool has_bytes(const struct type *type) { return is_bytewise(type) && type->size > 1; }

const char *filled(const struct type *type, const char *mark) {
    return as_type(type, has_bytes(type) ? MARKS("marks_in_each_byte", mark) : mark);
}

static const char *any_of(const struct type *type, const char *marks) {
    return MARKS("any_marks", marks, TEXT("Marks", marks_type(type)), NUMBER("size", type->size),
                 NUMBER("lanes", lane_count(type)), NUMBER("is_aggregate", is_aggregate(type)),
                 NUMBER("is_vector", type->kind == TYPE_VECTOR), NUMBER("has_bytes", has_bytes(type)));
}

static const char *named(const char *prefix, int id) {
    return filled_in("marks_named", HOLES(TEXT("prefix", prefix), NUMBER("id", id)));
}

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
    if (lvalue->kind == NODE_SWIZZLE)
        return MARKS("marks_of_lanes", selected_marks(lvalue->kids[0]), TEXT("lanes", lvalue->name));
    return named("vm", lvalue->variable->id);
}

static bool is_one_lane(const struct node *node) {
    return node->kind == NODE_SWIZZLE && node->type->kind != TYPE_VECTOR;
}

const char *marks_in(const struct node *lvalue) {
    return is_one_lane(lvalue) ? filled(lvalue->type, selected_marks(lvalue)) : selected_marks(lvalue);
}

const char *marks_assignment(const struct node *lvalue, const char *marks) {
    return MARKS("set_marks", is_one_lane(lvalue) ? any_of(lvalue->type, marks) : marks,
                 TEXT("to", selected_marks(lvalue)));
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
                           ? MARKS("sign_extended_marks", marks, NUMBER("size", from->size))
                           : marks);
}

static const char *share_of(const struct node *operand) {
    return flows_on(operand) ? share(operand->parent, operand->type, marks_of(operand))
                             : none_of(operand->parent->type);
}

static const char *marks_or_none(const struct node *operand) {
    return flows_on(operand) ? marks_of(operand) : none_of(operand->type);
}

static const char *unless_absorbed(const struct node *node, const char *marks) {
    for (int i = 0; is_absorbing(node) && i < node->count; i++) {
        const struct node *operand = without_splat(node->kids[i]);
        const char *lets_through = NULL;
        if (absorbs(operand)) lets_through = named("sm", operand->id);
        else if (operand->is_constant && !operand->is_drivers_own && node->op == CXBinaryOperator_And &&
                 is_bytewise(node->type))
            lets_through = filled_in("marks_of_bytes_kept", HOLES(NUMBER("mask", operand->value)));
        if (!lets_through) continue;
        if (node->type->kind == TYPE_VECTOR && operand->type->kind != TYPE_VECTOR)
            lets_through = any_of(operand->type, lets_through);
        marks = MARKS("masked_marks", marks, TEXT("other", as_type(node->type, lets_through)));
    }
    return as_type(node->type, marks);
}

bool is_shift_count(const struct node *value) {
    const struct node *shift = value->parent;
    bool moves_bits = applies_operator(shift, CXBinaryOperator_Shl) || applies_operator(shift, CXBinaryOperator_Shr) ||
                      is_pure_call_of(shift, "rotate");
    return moves_bits && value == shift->kids[1] && is_bytewise(shift->type) && shift->unset.origins &&
           (shift->kind == NODE_UPDATE || flows_on(shift->kids[0]));
}

static const char *shifted(const struct node *node, const char *left) {
    const struct node *count = node->kids[1];
    const char *moved =
        MARKS("shifted_marks", left, NUMBER("count", count->id), NUMBER("size", node->type->size),
              NUMBER("rotates", node->kind == NODE_BUILTIN), NUMBER("is_left", node->op == CXBinaryOperator_Shl),
              NUMBER("is_signed", node->type->is_signed));
    return as_type(node->type, either(moved, filled(node->type, all_marks(count))));
}

const char *changed_marks(const struct node *node, const char *old) {
    const struct node *right = node->count > 1 ? node->kids[1] : NULL;
    if (right && is_shift_count(right)) return shifted(node, old);
    const char *marks = right ? share(node, right->type, marks_of(right)) : none_of(node->type);
    return node->kind == NODE_ASSIGN ? marks : unless_absorbed(node, either(share(node, node->type, old), marks));
}

bool absorbs(const struct node *value) {
    const struct node *operand = value->parent->parent && without_splat(value->parent) == value ? value->parent : value;
    const struct node *node = operand->parent;
    if (!is_absorbing(node) || !node->unset.origins || value->is_lvalue || value->is_constant ||
        without_splat((struct node *)value) != value)
        return false;
    return node->kind == NODE_UPDATE || node->kids[node->kids[0] == operand]->unset.origins;
}

static const char *part_of_merger(const struct node *operand) {
    const struct node *node = operand->parent;
    const char *name = node->kind == NODE_BUILTIN ? node->name : "";
    if (!strcmp(name, "cross"))
        return MARKS("crossed_marks", marks_of(operand), NUMBER("has_four", lane_count(operand->type) == 4));
    if (!strcmp(name, "upsample") && is_bytewise(node->type))
        return as_type(node->type, MARKS("marks_of_half", marks_of(operand),
                                         NUMBER("bits", operand == node->kids[0] ? 8 * operand->type->size : 0)));
    return g_str_has_suffix(name, "normalize") ? filled(node->type, all_marks(operand)) : share_of(operand);
}

static const char *merged(const struct node *node) {
    if (is_shift_count(node->kids[node->count - 1])) return shifted(node, marks_of(node->kids[0]));
    const char *marks = none_of(node->type);
    for (int i = 0; i < node->count; i++)
        if (flows_on(node->kids[i])) marks = either(marks, part_of_merger(node->kids[i]));
    return unless_absorbed(node, marks);
}

static const char *picked(const struct node *node) {
    const struct node *selector = selector_of(node);
    const char *picks = named("sm", selector->id), *own = share_of(selector);
    if (node->kind == NODE_BUILTIN && g_str_has_prefix(node->name, "shuffle"))
        return either(MARKS("shuffled_marks", marks_or_none(node->kids[0]), TEXT("name", node->name),
                            NUMBER("has_two", node->count == 3), TEXT("other", marks_or_none(node->kids[1])),
                            NUMBER("selector", selector->id)),
                      own);
    if (node->type->kind != TYPE_VECTOR) picks = filled(node->type, MARKS("one_mark", picks));
    const struct node *yes = node->kids[1], *no = node->kids[node->kind == NODE_BUILTIN ? 0 : node->count - 1];
    return as_type(node->type,
                   either(own, filled_in("picked_marks", HOLES(TEXT("yes", share_of(yes)), TEXT("no", share_of(no)),
                                                               TEXT("picks", picks)))));
}

static const char *literal_of(const struct type *type, GStrvBuilder *parts) {
    return as_type(type, g_strjoinv(", ", g_strv_builder_end(parts)));
}

/* The marks of a value of the type, from those of its bytes. */
static const char *gathered(const struct type *type, const char *bytes) {
    if (is_aggregate(type)) return bytes;
    if (is_bytewise(type))
        return as_type(type, filled_in("marks_of_integer", HOLES(TEXT("bytes", bytes), NUMBER("size", type->size))));
    GStrvBuilder *parts = g_strv_builder_new();
    for (int lane = 0; lane < lane_count(type); lane++)
        g_strv_builder_add(parts, filled_in("marks_of_component", HOLES(TEXT("bytes", bytes), NUMBER("lane", lane),
                                                                        NUMBER("size", part_width(type)))));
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
    for (; lanes < lane_count(list->type); lanes++) g_strv_builder_add(parts, MARKS("one_mark", "0"));
    return literal_of(list->type, parts);
}

const char *marks_of(const struct node *value) {
    const struct type *type = value->type;
    if (!value->unset.origins) return is_aggregate(type) ? "0" : none_of(type);
    if (has_own_marks(value)) {
        if (!is_sequenced(value) || !flows_on(value->kids[0])) return named("nm", value->id);
        return as_type(type, either(named("nm", value->id), filled(type, all_marks(value->kids[0]))));
    }
    const struct node *last = value->kids[value->count - 1];
    if (selector_of(value)) return picked(value);
    switch (value->kind) {
    case NODE_LOAD: return marks_in(last);
    case NODE_STATEMENTS: return marks_of(last->kids[last->count - 1]);
    case NODE_SWIZZLE:
        return filled(type, MARKS("marks_of_lanes", marks_of(value->kids[0]), TEXT("lanes", value->name)));
    case NODE_MEMBER:
        return gathered(type, MARKS("marks_of_member", marks_of(value->kids[0]), NUMBER("offset", value->value)));
    case NODE_LIST: return vector_of(value);
    default:
        return is_aggregate(type)   ? marks_of(last)
               : is_regrouped(last) ? gathered(type, named("cm", last->id))
                                    : merged(value);
    }
}
