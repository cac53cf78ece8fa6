/* Follows short vectors of integers, such as coordinates, lane by lane. A lane's value is lowered apart from the
 * expression's effects, and so only if evaluating the expression once more changes nothing. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/slice/slicer.h"

#include <string.h>

static bool is_repeatable(const struct node *node) {
    if (node->site || (node->preconditions && node->preconditions->facts.excludes) || node->kind == NODE_ASSIGN ||
        node->kind == NODE_UPDATE || is_statement(node) || node->kind == NODE_CALL)
        return false;
    for (int i = 0; i < node->count; i++)
        if (!is_repeatable(node->kids[i])) return false;
    return true;
}

static const struct type *lane_type(const struct type *type) {
    return type->kind == TYPE_VECTOR ? type->element : type;
}

static word emit_unknown_lane(struct slicer *slicer) { return emit(slicer, (struct step){.op = STEP_UNKNOWN}); }

/* The lane of its operand that a swizzle of the letters x, y, z and w has at `position`; or -1. */
static int picked_lane(const struct node *swizzle, int position) {
    static const char letters[] = "xyzw";
    const char *name = swizzle->name;
    if (name[0] == 's' && g_ascii_isdigit(name[1]) && !name[2]) return name[1] - '0';
    return name[strspn(name, letters)] ? -1 : (int)(strchr(letters, name[position]) - letters);
}

static word emit_lane_operator(struct slicer *slicer, int op, const struct type *type, word a, word b) {
    return arithmetic_op(op) ? emit_operator(slicer, arithmetic_op(op), type, a, b) : emit_unknown_lane(slicer);
}

static word lane_of(struct slicer *slicer, const struct node *node, int lane);

/* A part may be a vector too, and then the lanes are not the parts. */
static word lane_of_list(struct slicer *slicer, const struct node *node, int lane) {
    bool is_of_scalars = node->count == node->type->count;
    for (int i = 0; i < node->count; i++) is_of_scalars &= type_is_integer(node->kids[i]->type);
    if (!is_of_scalars) return emit_unknown_lane(slicer);
    return lower_converted(slicer, lower_value(slicer, node->kids[lane]), node->kids[lane]->type, node->type->element);
}

/* A bool that is widened to a vector becomes -1, by way of what looks like any other conversion. */
static word lane_of_cast(struct slicer *slicer, const struct node *node, int lane) {
    const struct node *operand = node->kids[0];
    if (!strcmp(operand->type->name, node->type->name)) return lane_of(slicer, operand, lane);
    for (const struct node *inner = operand;; inner = inner->kids[0]) {
        if (inner->type->kind != TYPE_INTEGER) return emit_unknown_lane(slicer);
        if (inner->kind != NODE_CAST) break;
    }
    return lower_converted(slicer, lower_value(slicer, operand), operand->type, node->type->element);
}

static word lane_of_builtin(struct slicer *slicer, const struct node *call, int lane) {
    bool is_clamp = is_call_of(call, "clamp", 3), is_min = is_call_of(call, "min", 2);
    const struct type *type = call->type->element;
    for (int i = 0; i < call->count; i++)
        if (lane_type(call->kids[i]->type)->size != type->size) return emit_unknown_lane(slicer);
    if (!is_clamp && !is_min && !is_call_of(call, "max", 2)) return emit_unknown_lane(slicer);
    word value = emit_operator(slicer, is_min ? STEP_MIN : STEP_MAX, type, lower_lane(slicer, call->kids[0], lane),
                               lower_lane(slicer, call->kids[1], lane));
    return is_clamp ? emit_operator(slicer, STEP_MIN, type, value, lower_lane(slicer, call->kids[2], lane)) : value;
}

static word lane_of(struct slicer *slicer, const struct node *node, int lane) {
    const struct type *type = lane_type(node->type);
    if (!type_is_integer(type) || lane < 0 || lane >= lane_count(node->type)) return emit_unknown_lane(slicer);
    if (node->kind == NODE_SWIZZLE) return lane_of(slicer, node->kids[0], picked_lane(node, lane));
    if (node->type->kind != TYPE_VECTOR) return lower_value(slicer, node);
    if (node->type->is_gnu_vector) return emit_unknown_lane(slicer);
    switch (node->kind) {
    case NODE_VARIABLE:
        return has_lane_slots(node->variable) ? emit_get(slicer, slot_of(slicer, node->variable) + lane, type)
                                              : emit_unknown_lane(slicer);
    case NODE_LOAD:
    case NODE_COMPOUND: return lane_of(slicer, node->kids[0], lane);
    case NODE_LIST: return lane_of_list(slicer, node, lane);
    case NODE_BUILTIN: return lane_of_builtin(slicer, node, lane);
    case NODE_CAST: return lane_of_cast(slicer, node, lane);
    case NODE_BINARY:
        return emit_lane_operator(slicer, node->op, type, lower_lane(slicer, node->kids[0], lane),
                                  lower_lane(slicer, node->kids[1], lane));
    default: return emit_unknown_lane(slicer);
    }
}

word lower_lane(struct slicer *slicer, const struct node *node, int lane) {
    if (node->kind == NODE_CALL && has_followed_lanes(node->type) && lane < node->type->count)
        return emit_get(slicer, lowered_function(slicer, node->callee)->result_slot + lane, node->type->element);
    return is_repeatable(node) && node->type->kind != TYPE_BOOL
               ? lane_of(slicer, node, node->type->kind == TYPE_VECTOR ? lane : 0)
               : emit_unknown_lane(slicer);
}

/* What the node stores at `position` of its target. */
static word stored_lane(struct slicer *slicer, const struct node *node, int position) {
    if (node->kind != NODE_UPDATE)
        return node->count ? lower_lane(slicer, node->kids[node->count - 1], position) : emit_unknown_lane(slicer);
    const struct type *type = lane_type(node->kids[0]->type),
                      *right_type = node->count == 2 ? lane_type(node->kids[1]->type) : type;
    if (!type_is_integer(right_type) || right_type->size != type->size || right_type->is_signed != type->is_signed ||
        type->size < 4)
        return emit_unknown_lane(slicer);
    word right = node->count == 2 ? lower_lane(slicer, node->kids[1], position) : emit_constant(slicer, 1);
    return emit_lane_operator(slicer, node->op, type, lower_lane(slicer, node->kids[0], position), right);
}

word lower_lane_stores(struct slicer *slicer, const struct node *node) {
    const struct node *target = node->kind == NODE_DEFINE ? node : node->kids[0];
    struct variable *variable = node->kind == NODE_DEFINE ? node->variable : lvalue_variable(target);
    if (!variable || !has_lane_slots(variable)) return 0;
    bool is_picked =
        target->kind == NODE_SWIZZLE && target->kids[0]->kind == NODE_VARIABLE && picked_lane(target, 0) >= 0;
    bool is_known = is_picked || target->variable == variable;

    /* All lanes are read before any is written. */
    word reads = 0, writes = 0;
    for (int position = 0; position < lane_count(is_picked ? target->type : variable->type); position++) {
        word slot = ++slicer->slots;
        reads = emit_then(
            slicer, reads,
            emit_set(slicer, slot, is_known ? stored_lane(slicer, node, position) : emit_unknown_lane(slicer)));
        int lane = is_picked ? picked_lane(target, position) : position;
        if (lane < variable->type->count)
            writes = emit_then(
                slicer, writes,
                emit_assignment(slicer, variable, lane, emit_get(slicer, slot, variable->type->element), false));
    }
    return emit_then(slicer, reads, writes);
}
