#include "layer/twin/partner.h"

#include "device/cell.h"

#include <sys/param.h>

void fault_global_id(const struct outcome *outcome, const struct clsan_fault_entry *entry, uint64_t global_id[3]) {
    uint64_t who = entry->who;
    for (size_t i = 0; i < 3; i++) {
        global_id[i] = outcome->launch->offset[i] + who % outcome->launch->global_size[i];
        who /= outcome->launch->global_size[i];
    }
}

static uint kind_of(const struct clsan_fault_entry *entry, const struct site_facts *site) {
    if (site_counts_as_atomic(site) && !(site->is_narrow && (entry->detail & CLSAN_SCOPE_CELL)))
        return site->writes ? CLSAN_ATOMIC : CLSAN_ATOMIC_LOAD;
    return site->writes ? CLSAN_WRITE : CLSAN_READ;
}

/* The site with this code, if an access there clashes with the entry's. */
static const struct site_facts *clashing_site(const struct outcome *outcome, const struct clsan_fault_entry *entry,
                                              uint code) {
    const struct kernel_facts *facts = &outcome->kernel->facts;
    bool is_local = entry->detail & CLSAN_LOCAL_CELL;
    for (const struct site_facts *site = facts->sites; code && site < facts->sites + facts->site_count; site++)
        if (site->race_code == code && (site->space == AS_GENERIC || (site->space == AS_LOCAL) == is_local))
            return clsan_clash(kind_of(entry, &facts->sites[fault_site(entry)]), kind_of(entry, site)) ? site : NULL;
    return NULL;
}

/* Undoes clsan_number_item. How a driver forms sub-groups is only plain in one dimension. */
static bool locate(const struct outcome *outcome, const struct clsan_fault_entry *entry, uint64_t item,
                   uint64_t global_id[3]) {
    const struct launch *launch = outcome->launch;
    const uint *local = outcome->results->local_size, stride = outcome->results->item_stride;
    if (!stride || (outcome->kernel->facts.traits.has_sub_group_barriers && local[1] * local[2] > 1)) return false;
    uint64_t group = item / stride, number = item % stride, own[3];
    fault_global_id(outcome, entry, own);
    for (size_t i = 0; i < 3; i++) {
        uint64_t groups = howmany(launch->global_size[i], local[i]);
        uint64_t group_id = entry->detail & CLSAN_LOCAL_CELL ? (own[i] - launch->offset[i]) / local[i] : group % groups;
        global_id[i] = launch->offset[i] + group_id * local[i] + number % local[i];
        group /= groups;
        number /= local[i];
    }
    return number == 0;
}

struct partner partner_of(const struct outcome *outcome, const struct clsan_fault_entry *entry) {
    struct clsan_state state =
        clsan_unpack(outcome->plan->cell_layout[!!(entry->detail & CLSAN_LOCAL_CELL)], entry->extra);
    if (kind_of(entry, &outcome->kernel->facts.sites[fault_site(entry)]) == CLSAN_WRITE) clsan_count_watchers(&state);
    bool other_group = entry->detail & CLSAN_OTHER_GROUP, is_fence = fault_of(entry) == CLSAN_FAULT_MISSING_FENCE;
    bool names_stranger = other_group || ((entry->detail & CLSAN_OTHER_ITEM) && state.scope != CLSAN_GRID);
    struct partner partner = {.relation = other_group || state.scope == CLSAN_GRID ? RELATION_DIFFERENT_GROUPS
                                                                                   : RELATION_SAME_GROUP};
    if (names_stranger && state.now) partner.site = clashing_site(outcome, entry, state.site);
    if (partner.site)
        partner.has_global_id = !partner.site->is_async_copy && locate(outcome, entry, state.item, partner.global_id);
    if (!partner.site && (names_stranger || state.scope != CLSAN_ITEM))
        partner.site = clashing_site(outcome, entry, state.peer);
    if (!partner.site && (other_group || is_fence || state.near))
        partner.site = clashing_site(outcome, entry, state.past_site);
    return partner;
}
