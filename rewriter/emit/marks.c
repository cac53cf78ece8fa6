/* The marks of a value, as an expression that changes nothing and is right once the value has been evaluated. For a
 * number that is a uchar for each component; for a struct or an array, a pointer to one for each byte, or 0.
 * following.c prints what keeps the variables in such an expression up to date. */
#include "rewriter/emit/marks.h"

#include "rewriter/analyse/preconditions.h"

#include <string.h>

#define JOINED(...) g_strconcat(__VA_ARGS__, NULL)

const char *marks_type(const struct type *type) {
    return type->kind == TYPE_VECTOR ? g_strdup_printf("uchar%d", (int)type->count) : "uchar";
}

static const char *as_type(const struct type *type, const char *marks) {
    return JOINED("((", marks_type(type), ")(", marks, "))");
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
    return (parent->kind == NODE_OPAQUE || parent->kind == NODE_CAST) && value->type->kind == TYPE_VECTOR &&
           lane_count(parent->type) != lane_count(value->type) && flows_on(value);
}

const char *all_marks(const struct node *value) {
    const struct type *type = value->type;
    if (is_aggregate(type)) return g_strdup_printf("clsan_all_marks(%s, %d)", marks_of(value), (int)type->size);
    if (type->kind != TYPE_VECTOR) return marks_of(value);
    return g_strdup_printf("({ %s clsan_all = %s; clsan_all_marks((clsan_marks)&clsan_all, %d); })", marks_type(type),
                           marks_of(value), (int)type->count);
}

const char *selected_marks(const struct node *lvalue) {
    if (lvalue->kind == NODE_SWIZZLE) return JOINED(selected_marks(lvalue->kids[0]), ".", lvalue->name);
    return named("vm", lvalue->variable->id);
}

/* An operand's share in a result of the type. */
static const char *share_of(const struct node *operand, const struct type *type) {
    if (!flows_on(operand)) return as_type(type, "0");
    return as_type(type, lane_count(operand->type) == lane_count(type) ? marks_of(operand) : all_marks(operand));
}

const char *unless_absorbed(const struct node *node, const char *marks) {
    for (int i = 0; i < node->count; i++)
        if (absorbs(without_splat(node->kids[i])))
            marks = JOINED("(", marks, " & ", as_type(node->type, named("sm", without_splat(node->kids[i])->id)), ")");
    return as_type(node->type, marks);
}

bool absorbs(const struct node *value) {
    const struct node *operand = value->parent->parent && without_splat(value->parent) == value ? value->parent : value;
    const struct node *node = operand->parent;
    if (!is_absorbing(node) || !node->unset.origins || value->is_lvalue || value->is_constant ||
        without_splat((struct node *)value) != value)
        return false;
    return node->kind == NODE_UPDATE || node->kids[node->kids[0] == operand]->unset.origins;
}

static const char *merged(const struct node *node) {
    bool mixes = node->kind == NODE_BUILTIN && g_regex_match_simple("^(cross|(fast_)?normalize)$", node->name, 0, 0);
    GString *text = g_string_new("");
    for (int i = 0; i < node->count; i++) {
        const struct node *kid = node->kids[i];
        if (!flows_on(kid)) continue;
        const char *share = share_of(kid, node->type);
        if (mixes && !strcmp(node->name, "cross"))
            share = JOINED(share, lane_count(node->type) == 4 ? ".yzxw | " : ".yzx | ", share,
                           lane_count(node->type) == 4 ? ".zxyw" : ".zxy");
        else if (mixes) share = as_type(node->type, all_marks(kid));
        g_string_append_printf(text, "%s%s", text->len ? " | " : "", share);
    }
    if (mixes && lane_count(node->type) == 4 && *node->name == 'c')
        return JOINED("((", text->str, ") & (uchar4)(255, 255, 255, 0))");
    return unless_absorbed(node, text->len ? JOINED("(", text->str, ")") : "0");
}

static const char *picked(const struct node *node) {
    const struct node *selector = selector_of(node);
    const char *picks = named("sm", selector->id), *own = share_of(selector, node->type);
    if (node->kind == NODE_BUILTIN && g_str_has_prefix(node->name, "shuffle")) {
        const char *second = node->count == 3 ? JOINED(share_of(node->kids[1], node->kids[1]->type), ", ") : "";
        return JOINED("(", node->name, "(", share_of(node->kids[0], node->kids[0]->type), ", ", second, picks, ") | ",
                      own, ")");
    }
    const struct node *yes = node->kids[1], *no = node->kids[node->kind == NODE_BUILTIN ? 0 : node->count - 1];
    return as_type(node->type, JOINED(own, " | (", share_of(yes, node->type), " & ", picks, ") | (",
                                      share_of(no, node->type), " & ~", picks, ")"));
}

static const char *literal_of(const struct type *type, GStrvBuilder *parts) {
    return as_type(type, g_strjoinv(", ", g_strv_builder_end(parts)));
}

/* The same bytes, as other components. */
static const char *regrouped(const struct node *node) {
    const struct type *from = node->kids[0]->type;
    int64_t width = component_type(node)->size;
    GStrvBuilder *parts = g_strv_builder_new();
    for (int lane = 0; lane < lane_count(node->type); lane++) {
        int64_t first = lane * width / from->element->size, count = MAX(width / from->element->size, 1);
        g_strv_builder_add(parts,
                           g_strdup_printf("clsan_all_marks((clsan_marks)&clsan_cm%d + %d, %d)", node->kids[0]->id,
                                           (int)MIN(first, from->count), (int)CLAMP(from->count - first, 0, count)));
    }
    return literal_of(node->type, parts);
}

static const char *member_of(const struct node *node) {
    const char *bytes = g_strdup_printf("(%s + %d)", marks_of(node->kids[0]), (int)node->value);
    if (is_aggregate(node->type)) return bytes;
    int width = (int)component_type(node)->size;
    GStrvBuilder *parts = g_strv_builder_new();
    for (int lane = 0; lane < lane_count(node->type); lane++)
        g_strv_builder_add(parts, g_strdup_printf("clsan_all_marks(%s + %d, %d)", bytes, lane * width, width));
    return literal_of(node->type, parts);
}

static const char *vector_of(const struct node *list) {
    GStrvBuilder *parts = g_strv_builder_new();
    int lanes = 0;
    for (int i = 0; i < list->count; lanes += lane_count(list->kids[i++]->type))
        g_strv_builder_add(parts, share_of(list->kids[i], list->kids[i]->type));
    for (; lanes < lane_count(list->type); lanes++) g_strv_builder_add(parts, "(uchar)0");
    return literal_of(list->type, parts);
}

const char *marks_of(const struct node *value) {
    const struct type *type = value->type;
    if (!value->unset.origins) return is_aggregate(type) ? "0" : as_type(type, "0");
    if (has_own_marks(value)) {
        bool adds_test = is_sequenced(value) && flows_on(value->kids[0]);
        return adds_test ? as_type(type, JOINED(named("nm", value->id), " | ", share_of(value->kids[0], type)))
                         : named("nm", value->id);
    }
    const struct node *last = value->kids[value->count - 1];
    if (selector_of(value)) return picked(value);
    switch (value->kind) {
    case NODE_LOAD: return selected_marks(last);
    case NODE_STATEMENTS: return marks_of(last->kids[last->count - 1]);
    case NODE_SWIZZLE: return JOINED("(", marks_of(value->kids[0]), ").", value->name);
    case NODE_MEMBER: return member_of(value);
    case NODE_LIST: return vector_of(value);
    default: return is_aggregate(type) ? marks_of(last) : is_regrouped(last) ? regrouped(value) : merged(value);
    }
}
