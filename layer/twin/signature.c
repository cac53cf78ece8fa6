#include "layer/twin/signature.h"

static void add_value(struct digest *signature, const struct arg *arg, uint64_t demanded) {
    uint64_t bits = 0;
    if (!demanded || !arg->value) return;
    if (arg->size > sizeof bits) digest_add(signature, arg->value, arg->size);
    else {
        memcpy(&bits, arg->value, arg->size);
        bits &= demanded;
        digest_add(signature, &bits, sizeof bits);
    }
}

/* Within an epoch bytes only become written, so a buffer that is not full is known by that and its identity. */
void survey_sign(const struct launch *launch, const struct twin_kernel *kernel, struct survey *survey) {
    struct digest *signature = &survey->signature;
    uint64_t sizes[] = {launch->dimensions,     launch->wants_footprints, kernel->needs_all_groups,
                        kernel->machine_fails,  launch->offset[0],        launch->offset[1],
                        launch->offset[2],      launch->global_size[0],   launch->global_size[1],
                        launch->global_size[2], launch->local_size[0],    launch->local_size[1],
                        launch->local_size[2]};
    digest_add(signature, sizes, sizeof sizes);
    for (size_t i = 0; i < survey->count; i++) {
        const struct surveyed *object = &survey->objects[i];
        if (i < launch->kernel->arg_count && kernel->facts.objects[i].kind == OBJECT_VALUE) {
            add_value(signature, &launch->args[i], (uint64_t)kernel->facts.objects[i].demanded_bits);
            continue;
        }
        uint64_t facts[11] = {object->size, object->start, object->alignment, object->flags, object->family};
        if (object->memory) {
            facts[5] = object->memory->origin - survey->objects[object->family].memory->origin;
            facts[6] = object->is_unwritten ? object->memory->serial + 1 : 0;
            facts[10] = object->is_unwritten ? object->epoch : 0;
            for (size_t axis = 0; axis < 3; axis++) facts[7 + axis] = object->memory->extent[axis];
        }
        digest_add(signature, facts, sizeof facts);
    }
}
