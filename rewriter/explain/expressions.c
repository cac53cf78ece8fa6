#include "rewriter/analyse/analyse.h"
#include "rewriter/explain/walk.h"

#include <string.h>

/* An lvalue's address, and the last subscript on the way to it. */
struct located {
    struct term *address, *index;
    const struct node *index_node;
};

static struct term *unknown_from(struct walk *walk, const struct node *node) {
    struct term *all = NULL;
    for (int i = 0; i < node->count; i++)
        all = term_opaque(node->type, spot_of(walk, node), all, walk_value(walk, node->kids[i]));
    return all ? all : term_opaque(node->type, spot_of(walk, node), NULL, NULL);
}

static struct located locate(struct walk *walk, const struct node *node) {
    struct located at = {0};
    walk->steps++;
    if (!node->is_lvalue || node->kind == NODE_TEMPORARY) {
        struct term *value = walk_value(walk, node->is_lvalue ? node->kids[0] : node);
        at.address = storage_address(
            node->is_lvalue ? walk_storage(walk, node->variable) : storage_new(NULL, node->type->size), 0);
        storage_store(at.address, value);
    } else if (node->kind == NODE_VARIABLE) {
        at.address = storage_address(walk_storage(walk, node->variable), 0);
    } else if (node->kind == NODE_DEREFERENCE) {
        at.address = walk_value(walk, node->kids[0]);
    } else if (node->kind == NODE_SUBSCRIPT) {
        const struct node *base = base_operand(node);
        at.address = is_in_vector(node) ? locate(walk, base).address : walk_value(walk, base);
        at.index = walk_value(walk, at.index_node = index_operand(node));
        at.address = term_advance(at.address, at.index, node->type->size);
    } else if (node->kind == NODE_MEMBER) {
        at = locate(walk, node->kids[0]);
        at.address = term_advance(at.address, term_integer(&term_long, node->value), 1);
    } else if (node->kind == NODE_SWIZZLE) {
        const struct node *vector = NULL;
        swizzle_lanes(node, &vector);
        at = locate(walk, vector);
    } else at.address = term_opaque(&term_long, spot_of(walk, node), NULL, NULL);
    return at;
}

/* For a swizzle, this is the address of its vector. */
static struct term *reach(struct walk *walk, const struct node *lvalue) {
    struct located at = locate(walk, lvalue);
    if (lvalue->site != walk->question.site) return at.address;
    struct term *first = term_advance(at.address, term_integer(&term_long, lvalue->site->skip), 1);
    walk_arrive(walk, lvalue->site, (struct arrival){first, at.index, .index_spot = spot_of(walk, at.index_node)});
    return at.address;
}

static const struct type *lane_type(const struct type *type) {
    return type->kind == TYPE_VECTOR ? type->element : type;
}

static struct term *lane_address(struct term *vector, const struct node *swizzle, int lane) {
    return term_advance(vector, term_integer(&term_long, lane), lane_type(swizzle->type)->size);
}

static struct term *load(struct walk *walk, const struct node *lvalue, struct term *address) {
    if (lvalue->kind != NODE_SWIZZLE) return storage_load(address, lvalue->type, spot_of(walk, lvalue));
    int lanes[MOST_LANES] = {0};
    const struct node *vector = NULL;
    int count = swizzle_order(lvalue, lanes, &vector);
    struct term *picked = lvalue->type->kind == TYPE_VECTOR ? term_lanes(lvalue->type) : NULL, *lane = NULL;
    for (int i = 0; i < count; i++) {
        lane = storage_load(lane_address(address, lvalue, lanes[i]), lane_type(lvalue->type), spot_of(walk, lvalue));
        if (picked) picked->lanes[i] = lane;
    }
    return picked ? picked : lane;
}

static bool counts_rounds(const struct walk *walk, const struct node *node) {
    if (!node || node->kind == NODE_CALL) return false;
    const struct node *statement = node->kind == NODE_DEFINE ? node->parent : node;
    bool starts_loop = statement->parent && statement->parent->init == statement;
    return starts_loop || (walk->loop_depth && node->kind != NODE_DEFINE);
}

static struct term *named(struct walk *walk, struct term *value, struct spot spot, const struct variable *variable,
                          int lane) {
    return term_new((struct term){TERM_NAMED, .lane = lane, .varies = counts_rounds(walk, spot.node) ? WITH_ROUND : 0,
                                  .type = value->type, .spot = spot, .number = value->number, .a = value,
                                  .object = value->object, .variable = variable});
}

void walk_assign(struct walk *walk, struct term *address, struct term *value, struct spot spot,
                 const struct variable *variable) {
    if (value->type->kind == TYPE_VECTOR) {
        struct term *vector = term_lanes(value->type);
        for (int i = 0; i < value->type->count; i++)
            vector->lanes[i] = named(walk, term_lane(value, i), spot, variable, i + 1);
        value = vector;
    } else if (value->type->kind != TYPE_RECORD && value->type->kind != TYPE_ARRAY) {
        value = named(walk, value, spot, variable, 0);
    }
    storage_store(address, value);
}

static void store(struct walk *walk, const struct node *node, struct term *address, struct term *value) {
    const struct node *lvalue = node->kids[0], *vector = NULL;
    int lanes[MOST_LANES] = {0};
    int count = lvalue->kind == NODE_SWIZZLE ? swizzle_order(lvalue, lanes, &vector) : 0;
    if (!count) walk_assign(walk, address, value, spot_of(walk, node), lvalue->variable);
    for (int i = 0; i < count; i++)
        storage_store(lane_address(address, lvalue, lanes[i]),
                      named(walk, term_lane(value, i), spot_of(walk, node), vector->variable,
                            vector->variable ? lanes[i] + 1 : 0));
}

static struct term *operate(struct walk *walk, const struct node *node, const struct type *type, struct term *a,
                            struct term *b) {
    struct spot spot = spot_of(walk, node);
    bool has_pointer = a->type->kind == TYPE_POINTER || b->type->kind == TYPE_POINTER;
    if (!has_pointer) return term_operator(node->op, type, spot, a, b);
    if (type->kind == TYPE_POINTER) {
        int64_t size = MAX(type->element->size, 1);
        bool is_first = a->type->kind == TYPE_POINTER;
        return term_advance(is_first ? a : b, is_first ? b : a, node->op == CXBinaryOperator_Sub ? -size : size);
    }
    if (!a->object || a->object != b->object) return term_opaque(type, spot, a, b);
    if (node->op != CXBinaryOperator_Sub) return term_operator(node->op, type, spot, a, b);
    struct term *size = term_integer(type, MAX(node->kids[0]->type->element->size, 1));
    return term_operator(CXBinaryOperator_Div, type, spot, term_operator(node->op, type, spot, a, b), size);
}

static struct term *walk_update(struct walk *walk, const struct node *node) {
    const struct node *lvalue = node->kids[0];
    const struct type *type = lvalue->type;
    struct spot spot = spot_of(walk, node);
    struct term *operand = node->count > 1 ? walk_value(walk, node->kids[1]) : term_integer(&term_int, 1);
    struct term *address = reach(walk, lvalue), *old = load(walk, lvalue, address);
    bool is_shift = node->op == CXBinaryOperator_Shl || node->op == CXBinaryOperator_Shr;
    if (type_is_integer(type) && type->size < term_int.size) type = &term_int;
    if (node->count > 1 && !is_shift && type->kind != TYPE_POINTER && type->kind != TYPE_VECTOR) type = operand->type;
    if (!is_shift && type->kind != TYPE_POINTER) operand = term_convert(type, spot, operand);
    struct term *left = type->kind == TYPE_POINTER ? old : term_convert(type, spot, old);
    struct term *updated = operate(walk, node, type, left, operand);
    if (type->kind != TYPE_POINTER) updated = term_convert(lvalue->type, spot, updated);
    store(walk, node, address, updated);
    return node->is_postfix ? old : updated;
}

/* The operand's value, if it is evaluated; `decides` says whether it is. */
static struct term *walk_operand_if(struct walk *walk, const struct node *operand, struct term *decides, bool holds) {
    const struct guard *guards = walk->guards;
    walk_pass(walk, decides, holds);
    struct term *value = walk_value(walk, operand);
    walk->guards = guards;
    if (!decides->number.is_known && !walk->has_stopped) walk_forget(walk, operand, decides);
    return value;
}

static struct term *walk_binary(struct walk *walk, const struct node *node) {
    bool is_logical = is_sequenced(node) && node->op != CXBinaryOperator_Comma;
    struct term *a = is_logical ? walk_condition(walk, node->kids[0]) : walk_value(walk, node->kids[0]);
    if (node->op == CXBinaryOperator_Comma) return walk_value(walk, node->kids[1]);
    if (!is_logical) return operate(walk, node, node->type, a, walk_value(walk, node->kids[1]));
    bool goes_on_if = node->op == CXBinaryOperator_LAnd,
         is_skipped = a->number.is_known && term_is_true(a) != goes_on_if;
    struct term *b = is_skipped ? term_integer(&term_int, 0) : walk_operand_if(walk, node->kids[1], a, goes_on_if);
    return term_operator(node->op, node->type, spot_of(walk, node), a, b);
}

static struct term *walk_conditional(struct walk *walk, const struct node *node) {
    if (!is_sequenced(node)) return unknown_from(walk, node);
    struct term *condition = walk_condition(walk, node->kids[0]), *arms[2] = {NULL, NULL};
    for (int holds = 1; holds >= 0; holds--) {
        if (condition->number.is_known && term_is_true(condition) != holds) continue;
        arms[holds] = holds && node->count == 2
                          ? term_convert(node->type, spot_of(walk, node), condition)
                          : walk_operand_if(walk, node->kids[node->count - 1 - holds], condition, holds);
    }
    if (condition->number.is_known) return term_chosen(arms[term_is_true(condition)], condition->varies);
    struct term *either = term_opaque(node->type, spot_of(walk, node), arms[0], arms[1]);
    either->wants |= condition->wants;
    if (either->a && either->b && either->a->object == either->b->object) either->object = either->a->object;
    return either;
}

static struct term *walk_unary(struct walk *walk, const struct node *node) {
    struct spot spot = spot_of(walk, node);
    struct term *a = walk_value(walk, node->kids[0]);
    if (a->type->kind == TYPE_POINTER) return term_opaque(node->type, spot, a, NULL);
    struct term *zero = term_convert(a->type, (struct spot){0}, term_integer(&term_int, 0));
    switch (node->op) {
    case CXUnaryOperator_Minus: return term_operator(CXBinaryOperator_Sub, node->type, spot, zero, a);
    case CXUnaryOperator_LNot: return term_operator(CXBinaryOperator_EQ, node->type, spot, a, zero);
    case CXUnaryOperator_Not:
        return term_operator(CXBinaryOperator_Xor, node->type, spot, a, term_integer(lane_type(node->type), -1));
    default: return a;
    }
}

static struct term *walk_cast(struct walk *walk, const struct node *node) {
    const struct node *operand = node->kids[0];
    struct term *value = walk_value(walk, operand);
    /* A pointer's number is only its offset, and a bool that is widened to a vector becomes -1. */
    if ((operand->type->kind == TYPE_POINTER && node->type->kind != TYPE_POINTER) ||
        (node->type->kind == TYPE_VECTOR && without_casts(node->kids[0])->type->kind == TYPE_BOOL))
        return term_opaque(node->type, spot_of(walk, node), value, NULL);
    return term_convert(node->type, spot_of(walk, node), value);
}

static struct term *walk_vector_list(struct walk *walk, const struct node *node) {
    struct term *vector = term_lanes(node->type);
    int filled = 0;
    for (int i = 0; i < node->count; i++) {
        struct term *part = walk_value(walk, node->kids[i]);
        for (int lane = 0; lane < (part->type->kind == TYPE_VECTOR ? part->type->count : 1); lane++)
            if (filled < node->type->count)
                vector->lanes[filled++] = term_convert(node->type->element, spot_of(walk, node), term_lane(part, lane));
    }
    return filled == node->type->count ? vector : term_opaque(node->type, spot_of(walk, node), NULL, NULL);
}

/* Only as far as the values are one for each member, in order. */
static struct term *walk_list(struct walk *walk, const struct node *node) {
    if (node->type->kind == TYPE_VECTOR) return walk_vector_list(walk, node);
    g_autoptr(GArray) offsets = offsets_within(node->type);
    struct storage *whole = storage_new(NULL, node->type->size);
    bool is_in_order = node->count <= (int)offsets->len && !node->type->is_union;
    for (int i = 0; i < node->count; i++) {
        struct term *value = walk_value(walk, node->kids[i]);
        is_in_order &= !token_is(unit_token(walk->function->unit, node->kids[i]->first - 1), "=");
        if (!is_in_order) continue;
        int64_t offset = g_array_index(offsets, int64_t, i);
        storage_store(storage_address(whole, offset), value);
        int64_t end = i + 1 < (int)offsets->len ? g_array_index(offsets, int64_t, i + 1) : node->type->size;
        is_in_order = end - offset == value->type->size;
    }
    return term_new((struct term){TERM_WHOLE, .type = node->type, .object = whole});
}

static struct term *walk_call(struct walk *walk, const struct node *call) {
    struct term **arguments = terms_allocate(((size_t)call->count + 1) * sizeof(struct term *));
    for (int i = 0; i < call->count; i++) arguments[i] = walk_value(walk, call->kids[i]);
    struct frame *frame = terms_allocate(sizeof *frame);
    *frame = (struct frame){spot_of(walk, call), walk->frame};
    EACH (struct variable, parameter, call->callee->parameters)
        walk_assign(walk, storage_address(walk_storage(walk, parameter), 0), arguments[parameter->parameter],
                    frame->call, parameter);
    const struct guard *guards = walk->guards;
    unsigned doubts = walk->doubts;
    walk->doubts = 0;
    walk->frame = frame;
    walk->function = call->callee;
    struct term *result = walk_statement(walk, call->callee->body) == FLOW_RETURN ? walk->result : NULL;
    walk->frame = frame->outer;
    walk->function = frame->call.function;
    walk->guards = guards;
    bool is_doubtful = walk->doubts & FLOW_RETURN && !walk->has_stopped;
    if (is_doubtful) walk_forget(walk, call, NULL);
    walk->doubts = doubts;
    if (!result || is_doubtful) return term_opaque(call->type, frame->call, NULL, NULL);
    for (int i = 0; i < call->count; i++) result = term_chosen(result, arguments[i]->varies & WITH_ROUND);
    return result;
}

static struct term *walk_statements(struct walk *walk, const struct node *node) {
    const struct node *block = node->kids[0];
    for (int i = 0; i < block->count; i++) {
        if (i + 1 == block->count && !is_statement(block->kids[i])) return walk_value(walk, block->kids[i]);
        walk->has_stopped |= walk_statement(walk, block->kids[i]) != FLOW_ON;
    }
    return term_opaque(node->type, spot_of(walk, node), NULL, NULL);
}

static struct term *walk_leaf(struct walk *walk, const struct node *node) {
    const struct token *token = unit_token(walk->function->unit, node->first);
    if (node->count || !is_real(node->type) || token->kind != TOKEN_LITERAL) return unknown_from(walk, node);
    struct term *literal = term_integer(node->type, 0);
    double real = g_ascii_strtod(token->text, NULL);
    literal->number.real = node->type->size == sizeof(double) ? real : (float)real;
    return literal;
}

static struct term *walk_by_kind(struct walk *walk, const struct node *node) {
    switch (node->kind) {
    case NODE_LOAD: return load(walk, node->kids[0], reach(walk, node->kids[0]));
    case NODE_ADDRESS: return locate(walk, node->kids[0]).address;
    case NODE_ASSIGN: {
        struct term *value = walk_value(walk, node->kids[1]);
        store(walk, node, reach(walk, node->kids[0]), value);
        return value;
    }
    case NODE_UPDATE: return walk_update(walk, node);
    case NODE_MEMBER:
    case NODE_SWIZZLE: {
        const struct node *whole = node->kids[0];
        if (node->kind == NODE_SWIZZLE) swizzle_lanes(node, &whole);
        struct term *address = locate(walk, whole).address;
        if (node->kind == NODE_MEMBER) address = term_advance(address, term_integer(&term_long, node->value), 1);
        return load(walk, node, address);
    }
    case NODE_CAST: return walk_cast(walk, node);
    case NODE_UNARY: return walk_unary(walk, node);
    case NODE_BINARY: return walk_binary(walk, node);
    case NODE_CONDITIONAL: return walk_conditional(walk, node);
    case NODE_CALL: return walk_call(walk, node);
    case NODE_BUILTIN: return walk_builtin(walk, node);
    case NODE_LIST: return walk_list(walk, node);
    case NODE_COMPOUND: return walk_value(walk, node->kids[0]);
    case NODE_STATEMENTS: return walk_statements(walk, node);
    case NODE_OPAQUE: return walk_leaf(walk, node);
    default: return term_opaque(node->type, spot_of(walk, node), NULL, NULL);
    }
}

struct term *walk_value(struct walk *walk, const struct node *node) {
    walk->steps++;
    bool is_given = node->is_constant && !node->is_drivers_own && type_is_integer(node->type);
    struct term *value = is_given && !node->count ? NULL : walk_by_kind(walk, node);
    if (is_given && !(value && value->number.is_known)) value = term_integer(node->type, node->value);
    for (const struct site *site = node->preconditions; site; site = site->next)
        walk_arrive(walk, site, (struct arrival){value, value, .index_spot = spot_of(walk, node)});
    walk_arrive(walk, node->operation, (struct arrival){.root = value});
    return value;
}
