/* The causes that any call can have. */
#include "layer/validate/causes.h"

#include "layer/objects/handles.h"

#include <stdio.h>

bool diagnose(struct diagnosis *diagnosis, struct refusal refusal) {
    (void)snprintf(diagnosis->name, sizeof diagnosis->name, "%s", refusal.name ? refusal.name : "");
    (void)snprintf(diagnosis->text, sizeof diagnosis->text, "%s", refusal.text ? refusal.text : "");
    if (refusal.name) refusal.name = diagnosis->name;
    if (refusal.text) refusal.text = diagnosis->text;
    refusal.status = diagnosis->refusal.status;
    diagnosis->refusal = refusal;
    return true;
}

cl_context context_of(enum handle_type type, void *handle) {
    cl_context context = NULL;
    size_t size = sizeof(cl_context);
    switch (handles_type(handle) == type ? type : HANDLE_NONE) {
    case HANDLE_CONTEXT: return handle;
    case HANDLE_QUEUE: driver.clGetCommandQueueInfo(handle, CL_QUEUE_CONTEXT, size, &context, NULL); break;
    case HANDLE_MEMORY: driver.clGetMemObjectInfo(handle, CL_MEM_CONTEXT, size, &context, NULL); break;
    case HANDLE_SAMPLER: driver.clGetSamplerInfo(handle, CL_SAMPLER_CONTEXT, size, &context, NULL); break;
    case HANDLE_PROGRAM: driver.clGetProgramInfo(handle, CL_PROGRAM_CONTEXT, size, &context, NULL); break;
    case HANDLE_KERNEL: driver.clGetKernelInfo(handle, CL_KERNEL_CONTEXT, size, &context, NULL); break;
    case HANDLE_EVENT: driver.clGetEventInfo(handle, CL_EVENT_CONTEXT, size, &context, NULL); break;
    default: break;
    }
    return context;
}

size_t devices_of(cl_context context, cl_device_id *devices) {
    size_t size = 0;
    bool known = context && !driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, DEVICE_LIMIT * sizeof(cl_device_id),
                                                     devices, &size);
    return known ? size / sizeof(cl_device_id) : 0;
}

uint64_t device_number(cl_device_id device, cl_device_info name) {
    union {
        uint32_t narrow;
        uint64_t wide;
    } answer = {0};
    size_t size = 0;
    if (driver.clGetDeviceInfo(device, name, sizeof answer, &answer, &size) != CL_SUCCESS) return 0;
    return size == sizeof answer.narrow ? answer.narrow : answer.wide;
}

static bool find_bad_handle(const struct call *call, size_t index, struct diagnosis *diagnosis) {
    struct handle_list list = call_handles_at(call, index);
    struct parameter_name name = call_name_at(call, index);
    bool is_events = call->roles[index] == (HANDLE_EVENT | ROLE_LIST);
    if (is_events && !call->words[index - 1] != !list.at)
        return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_WAIT_COUNT, .given = call->words[index - 1]});
    for (size_t n = 0; list.at && n < list.count; n++) {
        enum handle_type type = list.at[n] ? handles_type(list.at[n]) : HANDLE_NONE;
        if (list.at[n] && (!type || type == list.type)) continue;
        if (is_events) return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_WAIT_ENTRY, .index = (unsigned)n});
        return diagnose(diagnosis,
                        (struct refusal){.cause = type ? REFUSAL_NO_OBJECT : REFUSAL_NULL, .name = name.text});
    }
    return false;
}

static bool lacks_device(cl_context context, cl_device_id device) {
    cl_device_id devices[DEVICE_LIMIT];
    size_t count = devices_of(context, devices), index = 0;
    while (index < count && devices[index] != device) index++;
    return count && index == count;
}

static bool find_stranger(const struct call *call, struct diagnosis *diagnosis) {
    cl_context first = NULL;
    struct parameter_name first_name = {0};
    for (size_t i = 0; i < call->count; i++) {
        struct handle_list list = call_handles_at(call, i);
        struct parameter_name name = call_name_at(call, i);
        for (size_t n = 0; n < list.count; n++) {
            if (list.type == HANDLE_DEVICE && diagnosis->refusal.status == CL_INVALID_DEVICE &&
                lacks_device(first, list.at[n]))
                return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_OTHER_DEVICE, .name = name.text});
            cl_context context = context_of(list.type, list.at[n]);
            if (first && context && context != first)
                return diagnose(diagnosis,
                                (struct refusal){.cause = REFUSAL_OTHER_CONTEXT, name.text, first_name.text});
            if (!first) first = context, first_name = name;
        }
    }
    return false;
}

static bool find_empty(const struct call *call, struct diagnosis *diagnosis) {
    static const char *const pointers[] = {"ptr",     "src_ptr",     "dst_ptr",    "svm_ptr",      "region",
                                           "origin",  "pattern",     "strings",    "image_format", "image_desc",
                                           "devices", "kernel_name", "fill_color", "event_list"};
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++)
        if (call_index_of(call, pointers[i]) < call->count && !call_word(call, pointers[i]))
            return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_NULL, .name = pointers[i]});
    if (call_index_of(call, "size") < call->count && !call_word(call, "size"))
        return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_ZERO, .name = "size"});
    const size_t *region = call_pointer(call, "region");
    static const char *const parts[] = {"region[0]", "region[1]", "region[2]"};
    for (size_t i = 0; region && i < 3; i++)
        if (!region[i]) return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_ZERO, .name = parts[i]});
    return false;
}

static bool find_in_setting(const struct call *call, const struct kernel *kernel, struct diagnosis *diagnosis) {
    uint64_t index = call_word(call, "arg_index");
    if (kernel && diagnosis->refusal.status == CL_INVALID_ARG_INDEX && index >= kernel->arg_count)
        return diagnose(diagnosis,
                        (struct refusal){.cause = REFUSAL_ARGUMENT_INDEX, .given = index, .limit = kernel->arg_count});
    if (call_is(call, "clSetKernelArg") && !call_word(call, "arg_size"))
        return diagnose(diagnosis, (struct refusal){.cause = REFUSAL_ZERO, .name = "arg_size"});
    return call_is(call, "clSetUserEventStatus") && diagnosis->refusal.status == CL_INVALID_OPERATION &&
           diagnose(diagnosis, (struct refusal){.cause = REFUSAL_SET_TWICE});
}

void causes_find(const struct call *call, const struct kernel *kernel, struct diagnosis *diagnosis) {
    for (size_t i = 0; i < call->count; i++)
        if (find_bad_handle(call, i, diagnosis)) return;
    if (find_stranger(call, diagnosis) || find_empty(call, diagnosis) || find_in_setting(call, kernel, diagnosis))
        return;
    if (kernel && call_is_launch(call) && causes_of_launch(call, kernel, diagnosis)) return;
    if (!causes_of_program(call, diagnosis)) causes_of_memory(call, diagnosis);
}
