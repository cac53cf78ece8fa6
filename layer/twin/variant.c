#include "layer/twin/variant.h"

#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"
#include "layer/process/reasons.h"
#include "layer/twin/compile.h"
#include "layer/twin/definitions.h"
#include "layer/twin/registers.h"

#include <utlist.h>

enum { MOST_NARROW_VARIANTS = 3 };

struct variant {
    struct variant *next;
    cl_program program;
    char *failure;
    struct built_kernel kernels[]; /* as in `rewritten` */
};

static void free_variant(const struct rewritten *rewritten, struct variant *variant) {
    for (size_t i = 0; i < rewritten->kernel_count; i++) {
        if (variant->kernels[i].handle) driver.clReleaseKernel(variant->kernels[i].handle);
        free(variant->kernels[i].switches.checks);
    }
    hidden_release_program(rewritten->build->context, variant->program);
    free(variant->failure);
    free(variant);
}

static bool choose_switches(const struct twin_kernel *asking, const struct switches *wanted, struct variant *variant) {
    const struct rewritten *rewritten = asking->rewritten;
    size_t count = 0;
    const struct variant *each;
    LL_COUNT(rewritten->variants, each, count);
    unsigned shared_traits = 0;
    for (size_t i = 0; i < rewritten->kernel_count; i++) {
        const struct twin_kernel *kernel = &rewritten->kernels[i];
        struct switches *switches = &variant->kernels[i].switches;
        if (!switches_start(kernel, switches)) return false;
        if (kernel == asking) switches_add(kernel, switches, wanted);
        if (rewritten->variants && rewritten->variants->program)
            switches_add(kernel, switches, &rewritten->variants->kernels[i].switches);
        if (rewritten->has_program_variables || count >= MOST_NARROW_VARIANTS)
            switches_all_on(kernel, switches, rewritten->has_program_variables);
        memcpy(switches->local_size, wanted->local_size, sizeof switches->local_size);
        shared_traits |= switches->traits & ~(unsigned)SWITCH_STATE_MACHINE;
    }
    for (size_t i = 0; i < rewritten->kernel_count; i++) variant->kernels[i].switches.traits |= shared_traits;
    return true;
}

static struct variant *build_variant(struct twin_kernel *asking, const struct switches *wanted) {
    struct rewritten *rewritten = asking->rewritten;
    struct variant *variant = calloc(1, sizeof *variant + rewritten->kernel_count * sizeof *variant->kernels);
    if (!variant) return NULL;
    char *prefix = choose_switches(asking, wanted, variant) ? definitions_of(rewritten, variant->kernels) : NULL;
    if (!prefix) {
        free_variant(rewritten, variant);
        return NULL;
    }
    claim_begin(&rewritten->building, &rewritten->lock);
    report_build_begin(asking->name);
    variant->program = compile_twin(rewritten, prefix, register_option(rewritten, variant->kernels), &variant->failure);
    report_progress_end();
    if (variant->program) report_twin_built(asking->name);
    free(prefix);
    for (size_t i = 0; variant->program && i < rewritten->kernel_count; i++)
        variant->kernels[i].handle = driver.clCreateKernel(variant->program, rewritten->kernels[i].name, NULL);
    claim_end(&rewritten->building, &rewritten->lock);
    for (size_t i = 0; !variant->program && i < rewritten->kernel_count; i++) {
        unsigned traits = variant->kernels[i].switches.traits;
        if (traits & SWITCH_FOLLOWS) rewritten->kernels[i].following_fails = true;
        else if (traits & SWITCH_STATE_MACHINE) rewritten->kernels[i].machine_fails = true;
    }
    LL_PREPEND(rewritten->variants, variant);
    return variant;
}

/* The oldest that will do has the fewest checks. A program's variables are in the first that was built. */
static struct variant *look_up(const struct twin_kernel *kernel, const struct switches *wanted) {
    const struct rewritten *rewritten = kernel->rewritten;
    struct variant *found = NULL;
    for (struct variant *variant = rewritten->variants; variant; variant = variant->next) {
        if (rewritten->has_program_variables && variant->program) return variant;
        const struct switches *has = &variant->kernels[kernel - rewritten->kernels].switches;
        if (switches_cover(kernel, has, wanted) && (variant->program || !found)) found = variant;
    }
    return found;
}

const struct built_kernel *variant_for(struct twin_kernel *kernel, const struct switches *wanted, const char **why) {
    struct rewritten *rewritten = kernel->rewritten;
    (void)HOLDS(lock_is_held(LOCK_REWRITTEN));
    struct variant *found = look_up(kernel, wanted);
    *why = REASON_IN_CALLBACK;
    while (!found && rewritten->building.is_taken && collect_await(&rewritten->building, &rewritten->lock)) {
        /* The other thread's build has failed as this one's would, and the caller must choose again. */
        if ((wanted->traits & SWITCH_STATE_MACHINE) && !can_be_state_machine(kernel)) return NULL;
        if ((wanted->traits & SWITCH_FOLLOWS) && !can_follow(kernel)) return NULL;
        found = look_up(kernel, wanted);
    }
    if (!found && !collect_may_block()) return NULL;
    if (!found) found = build_variant(kernel, wanted);
    *why = !found           ? REASON_NO_MEMORY
           : found->failure ? found->failure
                            : "the driver would not make the instrumented kernel";
    const struct built_kernel *built = found ? &found->kernels[kernel - rewritten->kernels] : NULL;
    return built && built->handle ? built : NULL;
}

bool variants_build_fullest(struct twin_kernel *kernel, bool is_thorough, const char **why) {
    *why = "PoCL needs the form of the kernel whose barriers meet, and it has none";
    if (must_be_state_machine(kernel) && !can_be_state_machine(kernel) && !kernel->rewritten->has_program_variables)
        return false;
    struct switches all;
    *why = REASON_NO_MEMORY;
    if (!switches_start(kernel, &all)) return false;
    switches_all_on(kernel, &all, is_thorough || kernel->facts.site_count <= CLSAN_MANY_SITES);
    struct switches plain = all;
    plain.traits &= ~(unsigned)(SWITCH_STATE_MACHINE | SWITCH_FOLLOWS);
    lock_take(&kernel->rewritten->lock);
    bool is_built = (!is_thorough || variant_for(kernel, &plain, why)) && variant_for(kernel, &all, why);
    lock_drop(&kernel->rewritten->lock);
    free(all.checks);
    return is_built;
}

void variants_free(struct rewritten *rewritten) {
    for (struct variant *variant = rewritten->variants, *next; variant; variant = next) {
        next = variant->next;
        free_variant(rewritten, variant);
    }
}
