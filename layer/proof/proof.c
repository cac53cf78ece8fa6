/* Traces the launch, then takes from each site whatever some run of it does not bear out. */
#include "layer/proof/proof.h"

#include "layer/proof/bounds.h"
#include "layer/proof/footprint.h"
#include "layer/proof/initialised.h"
#include "layer/proof/races.h"

#include <stdlib.h>

enum { TRACE_BUDGET = 600000, PASS_BUDGET = 3000000, FOOTPRINT_BUDGET = 400000 };
enum { PROVED_ALL = 2 * PROVED_UNREACHED - 1 };

struct prover {
    struct trace trace;
    struct proof *proof;
    int object;
};

static void retract(const struct prover *prover, const struct site_facts *site, unsigned bits) {
    prover->proof->sites[site - prover->trace.kernel->sites] &= (uint8_t)~bits;
}

static void retract_where_reached(const struct prover *prover, unsigned bits) {
    for (size_t i = 0; i < prover->trace.access_count; i++) retract(prover, prover->trace.accesses[i].site, bits);
}

static bool is_in_bounds(struct trace *trace, const struct access *access) {
    uint64_t size = trace->launch->objects[access->object].size;
    return size <= FORM_LIMIT && bounds_within(&trace->work, access->path, access->bytes.offset,
                                               (struct span){0, (int64_t)size - access->bytes.size});
}

static bool is_aligned(const struct trace *trace, const struct access *access) {
    uint64_t bits = trace->launch->objects[access->object].alignment;
    struct form offset = access->start;
    if (!bits || form_is_wild(offset)) return false;
    bits |= (uint64_t)offset.constant | (uint64_t)form_stride(offset);
    return bits % (uint64_t)access->site->alignment == 0;
}

static void prove_addresses(void *data) {
    struct prover *prover = data;
    struct trace *trace = &prover->trace;
    for (struct access *access = trace->accesses; access < trace->accesses + trace->access_count; access++) {
        const struct site_facts *site = access->site;
        bool has_object = access->object != NO_OBJECT;
        access->is_in_bounds = has_object && is_in_bounds(trace, access);
        if (access->is_implied) continue;
        if (!access->is_in_bounds && !site->in_bounds) retract(prover, site, PROVED_IN_BOUNDS);
        if (site->alignment && !(has_object && is_aligned(trace, access))) retract(prover, site, PROVED_ALIGNED);
        if (site->looks_up || site->is_async_copy) retract(prover, site, PROVED_RACE_FREE | PROVED_INITIALISED);
    }
}

static void prove_races(void *data) {
    struct prover *prover = data;
    races_rule_out(&prover->trace, prover->proof->sites);
}

static void prove_initialised(void *data) {
    struct prover *prover = data;
    initialised_prove(&prover->trace, prover->proof->sites);
}

static void find_footprint(void *data) {
    struct prover *prover = data;
    footprint_find(&prover->trace, prover->object, &prover->proof->objects[prover->object]);
}

/* A barrier that one group reaches as one may still be missed by work-items that wait at another. */
static void prove_passages(const struct prover *prover) {
    const struct trace *trace = &prover->trace;
    bool all_converge = true;
    for (size_t i = 0; i < trace->passage_count; i++)
        if (trace->passages[i].site->kind == SITE_BARRIER) all_converge &= trace->passages[i].is_proved;
    for (const struct passage *passage = trace->passages; passage < trace->passages + trace->passage_count; passage++) {
        retract(prover, passage->site, PROVED_UNREACHED);
        if (passage->site->kind == SITE_BARRIER && !all_converge) retract(prover, passage->site, PROVED_CONVERGENT);
        if (passage->site->kind == SITE_SHIFT && !passage->is_proved) retract(prover, passage->site, PROVED_SHIFT_FITS);
    }
}

static void run_pass(struct prover *prover, bool is_wanted, void (*pass)(void *prover), unsigned bits) {
    if (!is_wanted || !work_try(&prover->trace.work, PASS_BUDGET, pass, prover)) retract_where_reached(prover, bits);
}

static bool prove(struct prover *prover) {
    struct trace *trace = &prover->trace;
    const struct kernel_facts *kernel = trace->kernel;
    if (!work_try(&trace->work, TRACE_BUDGET, trace_run, trace) &&
        !work_try(&trace->work, INT32_MAX, trace_assume_worst, trace))
        return false;
    for (size_t i = 0; i < kernel->site_count; i++)
        prover->proof->sites[i] = site_is_settled(&kernel->sites[i]) ? PROVED_ALL & ~PROVED_UNREACHED : PROVED_ALL;
    retract_where_reached(prover, PROVED_UNREACHED);
    prove_passages(prover);

    unsigned wanted = trace->launch->wanted;
    run_pass(prover, true, prove_addresses, PROVED_ALL & ~(PROVED_CONVERGENT | PROVED_SHIFT_FITS));
    run_pass(prover, wanted & (PROVED_RACE_FREE | PROVED_INITIALISED), prove_races, PROVED_RACE_FREE);
    run_pass(prover, wanted & PROVED_INITIALISED, prove_initialised, PROVED_INITIALISED);
    for (prover->object = 0; prover->object < (int)kernel->object_count; prover->object++)
        if (trace->launch->objects[prover->object].wants_ranges)
            work_try(&trace->work, FOOTPRINT_BUDGET, find_footprint, prover);
    return true;
}

bool proof_make(const struct kernel_facts *kernel, const struct proof_launch *launch, struct proof *proof) {
    proof->sites = malloc(kernel->site_count + 1);
    proof->objects = calloc(kernel->object_count + 1, sizeof *proof->objects);
    struct prover prover = {.trace = {.kernel = kernel, .launch = launch}, .proof = proof};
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
