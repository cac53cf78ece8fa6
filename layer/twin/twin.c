/* The path of a launch through the twin module: rewrite, survey, decide, and run a twin only if something is left to
 * check. */
#include "layer/twin/twin.h"

#include "common/options.h"
#include "layer/launch/collect.h"
#include "layer/objects/written.h"
#include "layer/process/reasons.h"
#include "layer/twin/dump.h"
#include "layer/twin/enqueue.h"
#include "layer/twin/findings.h"
#include "layer/twin/touches.h"
#include "layer/twin/variables.h"
#include "layer/twin/verdicts.h"

/* What the twin cannot follow counts as written, and is said. */
static void allow_for_unseen(struct launch *launch, const struct twin_kernel *kernel, const struct survey *survey) {
    const struct kernel_facts *facts = &kernel->facts;
    bool is_unseen = facts->traits.unseen >= 0;
    if (is_unseen)
        launch_unchecked(launch, KINDS_IN_KERNEL & ~KINDS_OF_VALUE, "%s; the kernel's other accesses were checked",
                         kernel_string(kernel, facts->traits.unseen));
    if (facts->traits.follow_obstacle >= 0)
        launch_unchecked(launch, KIND_BIT(KIND_UNINITIALIZED_USE),
                         "a private variable may be unset, and such values are not followed: %s",
                         kernel_string(kernel, facts->traits.follow_obstacle));
    if (facts->traits.untested_kinds)
        launch_unchecked(launch, (kind_set)facts->traits.untested_kinds,
                         "an operation has a type such as long long, which the checks for overflows do not take");
    if (facts->traits.unseen_orders)
        launch_unchecked(launch, KINDS_OF_RACE, "the kernel orders its accesses by a vendor's own barrier or fence");
    for (size_t i = 0; i < survey->count; i++) {
        struct memory *memory = survey->objects[i].memory;
        bool is_followed = i < launch->kernel->arg_count &&
                           (!facts->objects[i].written || (facts->objects[i].kind == OBJECT_MEMORY && !is_unseen));
        if (memory && !is_followed) written_add(memory, 0, memory->size);
        else if (memory && (facts->objects[i].written || is_unseen)) memory->root->changes++;
    }
}

/* What was worked out under a broken invariant may have been remembered, so the kernel's later launches are unchecked
 * too. Returns the reason, or NULL. */
static const char *note_broken(struct twin_kernel *kernel) {
    const char *reason = invariant_take();
    if (reason) kernel->rewritten->broken = reason;
    return reason;
}

static enum twin_outcome check(struct launch *launch, struct twin_kernel *kernel, const struct survey *survey) {
    struct strategy *strategy = strategy_for(launch, kernel, survey);
    const char *broken = note_broken(kernel);
    if (!strategy || broken) {
        launch_unchecked(launch, KINDS_IN_KERNEL, "%s", broken ? broken : REASON_NO_MEMORY);
        record_release(strategy);
        return TWIN_FAILED;
    }
    enum twin_outcome outcome = TWIN_NOT_NEEDED;
    bool is_proved = !strategy->needs_twin && !strategy->may_diverge;
    bool twin_runs = kernel->rewritten->has_program_variables ||
                     !(is_proved || verdict_is_clean(strategy, verdict_key(launch, survey, strategy)));
    touches_choose(launch, kernel, survey, strategy, twin_runs || !is_proved);
    if (twin_runs || launch->touches)
        outcome = enqueue_twin(launch, kernel, survey, strategy) ? TWIN_ENQUEUED : TWIN_FAILED;
    else launch->coverage = is_proved ? COVERAGE_PROVED : COVERAGE_REMEMBERED;
    if (outcome != TWIN_ENQUEUED) touches_collect(launch, survey, NULL);
    dump_decision(launch, kernel, survey, strategy, outcome);
    if (outcome != TWIN_FAILED) {
        strategy_apply(strategy, launch, survey);
        allow_for_unseen(launch, kernel, survey);
    }
    record_release(strategy);
    return outcome;
}

enum twin_outcome twin_launch(struct launch *launch) {
    if (!(options()->checks & KINDS_IN_KERNEL)) return TWIN_NOT_NEEDED;
    const char *why;
    struct twin_kernel *kernel = rewritten_kernel(launch, &why);
    struct survey survey = {0};
    enum twin_outcome outcome = TWIN_FAILED;
    if (kernel) why = collect_lock(&kernel->rewritten->lock) ? NULL : REASON_IN_CALLBACK;
    if (kernel && !why) {
        why = variables_forbid_twin(kernel);
        if (!why) why = survey_make(launch, kernel, &survey);
        if (!why) outcome = check(launch, kernel, &survey);
        if (outcome == TWIN_ENQUEUED) variables_note_twin(launch, kernel);
        if (!why) why = note_broken(kernel);
        lock_drop(&kernel->rewritten->lock);
    }
    if (kernel) findings_report_certain(launch, kernel);
    if (why) launch_unchecked(launch, KINDS_IN_KERNEL, "%s", why);
    if (why) dump_refusal(launch, why);
    free(survey.objects);
    return outcome;
}

void twin_find_footprints(struct launch *launch, struct footprint *footprints) {
    const char *why;
    struct twin_kernel *kernel = rewritten_kernel(launch, &why);
    if (!kernel || !collect_lock(&kernel->rewritten->lock)) return;
    struct survey survey = {0};
    struct strategy *strategy = survey_make(launch, kernel, &survey) ? NULL : strategy_for(launch, kernel, &survey);
    lock_drop(&kernel->rewritten->lock);
    if (!note_broken(kernel) && strategy) strategy_footprints(strategy, launch, &survey, footprints);
    record_release(strategy);
    free(survey.objects);
}

void twin_note_doubt(struct launch *launch) {
    const char *why;
    struct twin_kernel *kernel = rewritten_kernel(launch, &why);
    if (kernel) kernel->was_in_doubt = true;
}

const struct twin_description *twin_describe(struct launch *launch) {
    const char *why;
    struct twin_kernel *kernel = rewritten_kernel(launch, &why);
    return kernel ? &kernel->description : NULL;
}

struct place twin_first_use(struct launch *launch, cl_uint index) {
    const char *why;
    const struct twin_kernel *kernel = rewritten_kernel(launch, &why);
    for (size_t i = 0; kernel && i < kernel->facts.site_count; i++) {
        const struct site_facts *site = &kernel->facts.sites[i];
        const struct twin_file *file = &kernel->rewritten->files[site->file];
        for (word each = 0; site_is_access(site) && each < site->target_count; each++)
            if (kernel->facts.targets[site->first_target + each] == index)
                return (struct place){.file = file->name,
                                      .text = file->text,
                                      .line = (unsigned)site->line,
                                      .column = (unsigned)site->column};
    }
    return (struct place){0};
}

bool twin_may_stall(struct launch *launch) {
    bool shares = false;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        const struct arg *arg = &launch->args[i];
        shares |= arg->memory ? arg->memory->fine_grained : arg->kind == ARG_POINTER && arg->pointer;
    }
    bool may_reach = false;
    for (size_t i = 0; i < launch->indirect_count; i++) may_reach |= launch->indirect[i]->flags & CL_MEM_SVM_ATOMICS;
    if (!shares && !may_reach) return false;
    const struct twin_description *description = twin_describe(launch);
    return !description || (description->uses_atomics && (shares || description->follows_pointers));
}
