#include "layer/twin/variant.h"

#include "common/options.h"
#include "device/layout.h"
#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"
#include "layer/process/reasons.h"
#include "layer/twin/compile.h"
#include "layer/twin/widths.h"

#include <stdio.h>
#include <sys/param.h>
#include <utlist.h>

enum { MOST_NARROW_VARIANTS = 3, MOST_STRAYS = 4 };

struct variant {
    struct variant *next;
    cl_program program;
    char *failure;
    struct built_kernel kernels[]; /* as in `rewritten` */
};

static bool covers(const struct twin_kernel *kernel, const struct switches *has, const struct switches *wanted) {
    if ((wanted->traits & ~has->traits) || ((has->traits & SWITCH_MEETS) && kernel->meeting_fails)) return false;
    if (memcmp(has->local_size, wanted->local_size, sizeof has->local_size) != 0) return false;
    for (size_t i = 0; i < kernel->facts.site_count; i++)
        if (wanted->checks[i] & ~has->checks[i]) return false;
    for (word i = 0; i < kernel->facts.traits.parameter_count; i++)
        if (wanted->maps[i] > has->maps[i]) return false;
    return true;
}

static void add_switches(const struct twin_kernel *kernel, struct switches *to, const struct switches *more) {
    to->traits |= more->traits & ~(can_meet(kernel) ? 0U : SWITCH_MEETS);
    for (size_t i = 0; i < kernel->facts.site_count; i++) to->checks[i] |= more->checks[i];
    for (word i = 0; i < kernel->facts.traits.parameter_count; i++) to->maps[i] |= more->maps[i];
}

/* Every check at every site, but no machinery that no launch has needed, unless this is to be the only variant. */
static void switch_all_on(const struct twin_kernel *kernel, struct switches *switches, bool is_only) {
    const struct kernel_facts *facts = &kernel->facts;
    kind_set kinds = options()->checks;
    if (is_only)
        switches->traits |= SWITCH_IRREGULAR | SWITCH_DIMENSIONS | (kinds & KINDS_OF_RACE ? SWITCH_RACES : 0) |
                            (facts->traits.local_codes ? SWITCH_SLOTS : 0);
    if ((switches->traits & SWITCH_RACES) && facts->traits.has_handovers) switches->traits |= SWITCH_HANDOVERS;
    unsigned seen = is_only ? CLSAN_CHECK_ALL : CLSAN_CHECK_BOUNDS;
    for (size_t i = 0; i < facts->site_count; i++) seen |= switches->checks[i];
    if (!(switches->traits & SWITCH_RACES)) seen &= ~(unsigned)CLSAN_CHECK_RACES;
    for (size_t i = 0; i < facts->site_count; i++) {
        switches->checks[i] = (uint8_t)seen;
        if (is_only && site_may_diverge(&facts->sites[i]) && can_meet(kernel) &&
            (kinds & KIND_BIT(KIND_BARRIER_DIVERGENCE)))
            switches->traits |= SWITCH_MEETS;
    }
    if (is_only && must_meet(kernel) && can_meet(kernel)) switches->traits |= SWITCH_MEETS;
    for (word i = 0; i < facts->traits.parameter_count; i++)
        switches->maps[i] = (seen & CLSAN_CHECK_WRITTEN) && facts->objects[i].kind == OBJECT_MEMORY &&
                            facts->objects[i].space != AS_LOCAL;
}

/* Returns how many sites report late, of at most `most_strays`. */
static int define_sites(FILE *out, size_t number, const struct kernel_facts *facts, const struct switches *switches,
                        int most_strays) {
    size_t strays[MOST_STRAYS];
    int count = 0;
    for (size_t i = 0; i < facts->site_count; i++) {
        int checks = switches->checks[i];
        if (checks == CLSAN_CHECK_BOUNDS && facts->sites[i].may_report_late && count < most_strays) {
            strays[count++] = i;
            checks |= count << CLSAN_CHECK_BITS;
        }
        (void)fprintf(out, "#define CLSAN_S%zu_%zu %d\n", number, i, checks);
    }
    (void)fputs("#define CLSAN_EACH_STRAY", out);
    for (int i = 0; i < count; i++)
        (void)fprintf(out, " CLSAN_STRAY(%d, %zu, %d)", i, strays[i],
                      (int)facts->targets[facts->sites[strays[i]].first_target]);
    (void)fputc('\n', out);
    return count;
}

static void define_kernel(FILE *out, size_t number, const struct kernel_facts *facts, const struct switches *switches) {
    (void)fprintf(out, "#define CLSAN_MEETS%zu %d\n#define CLSAN_MAPS%zu", number, !!(switches->traits & SWITCH_MEETS),
                  number);
    for (int i = 0; i < facts->traits.parameter_count; i++)
        if (switches->maps[i]) (void)fprintf(out, " , __global uchar *clsan_map%d", i);
    for (int i = 0; i < facts->traits.parameter_count; i++)
        (void)fprintf(
            out, switches->maps[i] ? "\n#define CLSAN_MAP%1$zu_%2$d clsan_map%2$d" : "\n#define CLSAN_MAP%1$zu_%2$d 0",
            number, i);

    (void)fputc('\n', out);
}

/* The definitions that go in front of device/. The kernels of one variant have the same traits, but for meeting.
 */
static char *definitions(const struct rewritten *rewritten, const struct variant *variant) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    struct kernel_traits any = {0};
    int strays = 0;
    unsigned kept = 0;
    for (size_t i = 0; i < rewritten->kernel_count; i++) {
        const struct kernel_facts *facts = &rewritten->kernels[i].facts;
        define_kernel(out, i, facts, &variant->kernels[i].switches);
        strays =
            define_sites(out, i, facts, &variant->kernels[i].switches, rewritten->kernel_count == 1 ? MOST_STRAYS : 0);
        any.most_passed = MAX(any.most_passed, facts->traits.most_passed);
        kept |= widths_parts(facts, false) | widths_parts(facts, true);
        any.barrier_bound |= facts->traits.barrier_bound;
        any.has_sub_group_barriers |= facts->traits.has_sub_group_barriers;
        any.has_narrow_fences |= facts->traits.has_narrow_fences;
        any.borrowed_count = MAX(any.borrowed_count, facts->traits.borrowed_count);
        any.has_async_copies |= facts->traits.has_async_copies;
        any.lookup_count = MAX(any.lookup_count, facts->traits.lookup_count);
    }
    const struct switches *switches = &variant->kernels[0].switches;
    bool races = switches->traits & SWITCH_RACES, handovers = switches->traits & SWITCH_HANDOVERS;
    const struct {
        const char *name;
        word value;
    } values[] = {{"ON_DEVICE", 1},
                  {"RACES", races},
                  {"HANDOVERS", handovers},
                  {"SLOTS", !!(switches->traits & SWITCH_SLOTS)},
                  {"IRREGULAR", !!(switches->traits & SWITCH_IRREGULAR)},
                  {"VOTES_IN_SLOT", !!(switches->traits & SWITCH_VOTES_IN_SLOT)},
                  {"TIME", races && (any.barrier_bound || any.has_sub_group_barriers || handovers)},
                  {"SUB_GROUPS", races && any.has_sub_group_barriers},
                  {"COPIES", races && any.has_async_copies},
                  {"NARROW_FENCES", any.has_narrow_fences},
                  {"BORROWED", any.borrowed_count},
                  {"SPLITS_AT_BARRIERS", rewritten->target.splits_at_barriers},
                  {"LOOKUPS", any.lookup_count},
                  {"STRAYS", strays},
                  {"KEPT", kept},
                  {"ON_CPU", rewritten->target.is_cpu},
                  {"ONE_DIMENSION", !(switches->traits & SWITCH_DIMENSIONS)},
                  {"PASSED", any.most_passed},
                  {"WIDE_ATOMICS", rewritten->target.has_wide_atomics}};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        (void)fprintf(out, "#define CLSAN_%s %d\n", values[i].name, (int)values[i].value);
    const size_t *local = switches->local_size;
    if (local[0])
        (void)fprintf(out, "#define CLSAN_KERNEL_ATTRIBUTES __attribute__((reqd_work_group_size(%zu, %zu, %zu)))\n",
                      local[0], local[1], local[2]);
    else (void)fputs("#define CLSAN_KERNEL_ATTRIBUTES\n", out);
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}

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
        switches->checks = calloc(kernel->facts.site_count + (size_t)kernel->facts.traits.parameter_count + 1, 1);
        if (!switches->checks) return false;
        switches->maps = switches->checks + kernel->facts.site_count;
        if (kernel == asking) add_switches(kernel, switches, wanted);
        if (rewritten->variants && rewritten->variants->program)
            add_switches(kernel, switches, &rewritten->variants->kernels[i].switches);
        if (rewritten->has_program_variables || count >= MOST_NARROW_VARIANTS)
            switch_all_on(kernel, switches, rewritten->has_program_variables);
        memcpy(switches->local_size, wanted->local_size, sizeof switches->local_size);
        shared_traits |= switches->traits & ~(unsigned)SWITCH_MEETS;
    }
    for (size_t i = 0; i < rewritten->kernel_count; i++) variant->kernels[i].switches.traits |= shared_traits;
    return true;
}

static struct variant *build_variant(struct twin_kernel *asking, const struct switches *wanted) {
    struct rewritten *rewritten = asking->rewritten;
    struct variant *variant = calloc(1, sizeof *variant + rewritten->kernel_count * sizeof *variant->kernels);
    if (!variant) return NULL;
    char *prefix = choose_switches(asking, wanted, variant) ? definitions(rewritten, variant) : NULL;
    if (!prefix) {
        free_variant(rewritten, variant);
        return NULL;
    }
    claim_begin(&rewritten->building, &rewritten->lock);
    report_build_begin(asking->name);
    variant->program = compile_twin(rewritten, prefix, &variant->failure);
    report_build_end();
    free(prefix);
    for (size_t i = 0; variant->program && i < rewritten->kernel_count; i++)
        variant->kernels[i].handle = driver.clCreateKernel(variant->program, rewritten->kernels[i].name, NULL);
    claim_end(&rewritten->building, &rewritten->lock);
    for (size_t i = 0; !variant->program && i < rewritten->kernel_count; i++)
        if (variant->kernels[i].switches.traits & SWITCH_MEETS) rewritten->kernels[i].meeting_fails = true;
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
        if (covers(kernel, has, wanted) && (variant->program || !found)) found = variant;
    }
    return found;
}

const struct built_kernel *variant_for(struct twin_kernel *kernel, const struct switches *wanted, const char **why) {
    struct rewritten *rewritten = kernel->rewritten;
    struct variant *found = look_up(kernel, wanted);
    *why = REASON_IN_CALLBACK;
    while (!found && rewritten->building.is_taken && collect_await(&rewritten->building, &rewritten->lock)) {
        /* The other thread's build has failed as this one's would, and the caller must choose again. */
        if ((wanted->traits & SWITCH_MEETS) && !can_meet(kernel)) return NULL;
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

bool variants_build_fullest(struct twin_kernel *kernel, const char **why) {
    const struct kernel_facts *facts = &kernel->facts;
    *why = "PoCL needs the form of the kernel whose barriers meet, and it has none";
    if (must_meet(kernel) && !can_meet(kernel) && !kernel->rewritten->has_program_variables) return false;
    struct switches all = {.checks = calloc(facts->site_count + (size_t)facts->traits.parameter_count + 1, 1)};
    *why = REASON_NO_MEMORY;
    if (!all.checks) return false;
    all.maps = all.checks + facts->site_count;
    switch_all_on(kernel, &all, true);
    struct switches plain = all;
    plain.traits &= ~(unsigned)SWITCH_MEETS;
    lock_take(&kernel->rewritten->lock);
    bool is_built = variant_for(kernel, &plain, why) && variant_for(kernel, &all, why);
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
