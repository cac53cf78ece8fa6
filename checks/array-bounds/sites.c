/* An index must stay inside the row, member array or vector that it is applied to. An array that is a whole variable
 * needs nothing here, as its bounds are the object's. */
#include "rewriter/analyse/preconditions.h"

#include <string.h>

static bool is_decay(const struct node *node) {
    return node->kind == NODE_ADDRESS && node->kids[0]->type->kind == TYPE_ARRAY && node->type->kind == TYPE_POINTER &&
           node->type->element->kind == node->kids[0]->type->element->kind &&
           node->type->element->size == node->kids[0]->type->element->size;
}

/* What a subscript, or a `*(array + index)`, indexes; NULL if that is no array and no vector. */
static const struct node *array_of(const struct node *sum) {
    if (is_in_vector(sum)) return sum->kids[0];
    const struct node *base = base_operand(sum);
    while (base->kind == NODE_CAST && !base->is_explicit && !base->is_null) base = base->kids[0];
    return is_decay(base) ? base->kids[0] : NULL;
}

/* A struct may end in an array of 0 or 1 that stands for as many elements as were allocated. */
static bool is_open_ended(struct unit *unit, const struct node *array) {
    if (array->type->count < 1) return true;
    if (array->type->count > 1 || array->kind != NODE_MEMBER) return false;
    const struct type *record = array->kids[0]->type;
    const char *rest = type_layout(unit, record) + MIN(array->value + array->type->size, record->size);
    return strspn(rest, ".") == strlen(rest);
}

/* The site of the access that the element is, or is part of. */
static const struct site *access_through(const struct node *node) {
    for (; node && !node->site; node = node->parent)
        if (!node->is_lvalue && node->type->kind != TYPE_POINTER) return NULL;
    return node && site_is_access(&node->site->facts) ? node->site : NULL;
}

/* `&row[count]` is the row's end, unless a built-in then accesses it. */
static bool only_gives_address(const struct node *element) {
    const struct node *pointer = element->parent;
    if (pointer->kind != NODE_ADDRESS) return false;
    if (is_decay(pointer)) return !access_through(element);
    while (!pointer->site && pointer->parent->kind == NODE_CAST) pointer = pointer->parent;
    return !pointer->site || pointer->site->facts.is_async_copy;
}

void find_array_bounds(struct site_search *search, struct node *node) {
    const struct node *sum = node->kind == NODE_DEREFERENCE ? node->kids[0] : node;
    if (sum == node ? node->kind != NODE_SUBSCRIPT : sum->kind != NODE_BINARY || sum->op != CXBinaryOperator_Add)
        return;
    const struct node *array = array_of(sum);
    if (!array || !array->is_lvalue || array->variable || is_open_ended(search->function->unit, array)) return;
    struct site *site = require_inside(search, index_operand(sum), 0, array->type->count - !only_gives_address(node));
    if (!site) return;
    const struct site *access = access_through(node);
    site->facts.size = array->type->count;
    site->facts.leads_to = access ? access->index + 1 : 0;
    site->name = array->kind == NODE_MEMBER        ? g_strdup_printf("the member '%s'", array->name)
                 : array->type->kind == TYPE_ARRAY ? "a row"
                                                   : "a vector";
}
