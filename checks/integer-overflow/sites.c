/* Signed arithmetic must stay inside its type, and the factors of mul24 and mad24 inside 24 bits. Shifts and atomics
 * wrap by definition. */
#include "rewriter/analyse/preconditions.h"

#include <string.h>

static void require_24_bits(struct site_search *search, struct node *call) {
    for (int i = 0; i < 2; i++) {
        int64_t least = component_type(call->kids[i])->is_signed ? -(1 << 23) : 0;
        struct site *site = require_inside(search, call->kids[i], least, least + (1 << 24) - 1);
        if (site) site->name = call->name;
    }
}

void find_integer_overflow(struct site_search *search, struct node *node) {
    if (node->kind == NODE_BUILTIN && node->count >= 2 &&
        (!strcmp(node->name, "mul24") || !strcmp(node->name, "mad24")))
        require_24_bits(search, node);
    if (!arithmetic_sign(node)) return;
    /* An update computes in the type that its right operand has been given. */
    const struct node *last = node->kids[node->count - 1];
    const struct type *type = component_type(last), *first = component_type(node->kids[0]);
    if (type_is_wide_integer(type) && type->is_signed) leave_untested(search);
    if (type->kind != TYPE_INTEGER || !type->is_signed || first->kind != TYPE_INTEGER) return;
    if (first->clang.kind == CXType_Enum || (type->size < 4 && node->type->kind != TYPE_VECTOR)) return;
    if (strchr("/%", arithmetic_sign(node)) && last->is_constant && last->value != -1) return;
    struct site *site = REQUIRE_TEST(search, {0});
    if (site) site->facts.size = type->size;
}
