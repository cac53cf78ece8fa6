#include "layer/validate/arguments.h"

#include "common/options.h"
#include "layer/objects/handles.h"
#include "layer/validate/causes.h"
#include "layer/validate/failures.h"
#include "layer/validate/lifetimes.h"
#include "layer/validate/misfits.h"

/* Launches of one kernel may overlap each other, but no call that sets its arguments. */
struct slot {
    atomic_bool is_judged, was_refused, harms;
    const struct parameter *fitted; /* if the latest call was judged at once, and found right */
    const char *call;
    struct callers callers; /* until it is judged */
};

struct slots {
    struct slot *_Atomic at;
    atomic_bool has_fitted_local_memory;
};

static void destroy(void *data, void *record) {
    (void)record;
    free(((struct slots *)data)->at);
}

static const struct attachment_key key = {.size = sizeof(struct slots), .destroy = destroy};

static bool is_on(enum kind kind) { return options()->checks & KIND_BIT(kind); }

static struct slot *slot_of(const struct kernel *kernel, cl_uint index) {
    struct slots *slots = kernel && index < kernel->arg_count ? record_attach(kernel->settings, &key) : NULL;
    if (slots && !slots->at) {
        struct slot *none = NULL, *made = calloc(kernel->arg_count, sizeof *made);
        if (!atomic_compare_exchange_strong(&slots->at, &none, made)) free(made);
    }
    return slots && slots->at ? &slots->at[index] : NULL;
}

static bool report_misfit(const struct kernel *kernel, const struct misfit *misfit, const char *call,
                          struct host_place place) {
    return report_finding(&(struct finding){.kind = KIND_ARGUMENT_MISMATCH,
                                            .kernel = kernel->name,
                                            .source = kernel->build->unit_count ? kernel->build->units[0]->text : NULL,
                                            .misfit = misfit,
                                            .access.call = call,
                                            .called_from = place});
}

static const char *call_for(const struct arg *arg) {
    if (arg->kind != ARG_POINTER) return "clSetKernelArg";
    return arg->set_pointer == driver.clSetKernelArgSVMPointer ? "clSetKernelArgSVMPointer"
                                                               : "clSetKernelArgMemPointerINTEL";
}

static bool is_own_buffer(const struct kernel *kernel, const struct memory *memory) {
    return memory && memory->kind == MEMORY_BUFFER && memory->record.held && memory->context == kernel->build->context;
}

bool arguments_plainly_fit(const struct kernel *kernel, cl_uint index, struct arg *arg) {
    const struct slots *slots = kernel && index < kernel->arg_count ? record_attached(kernel->settings, &key) : NULL;
    const struct slot *slot = slots && slots->at ? &slots->at[index] : NULL;
    const struct parameter *parameter = slot && !slot->was_refused ? slot->fitted : NULL;
    if (!parameter || arg->kind != ARG_VALUE) return false;
    void *handle = arg_as_handle(arg);
    if (parameter->takes == CLASS_VALUE)
        return arg->size == parameter->size && !parameter->members && !(handle && handles_type(handle));
    struct memory *memory = handle && parameter->takes == CLASS_BUFFER ? memory_given(handle) : NULL;
    if (is_own_buffer(kernel, memory)) arg->memory = memory;
    else record_release(memory);
    return arg->memory != NULL;
}

cl_int arguments_admit(const struct kernel *kernel, cl_uint index, const struct arg *arg) {
    void *handle = kernel && index < kernel->arg_count ? arg_as_handle(arg) : NULL;
    if (!handle || handles_type(handle) == HANDLE_MEMORY) return CL_SUCCESS;
    if (!is_on(KIND_ARGUMENT_MISMATCH) && !is_on(KIND_USE_AFTER_RELEASE)) return CL_SUCCESS;
    const struct parameter *all = parameters_known(kernel);
    if (!all) all = parameters_from_driver(kernel);
    if (!all) all = parameters_of(kernel, NULL);
    enum argument_class takes = all ? all[index].takes : CLASS_UNKNOWN;
    if (takes != CLASS_BUFFER && takes != CLASS_IMAGE && takes != CLASS_SAMPLER) return CL_SUCCESS;

    cl_int error = takes == CLASS_SAMPLER ? CL_INVALID_SAMPLER : CL_INVALID_MEM_OBJECT;
    if (handles_state(takes == CLASS_SAMPLER ? HANDLE_SAMPLER : HANDLE_MEMORY, handle) == HANDLE_RELEASED)
        return lifetimes_report("clSetKernelArg", handle, NULL) ? error : CL_SUCCESS;
    struct misfit misfit = misfit_of(kernel, index, &all[index], arg);
    misfit.status = error;
    return misfit.cause && report_misfit(kernel, &misfit, call_for(arg), call_place()) ? error : CL_SUCCESS;
}

static void judge_refused(const struct kernel *kernel, cl_uint index, const struct arg *arg, cl_int status) {
    const struct parameter *all = parameters_of(kernel, NULL);
    struct misfit misfit = misfit_of(kernel, index, all ? &all[index] : NULL, arg);
    bool blames_value = status == CL_INVALID_MEM_OBJECT || status == CL_INVALID_SAMPLER;
    if (!misfit.cause && arg->size && (status == CL_INVALID_ARG_SIZE || (blames_value && !all && arg_as_handle(arg))))
        misfit.cause = MISFIT_REFUSED;
    misfit.status = status;
    if (misfit.cause) report_misfit(kernel, &misfit, call_for(arg), call_place());
}

void arguments_follow(const struct kernel *kernel, cl_uint index, const struct arg *arg, cl_int status) {
    struct slot *slot = slot_of(kernel, index);
    if (!slot) return;
    atomic_store_explicit(&slot->was_refused, status != CL_SUCCESS, memory_order_relaxed);
    if (!is_on(KIND_ARGUMENT_MISMATCH)) return;
    if (status != CL_SUCCESS) {
        if (!report_has_recent(KIND_BIT(KIND_ARGUMENT_MISMATCH) | KIND_BIT(KIND_USE_AFTER_RELEASE)))
            judge_refused(kernel, index, arg, status);
        return;
    }
    const struct parameter *all = parameters_known(kernel);
    struct misfit misfit = misfit_of(kernel, index, all ? &all[index] : NULL, arg);
    bool harms = misfit.cause && report_misfit(kernel, &misfit, call_for(arg), call_place()) && misfit_harms(&misfit);
    atomic_store_explicit(&slot->harms, harms, memory_order_relaxed);
    atomic_store_explicit(&slot->is_judged, all != NULL, memory_order_relaxed);
    slot->fitted = all && !misfit.cause ? &all[index] : NULL;
    slot->call = call_for(arg);
    if (!all) callers_capture(&slot->callers);
}

/* Returns whether the argument forbids the launch. */
static bool judge_late(const struct launch *launch, cl_uint index, const struct parameter *parameter,
                       struct slot *slot) {
    const struct arg *arg = &launch->args[index];
    if (slot->is_judged || arg->kind == ARG_UNSET) return slot->harms;
    struct misfit misfit = misfit_of(launch->kernel, index, parameter, arg);
    /* A clone has arguments that no call has set. */
    const struct callers *callers = slot->call ? &slot->callers : &launch->callers;
    slot->harms = misfit.cause && report_misfit(launch->kernel, &misfit, call_for(arg), callers_place(callers)) &&
                  misfit_harms(&misfit);
    slot->is_judged = true;
    return slot->harms;
}

static void check_aliasing(struct launch *launch, cl_uint writer, const struct parameter *all) {
    struct memory *image = launch->args[writer].memory;
    for (cl_uint i = 0; image && i < launch->kernel->arg_count; i++) {
        if (i == writer || launch->args[i].memory != image || all[i].takes != CLASS_IMAGE || !all[i].read) continue;
        struct finding finding = {.kind = KIND_IMAGE_ALIASING,
                                  .has_subject = true,
                                  .subject = {.name = all[writer].name, .arg = (int)writer},
                                  .alias = &(struct subject){.name = all[i].name, .arg = (int)i},
                                  .access = {.operation = OPERATION_WRITE, .space = SPACE_IMAGE},
                                  .called_from = callers_place(&launch->callers),
                                  .created_in = callers_place(&image->created)};
        for (size_t axis = 0; axis < 3; axis++) finding.subject.extent[axis] = image->extent[axis];
        launch_describe(launch, &finding);
        report_finding(&finding);
    }
}

static bool is_released_sampler(const struct launch *launch, cl_uint index) {
    void *handle = arg_as_handle(&launch->args[index]);
    return handles_state(HANDLE_SAMPLER, handle) == HANDLE_RELEASED &&
           lifetimes_report(NULL, handle, launch->kernel->name);
}

/* PoCL aborts at such a launch. Drivers of other devices than the host's own processor refuse it by themselves. */
static bool overflows_local_memory(const struct launch *launch) {
    struct slots *slots = record_attach(launch->kernel->settings, &key);
    bool may_differ = !slots || !slots->has_fitted_local_memory;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) may_differ |= launch->args[i].kind == ARG_NO_VALUE;
    struct refusal refusal;
    if (may_differ && causes_lacks_local_memory(launch->kernel->handle, launch->queue->device, &refusal))
        return device_number(launch->queue->device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU &&
               failures_preempt("clEnqueueNDRangeKernel", launch->kernel->name, refusal);
    if (may_differ && slots) slots->has_fitted_local_memory = true;
    return false;
}

cl_int arguments_admit_launch(struct launch *launch) {
    bool needs_parameters =
        is_on(KIND_ARGUMENT_MISMATCH) || is_on(KIND_IMAGE_ALIASING) || is_on(KIND_USE_AFTER_RELEASE);
    const struct parameter *all = needs_parameters ? parameters_of(launch->kernel, launch->queue->device) : NULL;
    struct slot *slots = all && is_on(KIND_ARGUMENT_MISMATCH) ? slot_of(launch->kernel, 0) : NULL;
    bool is_forbidden = false;
    for (cl_uint i = 0; all && i < launch->kernel->arg_count; i++) {
        if (slots) is_forbidden |= judge_late(launch, i, &all[i], &slots[i]);
        if (all[i].takes == CLASS_SAMPLER) is_forbidden |= is_released_sampler(launch, i);
        if (all[i].takes == CLASS_IMAGE && all[i].written && is_on(KIND_IMAGE_ALIASING)) check_aliasing(launch, i, all);
    }
    if (is_forbidden) return CL_INVALID_KERNEL_ARGS;
    return overflows_local_memory(launch) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

bool arguments_was_reported(const struct kernel *kernel, cl_uint index) {
    const struct slot *slot = slot_of(kernel, index);
    return slot && slot->was_refused;
}

bool arguments_forbid_launch(const struct kernel *kernel) {
    bool harms = false;
    for (cl_uint i = 0; i < kernel->arg_count; i++) {
        const struct slot *slot = slot_of(kernel, i);
        harms |= slot && slot->harms;
    }
    return harms;
}

const char *arguments_name(const struct kernel *kernel, cl_device_id device, cl_uint index) {
    const struct parameter *all = parameters_of(kernel, device);
    return all ? all[index].name : NULL;
}
