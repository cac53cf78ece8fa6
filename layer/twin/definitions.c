#include "layer/twin/definitions.h"

#include "common/options.h"
#include "device/layout.h"
#include "layer/twin/widths.h"

#include <stdio.h>
#include <sys/param.h>

enum { MOST_DEFERRED = 4 };

/* The stream keeps its errors until it is closed. */
#define PUT(...) (void)fprintf(out, __VA_ARGS__)

static void define_kernel(FILE *out, size_t kernel, const struct kernel_facts *facts, const struct switches *switches) {
    PUT("#define CLSAN_STATE_MACHINE%zu %d\n", kernel, !!(switches->traits & SWITCH_STATE_MACHINE));
    PUT("#define CLSAN_MAPS%zu", kernel);
    for (int i = 0; i < facts->traits.parameter_count; i++)
        if (switches->maps[i]) PUT(" , __global uchar *clsan_map%d", i);
    PUT("\n");
    for (int i = 0; i < facts->traits.parameter_count; i++) {
        if (switches->maps[i]) PUT("#define CLSAN_MAP%zu_%d clsan_map%d\n", kernel, i, i);
        else PUT("#define CLSAN_MAP%zu_%d 0\n", kernel, i);
    }
}

/* A report that is late has no path, which someone who is debugging wants more than speed. */
static bool may_defer(const struct rewritten *rewritten) {
    return rewritten->kernel_count == 1 && !options()->sync && !options()->break_on_error;
}

/* Returns how many sites report late, of at most `most_deferred`. */
static int define_sites(FILE *out, size_t kernel, const struct kernel_facts *facts, const struct switches *switches,
                        int most_deferred) {
    size_t deferred[MOST_DEFERRED];
    int count = 0;
    for (size_t i = 0; i < facts->site_count; i++) {
        int checks = switches->checks[i];
        if (checks == CLSAN_CHECK_BOUNDS && facts->sites[i].may_defer_report && count < most_deferred) {
            deferred[count++] = i;
            checks |= count << CLSAN_CHECK_BITS;
        }
        PUT("#define CLSAN_S%zu_%zu %d\n", kernel, i, checks);
    }
    PUT("#define CLSAN_EACH_DEFERRED");
    for (int i = 0; i < count; i++)
        PUT(" CLSAN_DEFERRED(%d, %zu, %d)", i, deferred[i],
            (int)facts->targets[facts->sites[deferred[i]].first_target]);
    PUT("\n");
    return count;
}

/* The most that any of the kernels asks of the device code, which they share. */
struct demands {
    bool barriers, sub_group_barriers, narrow_fences, async_copies, sub_groups, local_slot;
    int passed, handed, borrowed, lookups, deferred, long_sites, short_sites;
    ulong local_layout;
    unsigned kept, kept_locally, checks;
};

static void add_demands(struct demands *most, const struct kernel_facts *facts, const struct switches *switches) {
    const struct kernel_traits *traits = &facts->traits;
    for (size_t i = 0; i < facts->site_count; i++) {
        most->long_sites += !!(switches->checks[i] & (CLSAN_CHECK_RACES | CLSAN_CHECK_WRITTEN));
        most->short_sites += switches->checks[i] == CLSAN_CHECK_BOUNDS;
        most->checks |= switches->checks[i];
    }
    most->sub_groups |= traits->uses_sub_groups;
    most->barriers |= traits->barrier_bound != 0;
    most->sub_group_barriers |= traits->has_sub_group_barriers;
    most->narrow_fences |= traits->has_narrow_fences;
    most->async_copies |= traits->has_async_copies;
    most->passed = MAX(most->passed, (int)traits->most_passed);
    most->handed = MAX(most->handed, (int)traits->most_handed);
    most->borrowed = MAX(most->borrowed, (int)traits->borrowed_count);
    most->lookups = MAX(most->lookups, (int)traits->lookup_count);
    most->kept |= widths_parts(facts, false) | widths_parts(facts, true);
    most->kept_locally |= widths_parts(facts, true);
}

static void define_machinery(FILE *out, const struct target *target, unsigned on, const struct demands *most) {
    bool races = on & SWITCH_RACES, ordering = on & SWITCH_RELEASE_ACQUIRE;
    PUT("#define CLSAN_ON_DEVICE 1\n");
    PUT("#define CLSAN_USED_CHECKS %u\n", most->checks);
    PUT("#define CLSAN_RACES %d\n", races);
    PUT("#define CLSAN_RELEASE_ACQUIRE %d\n", ordering);
    PUT("#define CLSAN_SLOTS %d\n", (on & SWITCH_SLOTS) && !most->local_slot);
    PUT("#define CLSAN_LOCAL_SLOT %d\n", most->local_slot);
    PUT("#define CLSAN_IRREGULAR %d\n", !!(on & SWITCH_IRREGULAR));
    PUT("#define CLSAN_VOTES_IN_SLOT %d\n", !!(on & SWITCH_VOTES_IN_SLOT));
    PUT("#define CLSAN_TIME %d\n", races && (most->barriers || most->sub_group_barriers || ordering));
    PUT("#define CLSAN_SUB_GROUPS %d\n", races && most->sub_group_barriers);
    PUT("#define CLSAN_COPIES %d\n", races && most->async_copies);
    PUT("#define CLSAN_EVENTS %d\n", most->async_copies);
    PUT("#define CLSAN_NARROW_FENCES %d\n", most->narrow_fences);
    PUT("#define CLSAN_BORROWED %d\n", most->borrowed);
    PUT("#define CLSAN_SPLITS_AT_BARRIERS %d\n", target->splits_at_barriers);
    PUT("#define CLSAN_SPLITS_LOCAL_VARIABLES %d\n", target->splits_local_variables);
    PUT("#define CLSAN_LOOKUPS %d\n", most->lookups);
    PUT("#define CLSAN_DEFERRED_REPORTS %d\n", most->deferred);
    PUT("#define CLSAN_KEPT %u\n", most->kept);
    PUT("#define CLSAN_KEPT_LOCALLY %u\n", most->kept_locally);
    PUT("#define CLSAN_LOCAL_LAYOUT %luUL\n", most->local_layout);
    PUT("#define CLSAN_ON_CPU %d\n", target->is_cpu);
    PUT("#define CLSAN_ONE_DIMENSION %d\n", !(on & SWITCH_DIMENSIONS));
    PUT("#define CLSAN_PASSED %d\n", most->passed);
    PUT("#define CLSAN_FOLLOWS %d\n", !!(on & SWITCH_FOLLOWS));
    PUT("#define CLSAN_HANDED %d\n", most->handed);
    PUT("#define CLSAN_CALLS %d\n", most->long_sites > CLSAN_MANY_SITES);
    PUT("#define CLSAN_BOUNDS_APART %d\n", target->is_cpu && most->short_sites > CLSAN_MANY_SITES);
    PUT("#define CLSAN_WIDE_ATOMICS %d\n", target->has_wide_atomics);
}

/* Intel's runtime leaves a kernel alone that claims to be written in vectors. Its sub-groups are the vectoriser's
 * lanes, so a kernel that uses them cannot do without. */
static void define_attributes(FILE *out, const size_t local_size[3], bool stays_scalar) {
    PUT("#define CLSAN_KERNEL_ATTRIBUTES");
    if (stays_scalar) PUT(" __attribute__((vec_type_hint(float4)))");
    if (local_size[0])
        PUT(" __attribute__((reqd_work_group_size(%zu, %zu, %zu)))", local_size[0], local_size[1], local_size[2]);
    PUT("\n");
}

char *definitions_of(const struct rewritten *rewritten, const struct built_kernel *kernels) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    struct demands most = {.local_slot = has_local_slot(rewritten->kernels, &kernels->switches),
                           .local_layout = widths_built_in(rewritten->kernels, &kernels->switches)};
    for (size_t i = 0; i < rewritten->kernel_count; i++) {
        const struct kernel_facts *facts = &rewritten->kernels[i].facts;
        define_kernel(out, i, facts, &kernels[i].switches);
        most.deferred = define_sites(out, i, facts, &kernels[i].switches, may_defer(rewritten) ? MOST_DEFERRED : 0);
        add_demands(&most, facts, &kernels[i].switches);
    }
    /* The kernels of one variant have the same traits, but for SWITCH_STATE_MACHINE. */
    define_machinery(out, &rewritten->target, kernels[0].switches.traits, &most);
    define_attributes(out, kernels[0].switches.local_size,
                      rewritten->target.has_fragile_vectoriser && !most.sub_groups);
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}
