/* Bounds that hold in every launch. Unrolled code has tens of thousands of accesses like `w[3]`, to arrays that its
 * helpers are handed, and leaving them unchecked is most of what keeps a twin quick to build. */
#include "rewriter/analyse/analyse.h"

static const int64_t UNBOUNDED = INT32_MAX;

static int64_t type_most(const struct type *type) {
    return type_is_integer(type) && !type->is_signed && type->size < 4 ? ((int64_t)1 << 8 * type->size) - 1 : UNBOUNDED;
}

/* The largest value of an integer that cannot be negative; else UNBOUNDED. */
static int64_t most(const struct node *node) {
    if (node->is_constant && !node->is_drivers_own)
        return node->value >= 0 && node->value < UNBOUNDED ? node->value : UNBOUNDED;
    if (!type_is_integer(node->type)) return UNBOUNDED;
    if (node->kind == NODE_CAST && node->type->size >= 4) return most(node->kids[0]);
    if (node->kind != NODE_BINARY) return type_most(node->type);
    int64_t left = most(node->kids[0]), right = most(node->kids[1]);
    bool by_constant =
        node->kids[1]->is_constant && !node->is_drivers_own && right > 0 && right < UNBOUNDED && !node->type->is_signed;
    if (node->op == CXBinaryOperator_And) return MIN(left, right);
    if (node->op == CXBinaryOperator_Rem && by_constant) return right - 1;
    if (node->op == CXBinaryOperator_Shr && by_constant && node->type->size == 4 && right < 32)
        return UINT32_MAX >> right;
    return UNBOUNDED;
}

bool is_surely_below(const struct node *integer, int64_t limit) { return most(integer) < MIN(limit, UNBOUNDED); }

static int64_t bytes_remaining_past(const struct node *node) {
    const struct node *base = base_operand(node);
    int64_t index = most(index_operand(node));
    return index == UNBOUNDED ? 0 : MAX(bytes_remaining_of(base) - index * base->type->element->size, 0);
}

int64_t bytes_remaining_of(const struct node *node) {
    const struct node *inner;
    switch (provenance_step(node, &inner)) {
    case PROVENANCE_OBJECT: return node->variable->type->size;
    case PROVENANCE_VARIABLE:
        return node->kind == NODE_LOAD && !inner->variable->assigned ? inner->variable->bytes_remaining : 0;
    case PROVENANCE_INNER:
        if (node->kind == NODE_MEMBER) return MAX(bytes_remaining_of(inner) - node->value, 0);
        if (node->kind == NODE_BINARY) return node->op == CXBinaryOperator_Add ? bytes_remaining_past(node) : 0;
        if (node->kind == NODE_SUBSCRIPT) return bytes_remaining_past(node);
        return node->kind == NODE_BUILTIN ? 0 : bytes_remaining_of(inner);
    default: return 0;
    }
}

void measure_bytes_remaining(struct kernel *kernel) {
    EACH (struct function, function, kernel->functions)
        EACH (struct variable, parameter, function->parameters)
            parameter->bytes_remaining = function == kernel->entry ? 0 : INT64_MAX;
    for (unsigned callers_first = kernel->functions->len; callers_first--;) {
        const struct function *function = kernel->functions->pdata[callers_first];
        EACH (struct node, node, function->nodes) {
            if (node->kind == NODE_DEFINE && node->count && node->type->kind == TYPE_POINTER)
                node->variable->bytes_remaining = bytes_remaining_of(node->kids[0]);
            for (int i = 0; node->kind == NODE_CALL && i < node->count; i++) {
                struct variable *parameter = node->callee->parameters->pdata[i];
                if (parameter->type->kind == TYPE_POINTER)
                    parameter->bytes_remaining = MIN(parameter->bytes_remaining, bytes_remaining_of(node->kids[i]));
            }
        }
    }
}
