#include "layer/twin/survey.h"

#include "device/layout.h"
#include "layer/objects/written.h"
#include "layer/process/reasons.h"
#include "layer/twin/signature.h"

/* What the specification promises of a buffer's address: the size of a long16. */
enum { BUFFER_ALIGNMENT = 128 };

uint64_t launch_groups(const struct launch *launch) {
    uint64_t groups = 1;
    for (size_t i = 0; i < 3; i++)
        groups *=
            launch->local_size[i] ? (launch->global_size[i] - 1) / launch->local_size[i] + 1 : launch->global_size[i];
    return groups;
}

uint64_t launch_group_size(const struct launch *launch, const struct target *target) {
    return launch->local_size[0] ? launch->local_size[0] * launch->local_size[1] * launch->local_size[2]
                                 : target->largest_group;
}

static void survey_memory(struct surveyed *object, struct memory *memory) {
    uint64_t address =
        (uintptr_t)memory->root->address | (uintptr_t)memory->root->host_pointer | memory->origin | BUFFER_ALIGNMENT;
    object->memory = memory;
    object->size = memory->size;
    object->alignment = address & -address;
    object->flags = (memory->flags & CL_MEM_READ_ONLY ? CLSAN_NO_WRITES : 0) |
                    (memory->flags & CL_MEM_WRITE_ONLY ? CLSAN_NO_READS : 0);
    object->epoch = written_epoch(memory);
    object->changes = memory->root->changes;
    object->is_unwritten = !written_in_full(memory);
}

static bool is_null(const struct arg *arg) {
    static const unsigned char zeros[sizeof(cl_mem)];
    if (arg->kind == ARG_POINTER) return !arg->pointer;
    return arg->kind == ARG_NO_VALUE || (arg->size == sizeof zeros && !memcmp(arg->value, zeros, sizeof zeros));
}

static const char *survey_sampler(struct surveyed *object, const struct arg *arg) {
    cl_sampler sampler = NULL;
    cl_addressing_mode mode = 0;
    cl_bool normalises = CL_FALSE;
    if (arg->kind == ARG_VALUE && arg->size == sizeof(cl_sampler)) memcpy(&sampler, arg->value, sizeof(cl_sampler));
    if (!sampler || driver.clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, sizeof mode, &mode, NULL) ||
        driver.clGetSamplerInfo(sampler, CL_SAMPLER_NORMALIZED_COORDS, sizeof normalises, &normalises, NULL))
        return "the driver would not describe a sampler";
    object->flags =
        (mode == CL_ADDRESS_NONE ? CLSAN_SAMPLER_UNBOUNDED : 0) | (normalises ? CLSAN_SAMPLER_NORMALISES : 0);
    return NULL;
}

/* The original would not see the variables of the twin's program, so the twin must run even on such an argument. */
static bool survey_unknown(struct surveyed *object, const struct twin_kernel *kernel, const struct arg *arg) {
    const uint64_t reach = (uint64_t)1 << 48, address = (uintptr_t)arg->pointer | BUFFER_ALIGNMENT;
    if (!kernel->rewritten->has_program_variables || arg->kind != ARG_POINTER || !arg->pointer || arg->memory)
        return false;
    object->is_unknown = true;
    object->start = reach;
    object->size = 2 * reach;
    object->alignment = address & -address;
    return true;
}

static const char *survey_argument(struct surveyed *object, const struct object_facts *facts, const struct arg *arg,
                                   bool is_past) {
    if (facts->kind == OBJECT_SAMPLER) return is_past ? NULL : survey_sampler(object, arg);
    if (facts->kind == OBJECT_VALUE || facts->space == AS_LOCAL) {
        object->size = arg->size;
        return NULL;
    }
    object->size = 0;
    if (!arg->memory) return is_null(arg) ? NULL : REASON_UNKNOWN_MEMORY;
    if (arg->memory->released && !is_past) return "an argument has been released";
    survey_memory(object, arg->memory);
    if (facts->kind == OBJECT_IMAGE) object->flags = arg->memory->lacking_channels << CLSAN_FLAG_BITS;
    if (arg->kind == ARG_POINTER)
        object->start = (uint64_t)((const char *)arg->pointer - (const char *)arg->memory->address);
    return NULL;
}

static bool overlap(const struct memory *a, const struct memory *b) {
    return a && b && a->root == b->root && a->origin < b->origin + b->size && b->origin < a->origin + a->size;
}

/* Allocations are apart from each other, so each overlap has an argument in it. */
static void find_families(struct survey *survey, size_t argument_count) {
    for (size_t i = 0; i < argument_count; i++) {
        for (size_t j = i + 1; survey->objects[i].memory && j < survey->count; j++) {
            size_t a = survey->objects[i].family, b = survey->objects[j].family;
            if (a == b || !overlap(survey->objects[i].memory, survey->objects[j].memory)) continue;
            for (size_t k = 0; k < survey->count; k++)
                if (survey->objects[k].family == (a > b ? a : b)) survey->objects[k].family = a > b ? b : a;
        }
    }
}

const char *survey_make(const struct launch *launch, const struct twin_kernel *kernel, struct survey *survey) {
    const struct kernel_facts *facts = &kernel->facts;
    size_t shared = shared_count(facts);
    *survey = (struct survey){.count = shared + (facts->traits.hides_objects ? launch->indirect_count : 0)};
    survey->objects = calloc(survey->count + 1, sizeof *survey->objects);
    if (!survey->objects) return REASON_NO_MEMORY;
    for (size_t i = 0; i < survey->count; i++) {
        struct surveyed *object = &survey->objects[i];
        *object = (struct surveyed){.space = AS_GLOBAL, .alignment = BUFFER_ALIGNMENT, .family = i};
        if (i >= shared) {
            survey_memory(object, launch->indirect[i - shared]);
            continue;
        }
        object->space = (enum address_space)facts->objects[i].space;
        object->size = (uint64_t)facts->objects[i].size;
        if (i >= launch->kernel->arg_count || object->space == AS_LOCAL)
            object->alignment = (uint64_t)facts->objects[i].alignment;
        const char *why = i < launch->kernel->arg_count
                              ? survey_argument(object, &facts->objects[i], &launch->args[i], launch->wants_footprints)
                              : NULL;
        if (why && !survey_unknown(object, kernel, &launch->args[i])) return why;
    }
    find_families(survey, launch->kernel->arg_count);
    survey_sign(launch, kernel, survey);
    return NULL;
}
