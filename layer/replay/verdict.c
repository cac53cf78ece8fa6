#include "layer/replay/verdict.h"

#include "common/options.h"
#include "layer/replay/captured/compare.h"
#include "layer/replay/outputs.h"
#include "layer/replay/reference.h"

struct trial {
    struct launch *launch;
    struct capture *capture;
    const struct twin_description *description;
    struct file *own, *reference, *unfused;
};

static const json_t *arg_entry(const struct trial *trial, cl_uint index) {
    return json_array_get(json_object_get(trial->capture->captured.manifest, "args"), index);
}

/* NULL if the argument is no memory object. */
static const json_t *memory_entry(const struct trial *trial, cl_uint index) {
    const json_t *arg = arg_entry(trial, index), *memory = json_object_get(trial->capture->captured.manifest, "memory");
    return has_field(arg, "memory") ? json_array_get(memory, (size_t)get_number(arg, "memory")) : NULL;
}

static const char *layout_of(const struct trial *trial, cl_uint index) {
    return json_string_value(json_object_get(arg_entry(trial, index), "layout"));
}

static enum likeness compare_argument(const struct trial *trial, cl_uint index, const struct file *results,
                                      struct mismatch *mismatch) {
    const json_t *arg = arg_entry(trial, index), *memory = memory_entry(trial, index);
    const char *layout = layout_of(trial, index);
    size_t origin = (size_t)get_number(arg, "origin");
    struct comparison comparison = {.input = file_of(trial->capture->captured.files, memory)->bytes + origin,
                                    .own = file_of(results, memory)->bytes + origin,
                                    .reference = file_of(trial->reference, memory)->bytes + origin,
                                    .size = (size_t)get_number(has_field(arg, "size") ? arg : memory, "size"),
                                    .layout = layout ? layout : "C",
                                    .tolerance = options()->replay_tolerance,
                                    .may_round = trial->description->uses_reals};
    return compare(&comparison, mismatch);
}

static bool is_written_as_two_types(const struct trial *trial, cl_uint index) {
    for (cl_uint i = 0; i < trial->launch->kernel->arg_count; i++) {
        if (memory_entry(trial, i) != memory_entry(trial, index) || !trial->description->parameters[i].written)
            continue;
        if (!layout_of(trial, i) || strcmp(layout_of(trial, i), layout_of(trial, index)) != 0) return true;
    }
    return false;
}

static bool reads_images(const struct trial *trial) {
    for (cl_uint i = 0; i < trial->launch->kernel->arg_count; i++)
        if (trial->description->parameters[i].space == SPACE_IMAGE && trial->description->parameters[i].read)
            return true;
    return false;
}

/* As in a chaotic iteration: two right ways to round disagree by more than the tolerance. */
static bool amplifies_rounding(struct trial *trial, cl_uint index) {
    struct trouble ignored;
    if (!trial->unfused && !reference_run(trial->capture, trial->launch, VERSION_UNFUSED, &trial->unfused, &ignored)) {
        files_free(trial->unfused);
        trial->unfused = NULL;
        return false;
    }
    return compare_argument(trial, index, trial->unfused, &(struct mismatch){0}) == LIKENESS_DIFFERENT;
}

/* What would make a correct kernel, correctly compiled, give such a difference; or NULL. */
static const char *excuse(struct trial *trial, cl_uint index, enum likeness likeness) {
    const struct twin_description *kernel = trial->description;
    bool is_elsewhere = options()->replay_device && reference_device() != trial->launch->queue->device;
    if (kernel->uses_atomics) return "the order of its atomics may decide them";
    if (kernel->uses_groups && !trial->launch->local_size[0]) return "the driver chooses the size of its work-groups";
    if (kernel->uses_sub_groups) return "the compiler chooses the size of its sub-groups";
    if (likeness == LIKENESS_ROUNDED) return "rounding may explain that";
    if (!layout_of(trial, index) || is_written_as_two_types(trial, index)) return "their type is not known";
    if (is_elsewhere && kernel->uses_reals && reads_images(trial))
        return "devices sample images with their own precision";
    if (kernel->uses_reals && amplifies_rounding(trial, index)) return "they depend on rounding beyond the tolerance";
    return NULL;
}

static void report_mismatch(const struct trial *trial, cl_uint index, struct mismatch *mismatch) {
    const struct twin_parameter *parameter = &trial->description->parameters[index];
    const struct memory *memory = trial->launch->args[index].memory;
    char device[DEVICE_NAME_SIZE];
    if (options()->replay_device) device_name(reference_device(), device);
    mismatch->device = options()->replay_device ? device : NULL;
    mismatch->is_of_twin = options()->replay_twin;
    mismatch->type = memory->kind == MEMORY_IMAGE ? "pixel" : parameter->type;
    mismatch->element_size = memory->kind == MEMORY_IMAGE ? memory->pixel_size : parameter->element_size;
    struct finding finding = {.kind = KIND_REPLAY_MISMATCH,
                              .has_subject = true,
                              .subject = {.name = parameter->name,
                                          .arg = (int)index,
                                          .has_size = true,
                                          .size = memory->kind == MEMORY_SVM
                                                      ? (uint64_t)get_number(arg_entry(trial, index), "size")
                                                      : memory->size,
                                          .is_allocation = memory->kind == MEMORY_SVM,
                                          .is_sub_buffer = memory->kind == MEMORY_BUFFER && memory->parent},
                              .has_offset = true,
                              .offset = (int64_t)mismatch->ranges[0][0],
                              .has_span = true,
                              .span = {(int64_t)mismatch->ranges[0][0], (int64_t)mismatch->end},
                              .access = {.size = mismatch->ranges[0][1] - mismatch->ranges[0][0]},
                              .mismatch = mismatch};
    launch_report(trial->launch, &finding);
}

/* In an allocation that is no argument, or in front of where an argument points. */
static bool differs_unseen(const struct trial *trial) {
    const json_t *all = json_object_get(trial->capture->captured.manifest, "memory");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *memory = json_array_get(all, i);
        int64_t unseen = has_field(memory, "address") ? get_number(memory, "size") : 0;
        for (cl_uint k = 0; k < trial->launch->kernel->arg_count; k++)
            if (memory_entry(trial, k) == memory && get_number(arg_entry(trial, k), "origin") < unseen)
                unseen = get_number(arg_entry(trial, k), "origin");
        if (memcmp(file_of(trial->own, memory)->bytes, file_of(trial->reference, memory)->bytes, (size_t)unseen) != 0)
            return true;
    }
    return false;
}

static bool judge(struct trial *trial, struct trouble *trouble) {
    bool is_compared = true;
    for (cl_uint i = 0; i < trial->launch->kernel->arg_count; i++) {
        const struct twin_parameter *parameter = &trial->description->parameters[i];
        if (!memory_entry(trial, i) || !(parameter->written || trial->description->follows_pointers)) continue;
        struct mismatch mismatch = {0};
        enum likeness likeness = compare_argument(trial, i, trial->own, &mismatch);
        if (likeness == LIKENESS_SAME) continue;
        const char *why = excuse(trial, i, likeness);
        if (why) is_compared = trouble_is(trouble, "its results in '%s' differ, but %s", parameter->name, why);
        else report_mismatch(trial, i, &mismatch);
    }
    return is_compared && (!differs_unseen(trial) ||
                           trouble_is(trouble, "what it reaches through pointers differs, but has no known type"));
}

static bool run_both(struct trial *trial, struct trouble *trouble) {
    struct capture *capture = trial->capture;
    if (!options()->replay_twin)
        return reference_run(capture, trial->launch, VERSION_REFERENCE, &trial->reference, trouble) &&
               reference_run(capture, trial->launch, VERSION_OWN, &trial->own, trouble);
    if (!reference_run(capture, trial->launch, VERSION_OWN, &trial->reference, trouble)) return false;
    outputs_leave_out_others(capture, trial->reference);
    trial->own = capture->outputs;
    capture->outputs = NULL;
    return true;
}

bool verdict_reach(struct launch *launch, struct capture *capture, struct trouble *trouble) {
    struct trial trial = {.launch = launch, .capture = capture, .description = capture->description};
    bool is_compared = run_both(&trial, trouble) && judge(&trial, trouble);
    files_free(trial.own);
    files_free(trial.reference);
    files_free(trial.unfused);
    return is_compared;
}
