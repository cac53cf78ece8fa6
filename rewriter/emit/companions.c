/* Carries provenance through the twin. A tracked variable has a companion `clsan_o<id>`; a value whose object is only
 * known once it has been evaluated has a temporary `clsan_t<id>`. */
#include "rewriter/emit/printer.h"

static bool has_temporary(const struct node *node) {
    const struct node *inner;
    if (node->is_lvalue || !type_has_origin(node->type)) return false;
    enum origin_step step = origin_step(node, &inner);
    return step == ORIGIN_EITHER || step == ORIGIN_RESULT ||
           (step == ORIGIN_UNKNOWN && node->type->kind == TYPE_POINTER);
}

static bool is_braced(const struct printer *printer, const struct node *node) {
    return token_is(unit_token(printer->function->unit, node->first), "{");
}

/* Outside a function's own flow, and in the operands of assembly, nothing may be added to an expression. */
static bool is_fixed(const struct node *node) {
    for (; node; node = node->parent)
        if (node->kind == NODE_DEFINE && node->type->space != AS_PRIVATE && node->type->space != AS_NONE) return true;
    return false;
}

void put_object(struct printer *printer, const struct variable *variable) {
    const struct object_facts *facts = &variable->facts;
    bool is_argument = variable->object < printer->kernel->traits.parameter_count;
    if (facts->kind == OBJECT_IMAGE || facts->kind == OBJECT_SAMPLER)
        put(printer, "clsan_image(clsan, %d)", variable->object);
    else if (is_argument)
        put(printer, "clsan_shared(clsan, %A%s, 0, %d, %l, %l, %l, CLSAN_MAP%d_%d)", (int)facts->space, variable->name,
            variable->object, facts->space, facts->shift, facts->lane_shift, printer->kernel->number, variable->object);
    else if (facts->space == AS_LOCAL || facts->space == AS_GLOBAL)
        put(printer, "clsan_shared(clsan, %A&%s, %l, %d, %l, %l, %l, 0)", (int)facts->space, variable->name,
            facts->size, variable->object, facts->space, facts->shift, facts->lane_shift);
    else
        put(printer, "clsan_variable(%A&%s, %l, %d)", (int)facts->space, variable->name, facts->size, variable->object);
}

void put_known(struct printer *printer, const struct variable *variable) {
    put(printer, "clsan_know(clsan, %d, ", variable->lookup);
    put_object(printer, variable);
    put(printer, ", %l)", variable->facts.space);
}

void put_origin(struct printer *printer, const struct node *node) {
    const struct node *inner;
    switch (origin_step(node, &inner)) {
    case ORIGIN_INNER: put_origin(printer, inner); return;
    case ORIGIN_COMPANION: put(printer, "clsan_o%d", inner->variable->id); return;
    case ORIGIN_NULL: put(printer, "clsan_null()"); return;
    case ORIGIN_OBJECT:
        if (node->variable->object < 0) break;
        put_object(printer, node->variable);
        return;
    default:
        if (node->type->kind == TYPE_SAMPLER && node->is_constant) {
            /* clang's numbers for the modes, which the driver's need not be. */
            int64_t bits = node->value;
            put(printer, "clsan_sampler(%s|%s)", bits & 0xe ? "CLK_ADDRESS_CLAMP" : "CLK_ADDRESS_NONE",
                bits & 1 ? "CLK_NORMALIZED_COORDS_TRUE" : "0");
            return;
        }
        if (!has_temporary(node)) break;
        put(printer, "clsan_t%d", node->id);
        return;
    }
    put(printer, "clsan_nameless()");
}

bool origin_is_settled(const struct node *node) {
    const struct node *inner;
    enum origin_step step = origin_step(node, &inner);
    if (node->kind == NODE_ASSIGN || (node->kind == NODE_BINARY && node->op == CXBinaryOperator_Comma)) return false;
    return step == ORIGIN_INNER ? origin_is_settled(inner) : !has_temporary(node);
}

void put_companions(struct printer *printer, const struct function *function) {
    EACH (struct variable, variable, function->variables)
        if (variable_is_tracked(variable) && variable->parameter < 0)
            put(printer, "\nclsan_object clsan_o%d = clsan_nameless();", variable->id);
    EACH (struct node, node, function->nodes)
        if (has_temporary(node)) put(printer, "\nclsan_object clsan_t%d = clsan_nameless();", node->id);
}

/* `value`, as a `type`, leaving its object in the companion or temporary that `letter` and `id` name. */
static void put_noting(struct printer *printer, const struct node *value, const struct type *type, const char *letter,
                       int id) {
    if (is_braced(printer, value)) put(printer, "%N", value);
    else if (origin_is_settled(value)) put(printer, "(clsan_%s%d = %O, (%T)(%N))", letter, id, value, type, value);
    else
        put(printer, "({%T clsan_n%d = (%N); clsan_%s%d = %O; clsan_n%d;})", type, value->id, value, letter, id, value,
            value->id);
}

static void put_value_noting(struct printer *printer, const struct node *node, const struct variable *variable) {
    const struct node *value = node->kids[node->count - 1];
    int at = node->first;
    if (node->kind == NODE_ASSIGN) {
        put(printer, "%N", node->kids[0]);
        at = node->kids[0]->last + 1;
    }
    put_tokens(printer, printer->function->unit, at, value->first - 1);
    put_noting(printer, value, variable->type, "o", variable->id);
    put_tokens(printer, printer->function->unit, value->last + 1, node->last);
}

static bool put_temporary(struct printer *printer, const struct node *node) {
    if (!has_temporary(node) || is_braced(printer, node) || printer->noting == node) return false;
    if (node->kind == NODE_CONDITIONAL) {
        put(printer, "((%N) ? ", node->kids[0]);
        put_noting(printer, node->kids[1], node->type, "t", node->id);
        put(printer, " : ");
        put_noting(printer, node->kids[2], node->type, "t", node->id);
        put(printer, ")");
        return true;
    }
    const struct node *outer = printer->noting;
    printer->noting = node;
    put(printer, "({%T clsan_u%d = (%N); clsan_t%d = ", node->type, node->id, node, node->id);
    printer->noting = outer;
    if (node->kind == NODE_CALL) put(printer, "clsan->returned");
    else put(printer, "clsan_unknown(%Aclsan_u%d)", (int)node->type->element->space, node->id);
    put(printer, "; clsan_u%d;})", node->id);
    return true;
}

/* A private variable becomes known to look-ups when its address is taken. */
static bool put_escape(struct printer *printer, const struct node *node) {
    const struct variable *variable = node->kind == NODE_ADDRESS ? lvalue_variable(node->kids[0]) : NULL;
    if (!variable || variable->lookup < 0 || variable->facts.space != AS_PRIVATE) return false;
    put(printer, "(");
    put_known(printer, variable);
    put(printer, ", ");
    put_plain(printer, node);
    put(printer, ")");
    return true;
}

bool put_origin_change(struct printer *printer, const struct node *node) {
    if (!type_has_origin(node->type) || is_fixed(node)) return false;
    const struct variable *variable = node->kind == NODE_DEFINE && node->count ? node->variable : NULL;
    if (node->kind == NODE_ASSIGN && node->kids[0]->kind == NODE_VARIABLE) variable = node->kids[0]->variable;
    if (!variable || !variable_is_tracked(variable))
        return node->kind != NODE_DEFINE && (put_temporary(printer, node) || put_escape(printer, node));
    put_value_noting(printer, node, variable);
    return true;
}
