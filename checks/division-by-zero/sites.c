/* An integer divisor must not be 0. The twin divides by 1 instead, so that a device which would trap goes on. */
#include "rewriter/analyse/preconditions.h"

void find_division_by_zero(struct site_search *search, struct node *node) {
    if (!applies_operator(node, CXBinaryOperator_Div) && !applies_operator(node, CXBinaryOperator_Rem)) return;
    require_outside(search, node->kids[1], 0, 0, 1);
}
