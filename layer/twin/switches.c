#include "layer/twin/switches.h"

#include "common/options.h"
#include "device/layout.h"

_Static_assert(CLSAN_CHECK_ALL <= UINT8_MAX, "a site's checks are one byte");

bool switches_start(const struct twin_kernel *kernel, struct switches *switches) {
    const struct kernel_facts *facts = &kernel->facts;
    uint8_t *checks = calloc(facts->site_count + (size_t)facts->traits.parameter_count + 1, 1);
    *switches = (struct switches){.checks = checks, .maps = checks ? checks + facts->site_count : NULL};
    return checks;
}

bool switches_cover(const struct twin_kernel *kernel, const struct switches *has, const struct switches *wanted) {
    if ((wanted->traits & ~has->traits) || ((has->traits & SWITCH_STATE_MACHINE) && kernel->machine_fails))
        return false;
    if ((has->traits & SWITCH_FOLLOWS) && kernel->following_fails) return false;
    if (memcmp(has->local_size, wanted->local_size, sizeof has->local_size) != 0) return false;
    for (size_t i = 0; i < kernel->facts.site_count; i++)
        if (wanted->checks[i] & ~has->checks[i]) return false;
    for (word i = 0; i < kernel->facts.traits.parameter_count; i++)
        if (wanted->maps[i] > has->maps[i]) return false;
    return true;
}

void switches_add(const struct twin_kernel *kernel, struct switches *to, const struct switches *more) {
    to->traits |= more->traits & ~(can_be_state_machine(kernel) ? 0U : SWITCH_STATE_MACHINE);
    for (size_t i = 0; i < kernel->facts.site_count; i++) to->checks[i] |= more->checks[i];
    for (word i = 0; i < kernel->facts.traits.parameter_count; i++) to->maps[i] |= more->maps[i];
}

void switches_all_on(const struct twin_kernel *kernel, struct switches *switches, bool is_only) {
    const struct kernel_facts *facts = &kernel->facts;
    kind_set kinds = options()->checks;
    if (is_only)
        switches->traits |= SWITCH_IRREGULAR | SWITCH_DIMENSIONS | (kinds & KINDS_OF_RACE ? SWITCH_RACES : 0) |
                            (facts->traits.local_codes ? SWITCH_SLOTS : 0);
    if (is_only && can_follow(kernel)) switches->traits |= SWITCH_FOLLOWS;
    if ((switches->traits & SWITCH_RACES) && facts->traits.has_release_acquire)
        switches->traits |= SWITCH_RELEASE_ACQUIRE;
    unsigned seen = is_only ? CLSAN_CHECK_ALL : CLSAN_CHECK_BOUNDS;
    for (size_t i = 0; i < facts->site_count; i++) seen |= switches->checks[i];
    if (!(switches->traits & SWITCH_RACES)) seen &= ~(unsigned)CLSAN_CHECK_RACES;
    for (size_t i = 0; i < facts->site_count; i++) {
        if (!site_is_settled(&facts->sites[i])) switches->checks[i] = (uint8_t)seen;
        if (is_only && site_may_diverge(&facts->sites[i]) && site_gathers_group(&facts->sites[i]) &&
            can_be_state_machine(kernel) && (kinds & KIND_BIT(KIND_BARRIER_DIVERGENCE)))
            switches->traits |= SWITCH_STATE_MACHINE;
    }
    if (is_only && must_be_state_machine(kernel) && can_be_state_machine(kernel))
        switches->traits |= SWITCH_STATE_MACHINE;
    for (word i = 0; i < facts->traits.parameter_count; i++)
        switches->maps[i] = (seen & CLSAN_CHECK_WRITTEN) && facts->objects[i].kind == OBJECT_MEMORY &&
                            facts->objects[i].space != AS_LOCAL;
}
