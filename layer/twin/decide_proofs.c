/* Describes a launch in the prover's terms. */
#include "common/options.h"
#include "layer/objects/written.h"
#include "layer/twin/decision.h"
#include "layer/twin/stand_ins.h"

static unsigned wanted_proofs(kind_set kinds) {
    return PROVED_IN_BOUNDS | (kinds & KIND_BIT(KIND_MISALIGNED_ACCESS) ? PROVED_ALIGNED : 0) |
           (kinds & KINDS_OF_RACE ? PROVED_RACE_FREE : 0) |
           (kinds & KIND_BIT(KIND_UNINITIALIZED_READ) ? PROVED_INITIALISED : 0) |
           (kinds & KIND_BIT(KIND_BARRIER_DIVERGENCE) ? PROVED_CONVERGENT : 0);
}

static bool has_relatives(const struct survey *survey, size_t index) {
    for (size_t i = 0; i < survey->count; i++)
        if (i != index && survey->objects[i].family == survey->objects[index].family) return true;
    return false;
}

static void describe_for_proof(const struct decision *decision, size_t index, struct proof_object *to,
                               struct ranges *initialised) {
    const struct object_facts *facts = &decision->kernel->facts.objects[index];
    *to = (struct proof_object){.size = (uint64_t)facts->size, .alignment = (uint64_t)facts->alignment};
    if (index >= shared_count(&decision->kernel->facts)) return;
    const struct surveyed *object = &decision->survey->objects[index];
    *to = (struct proof_object){.size = object->size, .start = object->start, .alignment = object->alignment};
    if (facts->kind == OBJECT_VALUE) to->value = decision->launch->args[index].value;
    if (!object->memory || facts->kind != OBJECT_MEMORY) return;
    to->root = has_relatives(decision->survey, index) ? object->family + 1 : 0;
    to->origin = object->memory->origin;
    to->wants_ranges = decision->launch->wants_footprints || (object->is_unwritten && facts->written);
    if (!object->is_unwritten) return;
    written_ranges(object->memory, initialised);
    to->initialised = initialised;
}

void decide_proofs(const struct decision *decision) {
    const struct launch *launch = decision->launch;
    const struct kernel_facts *facts = &decision->kernel->facts;
    struct proof_object *objects = calloc(facts->object_count + 1, sizeof *objects);
    struct ranges *initialised = calloc(facts->object_count + 1, sizeof *initialised);
    struct proof_launch given = {.dimensions = launch->dimensions,
                                 .objects = objects,
                                 .wanted = wanted_proofs(launch->wants_footprints ? 0 : decision->kinds)};
    for (size_t i = 0; i < 3; i++) {
        given.offset[i] = launch->offset[i];
        given.global_size[i] = launch->global_size[i];
        given.local_size[i] = launch->local_size[i];
    }
    if (objects && initialised) {
        for (size_t i = 0; i < facts->object_count; i++) describe_for_proof(decision, i, &objects[i], &initialised[i]);
        decision->strategy->has_proof = proof_make(facts, &given, &decision->strategy->proof);
        for (size_t i = 0; i < facts->object_count; i++) ranges_clear(&initialised[i]);
    }
    decision->strategy->is_harmless =
        decision->strategy->has_proof && original_is_harmless(facts, &decision->strategy->proof);
    /* Without shortcuts the proof still gives the footprints. */
    if (decision->strategy->has_proof && options()->no_shortcuts)
        memset(decision->strategy->proof.sites, 0, facts->site_count);
    free(initialised);
    free(objects);
}
