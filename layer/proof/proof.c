/* Traces the launch, and runs a pass for each property. A site starts with nothing proved. A pass that gets to its end
 * grants its property to the sites that it found no doubt about; one that is abandoned grants nothing. */
#include "layer/proof/proof.h"

#include "layer/proof/bounds.h"
#include "layer/proof/footprint.h"
#include "layer/proof/initialised.h"
#include "layer/proof/races.h"

#include <stdlib.h>
#include <string.h>

enum { TRACE_BUDGET = 600000, PASS_BUDGET = 3000000, FOOTPRINT_BUDGET = 400000 };

struct prover {
    struct trace trace;
    struct proof *proof;
    bool *is_doubted; /* for each site, by the pass that is running */
    int object;
};

static void doubt(const struct prover *prover, const struct site_facts *site) {
    prover->is_doubted[site - prover->trace.kernel->sites] = true;
}

#define EACH_ACCESS(name, trace)                                                                                       \
    for (struct access * (name) = (trace)->accesses; (name) < (trace)->accesses + (trace)->access_count; (name)++)
#define EACH_PASSAGE(name, trace)                                                                                      \
    for (const struct passage *(name) = (trace)->passages; (name) < (trace)->passages + (trace)->passage_count;        \
         (name)++)

/* The slice leaves out the sites that are settled, so nothing shows that those do not run. */
static void prove_unreached(void *data) {
    struct prover *prover = data;
    const struct kernel_facts *kernel = prover->trace.kernel;
    for (size_t i = 0; i < kernel->site_count; i++) prover->is_doubted[i] = site_is_settled(&kernel->sites[i]);
    EACH_ACCESS (access, &prover->trace) doubt(prover, access->site);
    EACH_PASSAGE (passage, &prover->trace) doubt(prover, passage->site);
}

static bool is_in_bounds(struct trace *trace, const struct access *access) {
    uint64_t size = trace->launch->objects[access->object].size;
    return size <= AFFINE_LIMIT && bounds_within(&trace->work, access->path, access->bytes.offset,
                                                 (struct span){0, (int64_t)size - access->bytes.size});
}

static bool is_aligned(const struct trace *trace, const struct access *access) {
    uint64_t bits = trace->launch->objects[access->object].alignment;
    struct affine offset = access->start;
    if (!bits || affine_is_top(offset)) return false;
    bits |= (uint64_t)offset.constant | (uint64_t)affine_stride(offset);
    return bits % (uint64_t)access->site->alignment == 0;
}

static void prove_in_bounds(void *data) {
    struct prover *prover = data;
    EACH_ACCESS (access, &prover->trace) {
        access->is_in_bounds = access->object != NO_OBJECT && is_in_bounds(&prover->trace, access);
        if (!access->is_implied && !access->is_in_bounds && !access->site->in_bounds) doubt(prover, access->site);
    }
}

static void prove_aligned(void *data) {
    struct prover *prover = data;
    EACH_ACCESS (access, &prover->trace) {
        if (access->is_implied || !access->site->alignment) continue;
        if (access->object == NO_OBJECT || !is_aligned(&prover->trace, access)) doubt(prover, access->site);
    }
}

/* The trace does not say which memory these touch, or when. */
static void doubt_untraced(const struct prover *prover) {
    EACH_ACCESS (access, &prover->trace)
        if (access->site->looks_up || access->site->is_async_copy) doubt(prover, access->site);
}

static void prove_race_free(void *data) {
    struct prover *prover = data;
    doubt_untraced(prover);
    races_find(&prover->trace, prover->is_doubted);
}

static void prove_initialised(void *data) {
    struct prover *prover = data;
    doubt_untraced(prover);
    initialised_doubt(&prover->trace, prover->proof->sites, prover->is_doubted);
}

/* A barrier that one group reaches as one may still be missed by work-items that wait at another. */
static void prove_convergent(void *data) {
    struct prover *prover = data;
    bool all_converge = true;
    EACH_PASSAGE (passage, &prover->trace) all_converge &= !site_gathers_group(passage->site) || passage->is_proved;
    EACH_PASSAGE (passage, &prover->trace)
        if (passage->site->kind == SITE_BARRIER && !(all_converge && passage->is_proved)) doubt(prover, passage->site);
}

static void prove_preconditions(void *data) {
    struct prover *prover = data;
    EACH_PASSAGE (passage, &prover->trace)
        if (passage->site->kind == SITE_VALUE && !passage->is_proved) doubt(prover, passage->site);
}

static void find_footprint(void *data) {
    struct prover *prover = data;
    footprint_find(&prover->trace, prover->object, &prover->proof->objects[prover->object]);
}

/* In the order in which they build on each other. A pass runs if any of `wanted_for` is wanted, or always if that is 0.
 */
static const struct pass {
    unsigned grants, wanted_for;
    void (*run)(void *prover);
} passes[] = {
    {PROVED_UNREACHED, 0, prove_unreached},
    {PROVED_IN_BOUNDS, 0, prove_in_bounds},
    {PROVED_ALIGNED, 0, prove_aligned},
    {PROVED_CONVERGENT, 0, prove_convergent},
    {PROVED_PRECONDITION, 0, prove_preconditions},
    {PROVED_RACE_FREE, PROVED_RACE_FREE | PROVED_INITIALISED, prove_race_free},
    {PROVED_INITIALISED, PROVED_INITIALISED, prove_initialised},
};

static void run_pass(struct prover *prover, const struct pass *pass) {
    size_t count = prover->trace.kernel->site_count;
    if (pass->wanted_for && !(pass->wanted_for & prover->trace.launch->wanted)) return;
    memset(prover->is_doubted, 0, count);
    if (!work_try(&prover->trace.work, PASS_BUDGET, pass->run, prover)) return;
    for (size_t i = 0; i < count; i++)
        if (!prover->is_doubted[i]) prover->proof->sites[i] |= pass->grants;
}

static bool prove(struct prover *prover) {
    struct trace *trace = &prover->trace;
    prover->proof->is_traced = work_try(&trace->work, TRACE_BUDGET, trace_run, trace);
    /* Following the elements of arrays may have cost more than it can bring. */
    trace->ignores_arrays = !prover->proof->is_traced && trace->has_used_arrays;
    if (trace->ignores_arrays) prover->proof->is_traced = work_try(&trace->work, TRACE_BUDGET, trace_run, trace);
    if (!prover->proof->is_traced && !work_try(&trace->work, INT32_MAX, trace_assume_worst, trace)) return false;
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) run_pass(prover, &passes[i]);
    for (prover->object = 0; prover->object < (int)trace->kernel->object_count; prover->object++)
        if (trace->launch->objects[prover->object].wants_ranges)
            work_try(&trace->work, FOOTPRINT_BUDGET, find_footprint, prover);
    return true;
}

bool proof_make(const struct kernel_facts *kernel, const struct proof_launch *launch, struct proof *proof) {
    proof->sites = calloc(2 * kernel->site_count + 1, 1);
    proof->objects = calloc(kernel->object_count + 1, sizeof *proof->objects);
    struct prover prover = {.trace = {.kernel = kernel, .launch = launch}, .proof = proof};
    if (proof->sites) prover.is_doubted = (bool *)proof->sites + kernel->site_count;
    bool is_made = proof->sites && proof->objects && prove(&prover);
    work_free(&prover.trace.work);
    if (!is_made) proof_free(kernel, proof);
    return is_made;
}

void proof_free(const struct kernel_facts *kernel, struct proof *proof) {
    for (size_t i = 0; i < kernel->object_count && proof->objects; i++) {
        ranges_clear(&proof->objects[i].read);
        ranges_clear(&proof->objects[i].written);
    }
    free(proof->objects);
    free(proof->sites);
    *proof = (struct proof){0};
}
