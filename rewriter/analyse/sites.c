/* Finds the accesses to memory, and the barriers, that the twin may have to check. */
#include "rewriter/analyse/analyse.h"
#include "rewriter/analyse/builtins.h"
#include "rewriter/parse/refuse.h"

#include <string.h>

enum { LONGEST_LATE_LOAD = 64, MOST_SITES = 1 << 19 };

static int64_t lowest_bit(int64_t value) { return value & -value; }

struct site *add_site(struct kernel *kernel, struct function *function, struct node *node, struct site site) {
    if (kernel->sites->len >= MOST_SITES) refuse("the kernel has more than the limit of %d accesses", MOST_SITES);
    site.index = (int)kernel->sites->len;
    site.node = node;
    site.function = function;
    struct site *added = g_memdup2(&site, sizeof site);
    g_ptr_array_add(kernel->sites, added);
    if (site.facts.kind == SITE_VALUE) return added;
    function->has_sites = true;
    return node->site = added;
}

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

/* A bit is set only if all of the bytes that it stands for hold data. */
static uint64_t data_mask(const char *layout, int64_t size) {
    int64_t each = (size + 63) / 64;
    uint64_t mask = UINT64_MAX;
    for (int64_t i = 0; i < size; i++)
        if (layout[i] == '.') mask &= ~((uint64_t)1 << i / each);
    return mask;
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

/* Keeps an access only if something about it could be wrong. */
static void add_access(struct kernel *kernel, struct function *function, struct node *node, struct site site,
                       bool always) {
    site.origins = origins_of(node);
    site.facts.looks_up = site.origins.unknown;
    site.facts.needs_value &= site.facts.reads;
    bool reaches_shared = site.origins.unknown;
    EACH_ORIGIN (object, site.origins) reaches_shared |= variable_is_shared(kernel, object);
    if (site.origins.nameless && !kernel->unseen) kernel->unseen = "a pointer comes from nothing that clsan follows";
    if (site.facts.alignment == 1 || (!site.origins.misaligned && site.facts.space != AS_GLOBAL))
        site.facts.alignment = 0;
    site.granule = MIN(lowest_bit(site.granule | site.facts.size), WIDEST_GRANULE);
    site.reaches_shared = reaches_shared;
    bool has_one_origin =
        origin_list(site.origins)->len == 1 && !site.origins.unknown && !site.origins.null && !site.origins.nameless;
    site.facts.may_report_late = site.facts.kind == SITE_LOAD && site.facts.space == AS_GLOBAL && node->is_lvalue &&
                                 has_one_origin && site.type->size <= LONGEST_LATE_LOAD &&
                                 (node_in_loop(node) || function != kernel->entry);
    /* Helpers lose their parameters' typedefs in the twin, so only a site knows what those say. */
    if (always || reaches_shared || !site.facts.in_bounds || site.facts.alignment ||
        (site.type->has_attributes && node->is_lvalue))
        add_site(kernel, function, node, site);
}

static void add_lvalue(struct kernel *kernel, struct function *function, struct node *lvalue, enum site_kind kind) {
    const struct node *whole = lvalue;
    uint32_t lanes = lvalue->kind == NODE_SWIZZLE ? swizzle_lanes(lvalue, &whole) : 0;
    const struct type *type = whole->type;
    if (!lvalue->is_lvalue || type->kind == TYPE_IMAGE || type->kind == TYPE_SAMPLER || type->kind == TYPE_VOID) return;
    if (whole->variable && !variable_is_shared(kernel, whole->variable)) return;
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
    site.facts.in_bounds = room_of(whole) >= type->size;
    add_access(kernel, function, lvalue, site, false);
}

static bool result_is_unused(const struct node *node) {
    const struct node *parent = node->parent;
    if (parent->kind == NODE_IF || parent->kind == NODE_SWITCH) return node != parent->kids[0];
    if (parent->kind == NODE_LOOP) return node != parent->test;
    return parent->kind == NODE_BLOCK || parent->kind == NODE_CASE || parent->kind == NODE_LABEL ||
           parent->type->kind == TYPE_VOID;
}

static void add_argument(struct kernel *kernel, struct function *function, struct node *call, int position,
                         enum site_kind kind) {
    const struct builtin *builtin = call->builtin;
    struct node *pointer = call->kids[position];
    const struct type *type = pointer->type->element;
    bool is_exchange =
        strstr(call->name, "_xchg") || strstr(call->name, "atomic_exchange") || strstr(call->name, "lock_test");
    bool is_copy = builtin->kind == BUILTIN_COPY;
    struct site site = {.facts = {.kind = kind,
                                  .space = type->space,
                                  .size = builtin->size,
                                  .alignment = builtin->alignment,
                                  .reads = kind == SITE_ATOMIC ? builtin->reads : kind != SITE_STORE,
                                  .writes = kind == SITE_ATOMIC ? builtin->writes : kind != SITE_LOAD,
                                  .needs_value = !is_exchange || !result_is_unused(call),
                                  .is_async_copy = is_copy},
                        .type = type,
                        .granule = builtin->alignment,
                        .mask = UINT64_MAX};
    if (builtin->offset < 0) {
        site.mask = data_mask(type_layout(function->unit, type), type->size);
        site.facts.in_bounds = !is_copy && room_of(pointer) >= builtin->size;
    }
    add_access(kernel, function, pointer, site, is_copy || kind == SITE_ATOMIC);
}

static void add_image(struct kernel *kernel, struct function *function, struct node *call) {
    bool reads = call->builtin->kind == BUILTIN_IMAGE_READ;
    struct site site = {.facts = {.kind = SITE_IMAGE, .reads = reads, .writes = !reads},
                        .origins = origins_of(call->kids[0])};
    add_site(kernel, function, call, site);
}

static void add_builtin(struct kernel *kernel, struct function *function, struct node *call) {
    const struct builtin *builtin = call->builtin;
    switch (builtin->kind) {
    case BUILTIN_VECTOR_LOAD: add_argument(kernel, function, call, builtin->pointer, SITE_LOAD); return;
    case BUILTIN_COPY: add_argument(kernel, function, call, 1, SITE_LOAD); /* fall through */
    case BUILTIN_VECTOR_STORE:
    case BUILTIN_SECOND_RESULT: add_argument(kernel, function, call, builtin->pointer, SITE_STORE); return;
    case BUILTIN_ATOMIC:
        add_argument(kernel, function, call, 0, builtin->is_plain ? SITE_STORE : SITE_ATOMIC);
        if (builtin->expects_by_pointer) add_argument(kernel, function, call, 1, SITE_UPDATE);
        return;
    case BUILTIN_BARRIER: add_site(kernel, function, call, (struct site){.facts.kind = SITE_BARRIER}); return;
    case BUILTIN_IMAGE_READ:
    case BUILTIN_IMAGE_WRITE: add_image(kernel, function, call); return;
    case BUILTIN_UNSEEN:
        kernel->unseen = g_strdup_printf("'%s' uses memory in a way that clsan does not follow", call->name);
        return;
    case BUILTIN_PURE:
    case BUILTIN_OBSERVER:
    case BUILTIN_QUERY:
    case BUILTIN_SUB_GROUP_BARRIER:
    case BUILTIN_FENCE:
    case BUILTIN_COLLECTIVE:
    case BUILTIN_WAIT:
    case BUILTIN_SAME_POINTER: return;
    }
}

void find_accesses(struct kernel *kernel) {
    EACH_NODE (node, kernel) {
        if (node->kind == NODE_LOAD) add_lvalue(kernel, function, node->kids[0], SITE_LOAD);
        if (node->kind == NODE_ASSIGN) add_lvalue(kernel, function, node->kids[0], SITE_STORE);
        if (node->kind == NODE_UPDATE) add_lvalue(kernel, function, node->kids[0], SITE_UPDATE);
        if (node->kind == NODE_BUILTIN) add_builtin(kernel, function, node);
        if (node->kind == NODE_ASM) note_assembly(kernel, function, node);
        if (node->kind == NODE_CALL) function->has_sites |= node->callee->has_sites;
    }
}
