/* A verdict holds again wherever nothing that the checked sites vary with is different. */
#include "common/options.h"
#include "device/layout.h"
#include "layer/twin/decision.h"

/* With fewer groups, checking them all is cheap. */
enum { MANY_GROUPS = 64 };

static bool groups_are_uniform(const struct launch *launch) {
    for (size_t i = 0; i < 3; i++)
        if (!launch->local_size[i] || launch->global_size[i] % launch->local_size[i]) return false;
    return true;
}

static bool checks_local_memory(const struct site_facts *site, unsigned checks) {
    return (site->space == AS_LOCAL || site->space == AS_GENERIC) &&
           (checks & (CLSAN_CHECK_RACES | CLSAN_CHECK_WRITTEN));
}

/* What the barriers and the checked sites vary with: all of those, or only the ones that check local memory. */
static word checks_vary_with(const struct decision *decision, bool only_local) {
    const struct kernel_facts *facts = &decision->kernel->facts;
    word varies = 0;
    for (size_t i = 0; i < facts->site_count; i++) {
        const struct site_facts *site = &facts->sites[i];
        unsigned checks = decision->strategy->checks[i];
        if (site->kind == SITE_BARRIER || (only_local ? checks_local_memory(site, checks) : checks != 0))
            varies |= site->varies;
    }
    return varies;
}

static bool is_repeatable(const struct decision *decision) {
    bool driver_may_regroup = !decision->launch->local_size[0] && decision->kernel->facts.traits.uses_groups;
    return !driver_may_regroup && !(decision->strategy->varies & VARIES_WITH_CHANCE);
}

static bool one_group_stands_for_all(const struct decision *decision) {
    return !decision->kernel->needs_all_groups && !decision->strategy->marks_local_memory &&
           groups_are_uniform(decision->launch) && launch_groups(decision->launch) >= MANY_GROUPS &&
           !(checks_vary_with(decision, true) & (VARIES_WITH_DATA | VARIES_WITH_GROUP));
}

void decide_shortcuts(const struct decision *decision) {
    const struct kernel_traits *traits = &decision->kernel->facts.traits;
    /* Whether these order two accesses is not told by the sites. */
    if (options()->no_shortcuts || traits->has_release_acquire || traits->has_sub_group_barriers ||
        traits->has_async_copies)
        return;
    decision->strategy->varies = (uint64_t)checks_vary_with(decision, false);
    /* Whether a value that was thrown away still is: see judge_dropped_values. */
    if (decision->strategy->follows)
        decision->strategy->varies |= (uint64_t)traits->flow_varies & VARIES_WITH_ARGUMENTS;
    decision->strategy->is_repeatable = is_repeatable(decision);
    decision->strategy->one_group = one_group_stands_for_all(decision);
}
