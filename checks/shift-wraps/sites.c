/* A shift's count must be below the width of what it shifts, which is at least an int's unless that is a vector. */
#include "rewriter/analyse/preconditions.h"

void find_shift_wraps(struct site_search *search, struct node *node) {
    if (!applies_operator(node, CXBinaryOperator_Shl) && !applies_operator(node, CXBinaryOperator_Shr)) return;
    const struct type *type = node->kids[0]->type;
    int64_t size = type->kind == TYPE_VECTOR ? type->element->size : MAX(type->size, 4);
    require_inside(search, node->kids[1], 0, 8 * size - 1);
}
