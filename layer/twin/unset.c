#include "layer/twin/unset.h"

#include "layer/twin/faults.h"

static bool came_from(const struct outcome *outcome, const struct clsan_fault_entry *use,
                      const struct site_facts *origin) {
    if (fault_of(use) != CLSAN_FAULT_USE || !fault_is_sound(outcome, use) || !origin->origin) return false;
    uint64_t may_reach = (uint64_t)outcome_site(outcome, fault_site(use))->origins;
    return (may_reach >> (origin->origin - 1) & 1) &&
           (fault_variant(use) << 1 & (unsigned)CLSAN_MARK(origin->origin - 1));
}

const struct clsan_fault_entry *unset_use_of(const struct outcome *outcome, const struct clsan_fault_entry *read) {
    const struct clsan_fault_entry *first = NULL;
    for (size_t i = 0; i <= outcome->plan->entry_mask; i++) {
        const struct clsan_fault_entry *use = &outcome_entries(outcome)[i];
        if (came_from(outcome, use, outcome_site(outcome, fault_site(read))) &&
            (!first || fault_site(use) < fault_site(first)))
            first = use;
    }
    return first;
}

bool unset_was_dropped(const struct outcome *outcome, const struct clsan_fault_entry *entry) {
    return outcome->follows && fault_of(entry) == CLSAN_FAULT_UNWRITTEN && fault_is_sound(outcome, entry) &&
           outcome_site(outcome, fault_site(entry))->origin && !unset_use_of(outcome, entry);
}

const struct site_facts *unset_variable_of(const struct outcome *outcome, const struct clsan_fault_entry *use,
                                           const struct site_facts *previous) {
    const struct kernel_facts *facts = &outcome->kernel->facts;
    for (const struct site_facts *site = previous ? previous + 1 : facts->sites;
         site < facts->sites + facts->site_count; site++)
        if (site->kind == SITE_ORIGIN && came_from(outcome, use, site)) return site;
    return NULL;
}

bool unset_any_dropped(const struct outcome *outcome) {
    for (size_t i = 0; outcome->results->any && i <= outcome->plan->entry_mask; i++)
        if (unset_was_dropped(outcome, &outcome_entries(outcome)[i])) return true;
    return outcome->results->gaps & CLSAN_HAS_READ_UNSET;
}
