/* Why a launch was refused. */
#include "layer/objects/settings.h"
#include "layer/validate/arguments.h"
#include "layer/validate/causes.h"

struct shape {
    cl_kernel kernel;
    cl_device_id device;
    unsigned dimensions;
    const size_t *global_size, *local_size;
};

static bool find_unset(const struct kernel *kernel, cl_device_id device, struct diagnosis *diagnosis) {
    const char *lost = NULL;
    struct arguments *arguments = settings_take(kernel->settings, &lost);
    cl_uint unset = kernel->arg_count;
    for (cl_uint i = kernel->arg_count; !lost && i-- > 0;) {
        if (arguments->at[i].kind != ARG_UNSET) continue;
        if (arguments_was_reported(kernel, i)) diagnosis->is_consequence = true;
        else unset = i;
    }
    record_release(arguments);
    if (unset == kernel->arg_count) return diagnosis->is_consequence;
    diagnosis->is_consequence = false;
    return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_ARGUMENT_UNSET,
                                                .index = unset,
                                                .name = arguments_name(kernel, device, unset)});
}

static bool find_in_global_size(const struct shape *shape, struct diagnosis *diagnosis) {
    static const char *const names[] = {"global_work_size[0]", "global_work_size[1]", "global_work_size[2]"};
    if (shape->dimensions < 1 || shape->dimensions > 3)
        return diagnose(diagnosis,
                        (struct refusal){.cause = REFUSAL_DIMENSIONS, .given = shape->dimensions, .limit = 3});
    if (!shape->global_size)
        return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_NULL, .name = "global_work_size"});
    for (unsigned i = 0; i < shape->dimensions; i++)
        if (!shape->global_size[i])
            return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_ZERO, .name = names[i]});
    return false;
}

static bool find_against_attribute(const struct shape *shape, struct diagnosis *diagnosis) {
    size_t required[3] = {0};
    driver.clGetKernelWorkGroupInfo(shape->kernel, shape->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                    required, NULL);
    for (unsigned i = 0; required[0] && i < 3; i++) {
        size_t given = !shape->local_size ? 0 : i < shape->dimensions ? shape->local_size[i] : 1;
        if (given != required[i])
            return diagnose(
                diagnosis,
                (struct refusal){.cause = REFUSAL_REQUIRED_SIZE, .index = i, .given = given, .limit = required[i]});
    }
    return false;
}

static bool find_above_limit(const struct shape *shape, struct diagnosis *diagnosis) {
    size_t limits[8] = {0}, largest = 0, items = 1;
    driver.clGetDeviceInfo(shape->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof limits, limits, NULL);
    driver.clGetKernelWorkGroupInfo(shape->kernel, shape->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest,
                                    NULL);
    for (unsigned i = 0; i < shape->dimensions; i++) {
        size_t size = shape->local_size[i];
        if (limits[i] && size > limits[i])
            return diagnose(diagnosis, (struct refusal){
                                           .cause = REFUSAL_LOCAL_SIZE, .index = i, .given = size, .limit = limits[i]});
        items *= size;
    }
    return largest && items > largest &&
           diagnose(diagnosis, (struct refusal){.cause = REFUSAL_GROUP_SIZE, .given = items, .limit = largest});
}

/* Some devices allow a last group that is smaller, so this is a cause only by the driver's word. */
static bool find_remainder(const struct shape *shape, struct diagnosis *diagnosis) {
    for (unsigned i = 0; diagnosis->refusal.status == CL_INVALID_WORK_GROUP_SIZE && i < shape->dimensions; i++)
        if (!shape->local_size[i] || shape->global_size[i] % shape->local_size[i])
            return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_INDIVISIBLE,
                                                        .index = i,
                                                        .given = shape->local_size[i],
                                                        .limit = shape->global_size[i]});
    return false;
}

bool causes_lacks_local_memory(cl_kernel kernel, cl_device_id device, struct refusal *refusal) {
    cl_ulong needed = 0;
    driver.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed, &needed, NULL);
    *refusal = (struct refusal){CL_OUT_OF_RESOURCES, REFUSAL_LOCAL_MEMORY, .given = needed,
                                .limit = device_number(device, CL_DEVICE_LOCAL_MEM_SIZE)};
    return refusal->limit && needed > refusal->limit;
}

bool causes_of_launch(const struct call *call, const struct kernel *kernel, struct diagnosis *diagnosis) {
    static const size_t one = 1;
    struct queue *queue = queue_find(call_handle(call, HANDLE_QUEUE));
    struct shape shape = {kernel->handle, queue ? queue->device : NULL, 1, &one, &one};
    record_release(queue);
    if (!shape.device) return false;
    if (!call_is(call, "clEnqueueTask")) {
        shape.dimensions = (unsigned)call_word(call, "work_dim");
        shape.global_size = call_pointer(call, "global_work_size");
        shape.local_size = call_pointer(call, "local_work_size");
    }
    if (diagnosis->refusal.status == CL_INVALID_PROGRAM_EXECUTABLE)
        return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_NOT_BUILT});
    if (diagnosis->refusal.status == CL_INVALID_KERNEL_ARGS) {
        diagnosis->is_consequence = arguments_forbid_launch(kernel);
        if (find_unset(kernel, shape.device, diagnosis)) return true;
    }
    if (find_in_global_size(&shape, diagnosis)) return true;
    bool blames_group = diagnosis->refusal.status == CL_INVALID_WORK_GROUP_SIZE;
    if (blames_group && find_against_attribute(&shape, diagnosis)) return true;
    if (shape.local_size && (find_above_limit(&shape, diagnosis) || find_remainder(&shape, diagnosis))) return true;
    struct refusal refusal;
    return causes_lacks_local_memory(shape.kernel, shape.device, &refusal) && diagnose(diagnosis, refusal);
}
