#include "layer/twin/lasting.h"

#include "common/options.h"
#include "layer/twin/rewritten.h"

const struct twin_kernel *lasting_proof(struct launch *launch) {
    const struct options *given = options();
    if (launch->coverage != COVERAGE_PROVED || launch->touches || given->recheck || given->dump) return NULL;
    const char *why;
    const struct twin_kernel *kernel = rewritten_kernel(launch, &why);
    if (!kernel || kernel->facts.traits.hides_objects || kernel->facts.traits.has_certain_faults) return NULL;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++)
        if (kernel->facts.objects[i].kind == OBJECT_SAMPLER) return NULL;
    return kernel;
}

/* No other value is part of a signature. */
bool lasting_depends_on(const struct twin_kernel *kernel, cl_uint index) {
    return kernel->facts.objects[index].kind != OBJECT_VALUE || kernel->facts.objects[index].demanded_bits;
}

bool lasting_holds(const struct twin_kernel *kernel) { return !kernel->was_in_doubt && !kernel->rewritten->broken; }
