#include "rewriter/analyse/sites.h"

#include "rewriter/parse/refuse.h"

struct site *add_site(struct kernel *kernel, struct function *function, struct node *node, struct site site) {
    if (kernel->sites->len >= CLSAN_MOST_SITES)
        refuse("the kernel has more than the limit of %d accesses", CLSAN_MOST_SITES);
    site.index = (int)kernel->sites->len;
    site.node = node;
    site.function = function;
    struct site *added = g_memdup2(&site, sizeof site);
    g_ptr_array_add(kernel->sites, added);
    if (site.facts.kind >= SITE_USE) return added;
    function->has_sites = true;
    return node->site = added;
}

uint64_t data_mask(const char *layout, int64_t size) {
    int64_t each = (size + 63) / 64;
    uint64_t mask = UINT64_MAX;
    for (int64_t i = 0; i < size; i++)
        if (layout[i] == '.') mask &= ~((uint64_t)1 << i / each);
    return mask;
}

void add_access(struct kernel *kernel, struct function *function, struct node *node, struct site site, bool always) {
    site.points_to = points_to_of(node);
    site.facts.looks_up = site.points_to.unknown;
    site.facts.needs_value &= site.facts.reads;
    bool reaches_shared = site.points_to.unknown;
    EACH_POINTEE (object, site.points_to) reaches_shared |= variable_is_shared(kernel, object);
    if (site.points_to.nameless && !kernel->unseen) kernel->unseen = "a pointer comes from nothing that clsan follows";
    if (site.facts.alignment == 1 || (!site.points_to.misaligned && site.facts.space != AS_GLOBAL))
        site.facts.alignment = 0;
    site.granule = MIN(lowest_bit(site.granule | site.facts.size), WIDEST_GRANULE);
    site.reaches_shared = reaches_shared;
    bool has_one_pointee = pointees(site.points_to)->len == 1 && !site.points_to.unknown && !site.points_to.null &&
                           !site.points_to.nameless;
    site.facts.may_defer_report = site.facts.kind == SITE_LOAD && site.facts.space == AS_GLOBAL && node->is_lvalue &&
                                  has_one_pointee && site.type->size <= CLSAN_LONGEST_DEFERRED_LOAD &&
                                  (node_in_loop(node) || function != kernel->entry);
    /* Helpers lose their parameters' typedefs in the twin, so only a site knows what those say. */
    if (always || reaches_shared || !site.facts.in_bounds || site.facts.alignment ||
        (site.type->has_attributes && node->is_lvalue))
        add_site(kernel, function, node, site);
}

void find_accesses(struct kernel *kernel) {
    EACH_NODE (node, kernel) {
        if (is_access(node)) add_lvalue(kernel, function, node);
        if (node->kind == NODE_BUILTIN) add_builtin(kernel, function, node);
        if (node->kind == NODE_ASM) note_assembly(kernel, function, node);
    }
}
