#include "layer/twin/strategy.h"

#include "common/options.h"
#include "device/layout.h"
#include "layer/objects/written.h"

/* With fewer groups, checking them all is cheap. With more ranges, the map is cheaper to keep than to fill. */
enum { MANY_GROUPS = 64, MANY_RANGES = 16 };

/* What the sites that can run, and are not proved harmless, do to one family of objects. */
enum { USE_READ = 1, USE_STORE = 2, USE_ATOMIC = 4, USE_LANES = 8, USE_ANY_WRITE = 16, USE_UNPROVED_READ = 32 };

struct decision {
    const struct launch *launch;
    const struct twin_kernel *kernel;
    const struct survey *survey;
    struct strategy *strategy;
    kind_set kinds;
    uint8_t *uses; /* by family */
};

static unsigned proved(const struct strategy *strategy, size_t site) {
    return strategy->has_proof ? strategy->proof.sites[site] : 0;
}

static unsigned wanted_proofs(kind_set kinds) {
    return PROVED_IN_BOUNDS | (kinds & KIND_BIT(KIND_MISALIGNED_ACCESS) ? PROVED_ALIGNED : 0) |
           (kinds & KINDS_OF_RACE ? PROVED_RACE_FREE : 0) |
           (kinds & KIND_BIT(KIND_UNINITIALIZED_READ) ? PROVED_INITIALISED : 0) |
           (kinds & KIND_BIT(KIND_BARRIER_DIVERGENCE) ? PROVED_CONVERGENT : 0);
}

static bool has_relatives(const struct survey *survey, size_t index) {
    for (size_t i = 0; i < survey->count; i++)
        if (i != index && survey->objects[i].family == survey->objects[index].family) return true;
    return false;
}

static void describe_for_proof(const struct decision *decision, size_t index, struct proof_object *to,
                               struct ranges *initialised) {
    const struct object_facts *facts = &decision->kernel->facts.objects[index];
    *to = (struct proof_object){.size = (uint64_t)facts->size, .alignment = (uint64_t)facts->alignment};
    if (index >= shared_count(&decision->kernel->facts)) return;
    const struct surveyed *object = &decision->survey->objects[index];
    *to = (struct proof_object){.size = object->size, .start = object->start, .alignment = object->alignment};
    if (facts->kind == OBJECT_VALUE) to->value = decision->launch->args[index].value;
    if (!object->memory || facts->kind != OBJECT_MEMORY) return;
    to->root = has_relatives(decision->survey, index) ? object->family + 1 : 0;
    to->origin = object->memory->origin;
    to->wants_ranges = decision->launch->wants_footprints || (object->is_unwritten && facts->written);
    if (!object->is_unwritten) return;
    written_ranges(object->memory, initialised);
    to->initialised = initialised;
}

static void prove(const struct decision *decision) {
    const struct launch *launch = decision->launch;
    const struct kernel_facts *facts = &decision->kernel->facts;
    struct proof_object *objects = calloc(facts->object_count + 1, sizeof *objects);
    struct ranges *initialised = calloc(facts->object_count + 1, sizeof *initialised);
    struct proof_launch given = {.dimensions = launch->dimensions,
                                 .objects = objects,
                                 .wanted = wanted_proofs(launch->wants_footprints ? 0 : decision->kinds)};
    for (size_t i = 0; i < 3; i++) {
        given.offset[i] = launch->offset[i];
        given.global_size[i] = launch->global_size[i];
        given.local_size[i] = launch->local_size[i];
    }
    if (objects && initialised) {
        for (size_t i = 0; i < facts->object_count; i++) describe_for_proof(decision, i, &objects[i], &initialised[i]);
        decision->strategy->has_proof = proof_make(facts, &given, &decision->strategy->proof);
        for (size_t i = 0; i < facts->object_count; i++) ranges_clear(&initialised[i]);
    }
    /* Without shortcuts the proof still gives the footprints. */
    if (decision->strategy->has_proof && options()->no_shortcuts)
        memset(decision->strategy->proof.sites, 0, facts->site_count);
    free(initialised);
    free(objects);
}

/* The survey's index of a site's target `number`, or SIZE_MAX past the last. */
static size_t target_at(const struct decision *decision, const struct site_facts *site, size_t number) {
    const struct kernel_facts *facts = &decision->kernel->facts;
    if (number < (size_t)site->target_count) return (size_t)facts->targets[(size_t)site->first_target + number];
    size_t index = shared_count(facts) + number - (size_t)site->target_count;
    return site->looks_up && index < decision->survey->count ? index : SIZE_MAX;
}

static unsigned use_of(const struct site_facts *site, unsigned proofs) {
    unsigned use = (site->writes ? USE_ANY_WRITE : 0) |
                   (site->needs_value && !(proofs & PROVED_INITIALISED) ? USE_UNPROVED_READ : 0);
    if (proofs & PROVED_RACE_FREE) return use;
    if (site->kind == SITE_ATOMIC || site->seeds_swap) return use | (site->writes ? USE_ATOMIC : 0);
    return use | (site->writes ? USE_STORE : USE_READ) | (site->is_lane_store ? USE_LANES : 0);
}

static void gather_uses(struct decision *decision) {
    const struct kernel_facts *facts = &decision->kernel->facts;
    for (size_t i = 0; i < facts->site_count; i++) {
        const struct site_facts *site = &facts->sites[i];
        if (site->kind > SITE_ATOMIC || (proved(decision->strategy, i) & PROVED_UNREACHED)) continue;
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

static unsigned needs_of(const struct decision *decision, size_t index) {
    const struct surveyed *object = &decision->survey->objects[index];
    const struct kernel_facts *facts = &decision->kernel->facts;
    bool is_argument = index < (size_t)facts->traits.parameter_count;
    if (!object->size || (is_argument && facts->objects[index].kind != OBJECT_MEMORY)) return 0;
    unsigned uses = decision->uses[object->family], needs = 0;
    if ((decision->kinds & KINDS_OF_RACE) && ((uses & USE_STORE) || (uses & USE_ATOMIC && uses & USE_READ)))
        needs |= NEEDS_CELLS;
    if (needs && (uses & USE_LANES) && index < shared_count(facts) && facts->objects[index].lane_shift)
        needs |= NEEDS_LANE_CELLS;
    if (!(decision->kinds & KIND_BIT(KIND_UNINITIALIZED_READ))) return needs;
    if (object->space == AS_LOCAL) return needs | (uses & USE_UNPROVED_READ ? NEEDS_MAP : 0);
    if (!is_argument || !object->is_unwritten) return needs;
    return needs |
           ((uses & USE_UNPROVED_READ) || ((uses & USE_ANY_WRITE) && !writes_are_known(decision, index)) ? NEEDS_MAP
                                                                                                         : 0);
}

static unsigned checks_for_target(const struct decision *decision, const struct site_facts *site, unsigned proofs,
                                  size_t target) {
    unsigned needs = decision->strategy->needs[target], checks = 0;
    unsigned forbidden = (site->reads ? CLSAN_NO_READS : 0) | (site->writes ? CLSAN_NO_WRITES : 0);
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
    if (proofs & PROVED_UNREACHED) return;
    if (site->kind == SITE_BARRIER) {
        strategy->may_diverge |= site_may_diverge(site) && !(proofs & PROVED_CONVERGENT) &&
                                 (decision->kinds & KIND_BIT(KIND_BARRIER_DIVERGENCE));
        return;
    }
    for (size_t n = 0, target; site->kind <= SITE_ATOMIC && (target = target_at(decision, site, n)) != SIZE_MAX; n++)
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

static bool groups_are_uniform(const struct launch *launch) {
    for (size_t i = 0; i < 3; i++)
        if (!launch->local_size[i] || launch->global_size[i] % launch->local_size[i]) return false;
    return true;
}

static void decide_shortcuts(const struct decision *decision) {
    struct strategy *strategy = decision->strategy;
    const struct kernel_facts *facts = &decision->kernel->facts;
    word checked = 0, local = 0;
    for (size_t i = 0; i < facts->site_count; i++) {
        const struct site_facts *site = &facts->sites[i];
        bool is_barrier = site->kind == SITE_BARRIER,
             may_be_local = site->space == AS_LOCAL || site->space == AS_GENERIC;
        if (strategy->checks[i] || is_barrier) checked |= site->varies;
        if (is_barrier || (may_be_local && (strategy->checks[i] & (CLSAN_CHECK_RACES | CLSAN_CHECK_WRITTEN))))
            local |= site->varies;
    }
    /* Whether these order two accesses is not told by the sites. */
    bool is_plain = !facts->traits.has_handovers && !facts->traits.has_sub_group_barriers &&
                    !facts->traits.has_async_copies && !options()->no_shortcuts;
    strategy->is_repeatable =
        is_plain && !(checked & VARIES_WITH_DATA) && (decision->launch->local_size[0] || !facts->traits.uses_groups);
    strategy->one_group = is_plain && !(local & (VARIES_WITH_DATA | VARIES_WITH_GROUP)) &&
                          groups_are_uniform(decision->launch) && launch_groups(decision->launch) >= MANY_GROUPS &&
                          !decision->kernel->needs_all_groups;
}

static void destroy(void *record) {
    struct strategy *strategy = record;
    if (strategy->has_proof) proof_free(strategy->facts, &strategy->proof);
}

static struct strategy *decide(const struct launch *launch, const struct twin_kernel *kernel,
                               const struct survey *survey) {
    const struct kernel_facts *facts = &kernel->facts;
    struct strategy *strategy = record_new(sizeof *strategy + facts->site_count + 2 * survey->count, destroy);
    if (!strategy) return NULL;
    strategy->signature = survey->signature;
    strategy->facts = facts;
    strategy->checks = (uint8_t *)(strategy + 1);
    strategy->needs = strategy->checks + facts->site_count;
    struct decision decision = {launch, kernel, survey, strategy, options()->checks, strategy->needs + survey->count};
    if (facts->traits.unseen_orders) decision.kinds &= ~KINDS_OF_RACE;
    if (facts->traits.unseen >= 0) decision.kinds &= ~KIND_BIT(KIND_UNINITIALIZED_READ);
    prove(&decision);
    gather_uses(&decision);
    for (size_t i = 0; i < survey->count; i++) strategy->needs[i] = (uint8_t)needs_of(&decision, i);
    for (size_t i = 0; i < facts->site_count; i++) decide_site(&decision, i);
    decide_shortcuts(&decision);
    return strategy;
}

struct strategy *strategy_for(const struct launch *launch, struct twin_kernel *kernel, const struct survey *survey) {
    if (options()->recheck) return decide(launch, kernel, survey);
    struct strategy **remembered = &kernel->memo[survey->signature.low % MEMO_SIZE];
    if (!*remembered || memcmp(&(*remembered)->signature, &survey->signature, sizeof survey->signature) != 0) {
        record_release(*remembered);
        *remembered = decide(launch, kernel, survey);
    }
    return record_retain(*remembered);
}

static void add_footprint(struct ranges *footprint, const struct ranges *ranges, uint64_t origin) {
    for (size_t i = 0; i < ranges->count; i++)
        ranges_add(footprint, (struct range){origin + ranges->at[i].begin, origin + ranges->at[i].end});
}

void strategy_apply(struct strategy *strategy, struct launch *launch, const struct survey *survey) {
    bool is_new = !atomic_exchange(&strategy->is_applied, true);
    for (size_t i = 0; strategy->has_proof && i < launch->kernel->arg_count; i++) {
        struct memory *memory = survey->objects[i].memory;
        const struct proof_ranges *ranges = &strategy->proof.objects[i];
        if (!memory) continue;
        if (is_new && !options()->no_shortcuts)
            written_by_launch(memory, &ranges->written, strategy->needs[i] & NEEDS_MAP);
    }
}

void strategy_footprints(const struct strategy *strategy, const struct launch *launch, const struct survey *survey,
                         struct footprint *footprints) {
    for (size_t i = 0; strategy->has_proof && i < launch->kernel->arg_count; i++) {
        const struct memory *memory = survey->objects[i].memory;
        if (!memory) continue;
        const struct proof_ranges *ranges = &strategy->proof.objects[i];
        add_footprint(&footprints[i].read, &ranges->read, memory->origin);
        add_footprint(&footprints[i].written, &ranges->written, memory->origin);
        footprints[i].reads_nothing_else = ranges->reads_nothing_else;
        footprints[i].writes_nothing_else = ranges->writes_nothing_else;
    }
}
