#include "layer/twin/faults.h"

#include "common/options.h"
#include "layer/twin/partner.h"
#include "layer/twin/unset.h"

/* With no default, so that a new fault without a kind does not compile. */
enum kind fault_finding_kind(const struct outcome *outcome, const struct clsan_fault_entry *entry) {
    switch (fault_of(entry)) {
    case CLSAN_FAULT_BOUNDS: return KIND_OUT_OF_BOUNDS;
    case CLSAN_FAULT_ALIGNMENT: return KIND_MISALIGNED_ACCESS;
    case CLSAN_FAULT_FLAGS: return KIND_ACCESS_FLAGS;
    case CLSAN_FAULT_UNWRITTEN: return KIND_UNINITIALIZED_READ;
    case CLSAN_FAULT_RACE: return KIND_DATA_RACE;
    case CLSAN_FAULT_SAME_VALUE: return KIND_SAME_VALUE_RACE;
    case CLSAN_FAULT_MISSING_FENCE: return KIND_MISSING_FENCE;
    case CLSAN_FAULT_LANES: return KIND_VECTOR_LANE_SHARING;
    case CLSAN_FAULT_DIVERGENCE: return KIND_BARRIER_DIVERGENCE;
    case CLSAN_FAULT_COPY: return KIND_UNFINISHED_COPY;
    case CLSAN_FAULT_USE: return KIND_UNINITIALIZED_USE;
    case CLSAN_FAULT_VALUE: return (enum kind)outcome->kernel->facts.sites[fault_site(entry)].check;
    case CLSAN_FAULT_NONE:
    case CLSAN_FAULTS: break;
    }
    return KIND_COUNT;
}

bool fault_is_race(const struct clsan_fault_entry *entry) {
    return fault_of(entry) >= CLSAN_FAULT_RACE && fault_of(entry) <= CLSAN_FAULT_LANES;
}

bool fault_is_sound(const struct outcome *outcome, const struct clsan_fault_entry *entry) {
    return fault_of(entry) && fault_of(entry) < CLSAN_FAULTS && fault_site(entry) < outcome->kernel->facts.site_count;
}

const struct site_facts *outcome_site(const struct outcome *outcome, uint64_t index) {
    return index < outcome->kernel->facts.site_count ? &outcome->kernel->facts.sites[index] : NULL;
}

const struct surveyed *fault_object(const struct outcome *outcome, const struct clsan_fault_entry *entry) {
    size_t shared = shared_count(&outcome->kernel->facts);
    size_t index = entry->object < CLSAN_FIRST_INDIRECT ? entry->object : entry->object - CLSAN_FIRST_INDIRECT + shared;
    bool is_listed = entry->object < CLSAN_FIRST_INDIRECT ? index < shared : index < outcome->survey->count;
    return is_listed ? &outcome->survey->objects[index] : NULL;
}

static bool same_family(const struct outcome *outcome, const struct clsan_fault_entry *a,
                        const struct clsan_fault_entry *b) {
    const struct surveyed *first = fault_object(outcome, a), *second = fault_object(outcome, b);
    return first && second && first->family == second->family;
}

/* Whether `other` makes the entry needless or doubtful. What a race leaves in memory and in its cell depends on the
 * schedule, and would make the list of findings do so too. */
static bool is_explained_by(const struct outcome *outcome, const struct clsan_fault_entry *entry,
                            const struct clsan_fault_entry *other) {
    if (other == entry || !fault_is_sound(outcome, other) || !fault_is_race(other)) return false;
    /* A lock of too small a scope is reported by what it fails to guard. */
    if (fault_is_race(entry) && (entry->detail & CLSAN_SCOPE_CELL) && outcome->kernel->facts.traits.has_narrow_fences)
        return fault_of(other) == CLSAN_FAULT_RACE &&
               (other->detail & (CLSAN_SCOPE_CELL | CLSAN_OTHER_GROUP)) == CLSAN_OTHER_GROUP;
    if (!same_family(outcome, entry, other)) return false;
    if (!(options()->checks & KIND_BIT(fault_finding_kind(outcome, other)))) return false;
    if (fault_of(entry) == CLSAN_FAULT_UNWRITTEN)
        return fault_of(other) == CLSAN_FAULT_RACE || fault_of(other) == CLSAN_FAULT_MISSING_FENCE;
    const struct site_facts *site = outcome_site(outcome, fault_site(entry)),
                            *others_partner = partner_of(outcome, other).site;
    if (!site->writes && !partner_of(outcome, entry).site && others_partner) return true;
    bool is_milder = fault_of(entry) != CLSAN_FAULT_RACE && fault_of(other) == CLSAN_FAULT_RACE;
    return is_milder && (fault_site(other) == fault_site(entry) || others_partner == site);
}

/* An index that leaves the whole object is reported as that. */
static bool leads_out_of_bounds(const struct outcome *outcome, const struct clsan_fault_entry *entry) {
    word access = outcome_site(outcome, fault_site(entry))->leads_to;
    if (!access || !(options()->checks & KIND_BIT(KIND_OUT_OF_BOUNDS))) return false;
    for (size_t i = 0; i <= outcome->plan->entry_mask; i++) {
        const struct clsan_fault_entry *other = &outcome_entries(outcome)[i];
        if (fault_of(other) == CLSAN_FAULT_BOUNDS && (word)fault_site(other) == access - 1) return true;
    }
    return false;
}

/* An unset pointer is null in the twin. */
static bool follows_unset_pointer(const struct outcome *outcome, const struct clsan_fault_entry *entry) {
    const struct site_facts *site = outcome_site(outcome, fault_site(entry));
    for (size_t i = 0;
         fault_of(entry) == CLSAN_FAULT_BOUNDS && entry->object == CLSAN_NO_OBJECT && i <= outcome->plan->entry_mask;
         i++) {
        const struct clsan_fault_entry *use = &outcome_entries(outcome)[i];
        const struct site_facts *place =
            unset_variable_of(outcome, use, NULL) ? outcome_site(outcome, fault_site(use)) : NULL;
        if (place && place->file == site->file && place->line == site->line) return true;
    }
    return false;
}

bool fault_is_explained(const struct outcome *outcome, const struct clsan_fault_entry *entry) {
    if (fault_of(entry) == CLSAN_FAULT_USE) return !unset_variable_of(outcome, entry, NULL);
    if (leads_out_of_bounds(outcome, entry) || unset_was_dropped(outcome, entry) ||
        follows_unset_pointer(outcome, entry))
        return true;
    for (size_t i = 0;
         (fault_is_race(entry) || fault_of(entry) == CLSAN_FAULT_UNWRITTEN) && i <= outcome->plan->entry_mask; i++)
        if (is_explained_by(outcome, entry, &outcome_entries(outcome)[i])) return true;
    return false;
}
