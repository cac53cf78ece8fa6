/* The bytes that a load, a store or an update of an lvalue touches. */
#include "rewriter/analyse/sites.h"

#include <string.h>

/* What the types on the way promise of an lvalue's address. A packed struct promises less than its member's type. */
static int64_t lvalue_alignment(const struct node *node) {
    int64_t alignment = node->type->alignment;
    if (node->kind == NODE_MEMBER) alignment = lowest_bit(lvalue_alignment(node->kids[0]) | node->value);
    if (node->kind == NODE_SUBSCRIPT && without_casts(base_operand(node))->kind == NODE_ADDRESS) {
        const struct node *array = without_casts(base_operand(node))->kids[0];
        if (array->type->kind == TYPE_ARRAY && array->type->element->size == node->type->size)
            alignment = lowest_bit(lvalue_alignment(array) | node->type->size);
    }
    return alignment;
}

/* Whether the compiler lets the lvalue alias others of any type, which it would not for a plain pointer to it. */
static bool is_punned(const struct node *node) {
    if (node->type->has_attributes || node->is_in_union || is_in_vector(node)) return true;
    if (node->kind == NODE_MEMBER) return is_punned(node->kids[0]);
    const struct node *base = node->kind == NODE_SUBSCRIPT ? without_casts(base_operand(node)) : NULL;
    return base && base->kind == NODE_ADDRESS && is_punned(base->kids[0]);
}

static void select_lanes(struct site *site, uint32_t lanes) {
    int64_t each = site->type->element->size, first = __builtin_ctz(lanes), count = 32 - __builtin_clz(lanes) - first;
    char *layout = g_strnfill((gsize)(count * each), '.');
    for (int64_t i = 0; i < count; i++)
        if (lanes >> (first + i) & 1) memset(layout + i * each, '-', (size_t)each);
    site->skip = first * each;
    site->facts.size = count * each;
    site->facts.has_holes = __builtin_popcount(lanes) != count;
    site->facts.is_lane_store = site->facts.writes && __builtin_popcount(lanes) != site->type->count;
    site->granule = MIN(site->granule, site->facts.has_holes ? each : lowest_bit(site->skip | site->facts.size));
    site->mask = data_mask(layout, site->facts.size);
}

static void add_lvalue_site(struct kernel *kernel, struct function *function, struct node *lvalue, enum site_kind kind,
                            bool always) {
    const struct node *whole = lvalue;
    uint32_t lanes = lvalue->kind == NODE_SWIZZLE ? swizzle_lanes(lvalue, &whole) : 0;
    const struct type *type = whole->type;
    if (!lvalue->is_lvalue || type->kind == TYPE_IMAGE || type->kind == TYPE_SAMPLER || type->kind == TYPE_VOID) return;
    if (!always && whole->variable && !variable_is_shared(kernel, whole->variable)) return;
    bool in_vector = is_in_vector(whole);

    int64_t alignment = lvalue_alignment(whole);
    struct site site = {.facts = {.kind = kind,
                                  .space = (in_vector ? whole->kids[0]->type : type)->space,
                                  .size = type->size,
                                  .reads = kind != SITE_STORE,
                                  .writes = kind != SITE_LOAD,
                                  .needs_value = true,
                                  .alignment = MIN(alignment, type->alignment)},
                        .type = type,
                        .granule = alignment,
                        .is_packed = alignment < type->named_alignment,
                        .is_punned = is_punned(whole),
                        .mask = data_mask(type_layout(function->unit, type), type->size)};
    if (lanes) select_lanes(&site, lanes);
    if (in_vector) site.facts.is_lane_store = site.facts.writes;
    if (site.facts.is_lane_store) site.vector_size = (in_vector ? whole->kids[0]->type : type)->size;
    site.facts.in_bounds = bytes_remaining_of(whole) >= type->size;
    if (site.facts.space == AS_NONE && always) site.facts.space = AS_PRIVATE;
    add_access(kernel, function, lvalue, site, always);
}

static enum site_kind kind_of(const struct node *access) {
    return access->kind == NODE_LOAD ? SITE_LOAD : access->kind == NODE_ASSIGN ? SITE_STORE : SITE_UPDATE;
}

void add_lvalue(struct kernel *kernel, struct function *function, struct node *access) {
    add_lvalue_site(kernel, function, access->kids[0], kind_of(access), false);
}

void insist_on_site(struct kernel *kernel, struct function *function, struct node *access) {
    if (!access->kids[0]->site) add_lvalue_site(kernel, function, access->kids[0], kind_of(access), true);
}
