#include "layer/twin/touches.h"

#include "common/options.h"

enum { FIRST_LAUNCHES = 4 };

static bool reaches(const struct kernel_facts *facts, const struct site_facts *site, size_t argument) {
    for (word i = 0; i < site->target_count; i++)
        if ((size_t)facts->targets[site->first_target + i] == argument) return true;
    return site->looks_up;
}

/* Whether the prover is likely to leave some of the argument's bytes out of its footprint. */
static bool is_vague(const struct kernel_facts *facts, const struct strategy *strategy, size_t argument) {
    for (size_t i = 0; i < facts->site_count; i++) {
        const struct site_facts *site = &facts->sites[i];
        if (site->kind > SITE_ATOMIC || !reaches(facts, site, argument)) continue;
        if (site->kind == SITE_ATOMIC || site->varies & VARIES_WITH_DATA || !strategy->has_proof) return true;
        if (strategy->checks[i] & CLSAN_CHECK_BOUNDS && !options()->no_shortcuts) return true;
    }
    return false;
}

static bool is_wanted(const struct launch *launch, const struct twin_kernel *kernel, struct strategy *strategy,
                      bool is_unproved) {
    if (!(options()->checks & KIND_BIT(KIND_COMMAND_RACE)) || kernel->facts.traits.unseen >= 0) return false;
    if (options()->intrudes || kernel->was_in_doubt) return true;
    bool may_overlap = launch->queue->context->queue_count > 1 || launch->queue->is_loose;
    for (cl_uint i = 0; !may_overlap && i < launch->kernel->arg_count; i++)
        may_overlap = launch->args[i].memory && launch->args[i].memory->root->was_mapped;
    return may_overlap && is_unproved && strategy->noted_launches++ < FIRST_LAUNCHES;
}

void touches_choose(struct launch *launch, struct twin_kernel *kernel, const struct survey *survey,
                    struct strategy *strategy, bool is_unproved) {
    if (!is_wanted(launch, kernel, strategy, is_unproved)) return;
    cl_uint count = launch->kernel->arg_count;
    for (cl_uint i = 0; i < count && i < CLSAN_NOTED_ARGUMENTS; i++) {
        const struct surveyed *object = &survey->objects[i];
        if (!object->memory || kernel->facts.objects[i].kind != OBJECT_MEMORY || object->size >= UINT32_MAX) continue;
        if (!kernel->was_in_doubt && !is_vague(&kernel->facts, strategy, i)) continue;
        if (!launch->touches)
            launch->touches = record_new(sizeof *launch->touches + count * sizeof *launch->touches->arguments, NULL);
        if (launch->touches) launch->touches->arguments[i].is_noted = true;
    }
}

void touches_switch_on(const struct launch *launch, const struct twin_kernel *kernel, uint8_t *checks) {
    const struct kernel_facts *facts = &kernel->facts;
    for (cl_uint i = 0; launch->touches && i < launch->kernel->arg_count; i++)
        for (size_t site = 0; launch->touches->arguments[i].is_noted && site < facts->site_count; site++)
            if (facts->sites[site].kind <= SITE_ATOMIC && reaches(facts, &facts->sites[site], i))
                checks[site] |= CLSAN_CHECK_FLAGS;
}

void touches_add_to_plan(const struct launch *launch, struct plan *plan) {
    for (cl_uint i = 0; launch->touches && i < launch->kernel->arg_count; i++)
        if (launch->touches->arguments[i].is_noted) plan_entries(plan)[i].flags |= CLSAN_IS_NOTED;
}

void touches_collect(const struct launch *launch, const struct survey *survey, const struct clsan_results *results) {
    struct touches *touches = launch->touches;
    if (!touches || touches->state != TOUCHES_AWAITED) return;
    for (cl_uint i = 0; results && i < launch->kernel->arg_count; i++) {
        for (size_t writes = 0; touches->arguments[i].is_noted && writes < 2; writes++) {
            const struct clsan_span *span = &results->touched[i][writes];
            uint64_t origin = survey->objects[i].memory->origin;
            if (span->end)
                touches->arguments[i].spans[writes] = (struct range){origin + ~span->below, origin + span->end};
        }
    }
    touches->state = results ? TOUCHES_KNOWN : TOUCHES_LOST;
}
