/* Turns what was not proved into shadow for objects and switches for sites. */
#include "common/options.h"
#include "device/layout.h"
#include "layer/objects/written.h"
#include "layer/twin/decision.h"

/* With more ranges, the map is cheaper to keep than to fill. */
enum { MANY_RANGES = 16 };

/* What the sites that can run, and are not proved harmless, do to one family of objects. */
enum {
    USE_READ = 1,
    USE_STORE = 2,
    USE_ATOMIC = 4,
    USE_LANES = 8,
    USE_ANY_WRITE = 16,
    USE_UNPROVED_READ = 32,
    USE_MARKS = 64
};

static unsigned proved(const struct strategy *strategy, size_t site) {
    return strategy->has_proof ? strategy->proof.sites[site] : 0;
}

/* The survey's index of a site's target `number`, or SIZE_MAX past the last. */
static size_t target_at(const struct decision *decision, const struct site_facts *site, size_t number) {
    const struct kernel_facts *facts = &decision->kernel->facts;
    if (number < (size_t)site->target_count) return (size_t)facts->targets[(size_t)site->first_target + number];
    size_t index = shared_count(facts) + number - (size_t)site->target_count;
    return site->looks_up && index < decision->survey->count ? index : SIZE_MAX;
}

static bool may_race(const struct site_facts *site) {
    return site_is_access(site) || (site->kind == SITE_IMAGE && site->race_code);
}

static unsigned use_of(const struct site_facts *site, unsigned proofs) {
    unsigned use = (site->writes ? USE_ANY_WRITE : 0) |
                   (site->needs_value && !(proofs & PROVED_INITIALISED) ? USE_UNPROVED_READ : 0);
    if (proofs & PROVED_RACE_FREE) return use;
    if (site->is_narrow) return use | USE_STORE | USE_LANES;
    if (site_counts_as_atomic(site)) return use | (site->writes ? USE_ATOMIC : 0);
    return use | (site->writes ? USE_STORE : USE_READ) | (site->is_lane_store ? USE_LANES : 0);
}

static void gather_uses(const struct decision *decision) {
    const struct kernel_facts *facts = &decision->kernel->facts;
    for (size_t i = 0; i < facts->site_count; i++) {
        const struct site_facts *site = &facts->sites[i];
        if (!may_race(site) || (proved(decision->strategy, i) & PROVED_UNREACHED)) continue;
        for (size_t n = 0, target; (target = target_at(decision, site, n)) != SIZE_MAX; n++)
            decision->uses[decision->survey->objects[target].family] |= use_of(site, proved(decision->strategy, i));
    }
}

/* Whether the host can follow what the launch writes to an argument without a map. */
static bool writes_are_known(const struct decision *decision, size_t index) {
    const struct surveyed *object = &decision->survey->objects[index];
    if (!decision->kernel->facts.objects[index].written) return true;
    if (!decision->strategy->has_proof || options()->no_shortcuts) return false;
    const struct proof_ranges *ranges = &decision->strategy->proof.objects[index];
    if (ranges_cover(&ranges->written, (struct range){0, object->size})) return true;
    return ranges->writes_nothing_else && (ranges->written.count <= MANY_RANGES || !written_has_map(object->memory));
}

static unsigned cells_needed(const struct decision *decision, size_t index, unsigned uses) {
    const struct kernel_facts *facts = &decision->kernel->facts;
    bool may_clash = (uses & USE_STORE) || ((uses & USE_ATOMIC) && (uses & USE_READ));
    if (!may_clash || !(decision->kinds & KINDS_OF_RACE)) return 0;
    bool has_lane_stores = (uses & USE_LANES) && index < shared_count(facts) && facts->objects[index].lane_cell_log2;
    return NEEDS_CELLS | (has_lane_stores ? NEEDS_LANE_CELLS : 0);
}

/* A buffer's map outlives the launch, so it is kept up even where nothing is read from it now. */
static bool needs_map(const struct decision *decision, size_t index, unsigned uses) {
    const struct surveyed *object = &decision->survey->objects[index];
    if (!(decision->kinds & KIND_BIT(KIND_UNINITIALIZED_READ))) return false;
    if (object->space == AS_LOCAL) return uses & USE_UNPROVED_READ;
    if (index >= (size_t)decision->kernel->facts.traits.parameter_count || !object->is_unwritten) return false;
    return (uses & USE_UNPROVED_READ) || ((uses & USE_ANY_WRITE) && !writes_are_known(decision, index));
}

static unsigned needs_of(const struct decision *decision, size_t index) {
    const struct surveyed *object = &decision->survey->objects[index];
    const struct kernel_facts *facts = &decision->kernel->facts;
    bool is_memory = index >= (size_t)facts->traits.parameter_count || facts->objects[index].kind == OBJECT_MEMORY;
    unsigned uses = decision->uses[object->family];
    if (!is_memory && object->memory && facts->objects[index].written)
        return cells_needed(decision, index, uses) ? NEEDS_CELLS | NEEDS_PIXELS : 0;
    if (!object->size || !is_memory) return 0;
    return cells_needed(decision, index, uses) | (needs_map(decision, index, uses) ? NEEDS_MAP : 0);
}

static unsigned checks_for_target(const struct decision *decision, const struct site_facts *site, unsigned proofs,
                                  size_t target) {
    unsigned needs = decision->strategy->needs[target], checks = 0;
    unsigned forbidden = (site->reads ? CLSAN_NO_READS : 0) | (site->writes ? CLSAN_NO_WRITES : 0);
    if (site->kind == SITE_IMAGE) return needs & NEEDS_PIXELS ? CLSAN_CHECK_RACES : 0;
    if ((decision->kinds & KIND_BIT(KIND_ACCESS_FLAGS)) && (decision->survey->objects[target].flags & forbidden))
        checks |= CLSAN_CHECK_FLAGS;
    if ((needs & NEEDS_CELLS) && !(proofs & PROVED_RACE_FREE)) checks |= CLSAN_CHECK_RACES;
    if ((needs & NEEDS_MAP) && (use_of(site, proofs) & (USE_ANY_WRITE | USE_UNPROVED_READ)))
        checks |= CLSAN_CHECK_WRITTEN;
    return checks;
}

static void decide_site(const struct decision *decision, size_t index) {
    struct strategy *strategy = decision->strategy;
    const struct site_facts *site = &decision->kernel->facts.sites[index];
    unsigned proofs = proved(strategy, index), checks = 0;
    if ((proofs & PROVED_UNREACHED) || site->is_certain) return;
    if (site->kind == SITE_USE) return;
    if (site->kind == SITE_ORIGIN) {
        strategy->checks[index] = CLSAN_CHECK_WRITTEN;
        strategy->needs_twin = strategy->has_unset_variables = true;
        return;
    }
    if (site->kind == SITE_BARRIER) {
        bool may_diverge = site_may_diverge(site) && !(proofs & PROVED_CONVERGENT) &&
                           (decision->kinds & KIND_BIT(KIND_BARRIER_DIVERGENCE));
        strategy->may_diverge |= may_diverge && !site->is_of_sub_group;
        strategy->checks[index] = may_diverge && site->is_of_sub_group ? CLSAN_CHECK_BOUNDS : 0;
        strategy->needs_twin |=
            strategy->checks[index] || (site->is_async_copy && (decision->kinds & KIND_BIT(KIND_UNFINISHED_COPY)));
        return;
    }
    for (size_t n = 0, target; may_race(site) && (target = target_at(decision, site, n)) != SIZE_MAX; n++)
        checks |= checks_for_target(decision, site, proofs, target);
    if (site->alignment && !(proofs & PROVED_ALIGNED) && (decision->kinds & KIND_BIT(KIND_MISALIGNED_ACCESS)))
        checks |= CLSAN_CHECK_ALIGNMENT;
    strategy->needs_twin |= checks != 0;
    /* Any twin keeps to the bounds, for the sake of its own shadow. */
    bool is_value = site->kind == SITE_VALUE;
    if (!site->in_bounds && !(proofs & (is_value ? PROVED_PRECONDITION : PROVED_IN_BOUNDS))) {
        checks |= CLSAN_CHECK_BOUNDS;
        strategy->needs_twin |= is_value || (decision->kinds & KIND_BIT(KIND_OUT_OF_BOUNDS));
    }
    strategy->checks[index] = (uint8_t)checks;
}

static bool reaches_marked_memory(const struct decision *decision, const struct site_facts *site) {
    for (size_t n = 0, target; site_is_access(site) && (target = target_at(decision, site, n)) != SIZE_MAX; n++)
        if (decision->uses[target] & USE_MARKS) return true;
    return false;
}

/* An unset value that is stored in local memory is kept in its map, which every access to it must then use. */
static void decide_following(const struct decision *decision) {
    const struct kernel_facts *facts = &decision->kernel->facts;
    struct strategy *strategy = decision->strategy;
    uint64_t origins = 0;
    for (size_t i = 0; i < facts->site_count; i++)
        if (facts->sites[i].origin && (strategy->checks[i] & CLSAN_CHECK_WRITTEN) &&
            !(proved(strategy, i) & PROVED_INITIALISED && site_is_access(&facts->sites[i])))
            origins |= (uint64_t)1 << (facts->sites[i].origin - 1);
    strategy->follows = origins;
    for (size_t i = 0; origins && i < facts->site_count; i++) {
        const struct site_facts *site = &facts->sites[i];
        if (!site->writes || !((uint64_t)site->origins & origins) || (proved(strategy, i) & PROVED_UNREACHED)) continue;
        for (size_t n = 0, target; (target = target_at(decision, site, n)) != SIZE_MAX; n++) {
            if (decision->survey->objects[target].space != AS_LOCAL || !decision->survey->objects[target].size)
                continue;
            decision->uses[target] |= USE_MARKS;
            strategy->needs[target] |= NEEDS_MAP;
            strategy->marks_local_memory = true;
        }
    }
    for (size_t i = 0; strategy->marks_local_memory && i < facts->site_count; i++)
        if (reaches_marked_memory(decision, &facts->sites[i])) strategy->checks[i] |= CLSAN_CHECK_WRITTEN;
}

void decide_checks(const struct decision *decision) {
    gather_uses(decision);
    for (size_t i = 0; i < decision->survey->count; i++) decision->strategy->needs[i] = (uint8_t)needs_of(decision, i);
    for (size_t i = 0; i < decision->kernel->facts.site_count; i++) decide_site(decision, i);
    decide_following(decision);
}
