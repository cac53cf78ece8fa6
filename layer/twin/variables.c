#include "layer/twin/variables.h"

#include "common/options.h"

const char *variables_forbid_twin(const struct twin_kernel *kernel) {
    const struct build *build = kernel->rewritten->build;
    if (!kernel->rewritten->has_program_variables || !build->original_ran || build->twin_has_variables) return NULL;
    return "its program has variables, and an earlier launch had to run on the original's";
}

void variables_note_twin(struct launch *launch, const struct twin_kernel *kernel) {
    if (kernel->rewritten->has_program_variables) launch->kernel->build->twin_has_variables = true;
}

void twin_note_original(const struct kernel *kernel) {
    struct build *build = kernel->build;
    if (!build->original_ran) build->original_ran = true;
    if (build->twin_has_variables && !atomic_exchange(&build->split_was_said, true))
        report_notice("RESULTS MAY BE WRONG: kernel '%s' had to run unchecked, where it does not see what checked "
                      "launches stored in its program's variables. Cure what keeps it unchecked, or check this "
                      "program with --only=bad-transfer,command-race,use-after-release",
                      kernel->name);
}

/* Variables came with OpenCL C 2.0. The specification makes 1.2 the default, but PoCL's is its newest. */
static bool may_have_variables(const struct unit *unit, cl_device_id device) {
    if (strstr(unit->options, "-cl-std=")) return !strstr(unit->options, "-cl-std=CL1.");
    size_t largest = 0;
    driver.clGetDeviceInfo(device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, sizeof largest, &largest, NULL);
    return largest != 0;
}

/* A filtered kernel is parsed only if its program could have variables. */
bool twin_is_required(struct launch *launch) {
    const struct build *build = launch->kernel->build;
    bool may_have = false;
    for (size_t i = 0; i < build->unit_count; i++)
        may_have |= may_have_variables(build->units[i], launch->queue->device);
    const struct twin_description *description =
        may_have && (options()->checks & KINDS_IN_KERNEL) ? twin_describe(launch) : NULL;
    return description && description->has_program_variables;
}
