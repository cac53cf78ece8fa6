#include "layer/twin/strategy.h"

#include "common/options.h"
#include "layer/objects/written.h"
#include "layer/twin/decision.h"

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
    decide_proofs(&decision);
    decide_checks(&decision);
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
