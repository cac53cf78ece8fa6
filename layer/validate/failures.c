#include "layer/validate/failures.h"

#include "common/options.h"
#include "layer/objects/handles.h"
#include "layer/validate/causes.h"
#include "report/report.h"

/* A bit for each type of which the application has failed to get an object, and has been told so. */
static atomic_uint missing_types;
static atomic_bool has_cancelled;

void failures_expect_cancellation(void) { has_cancelled = true; }

static bool report_refusal(const char *call, const char *kernel, const struct refusal *refusal) {
    return report_finding(&(struct finding){.kind = KIND_FAILED_CALL,
                                            .kernel = kernel,
                                            .refusal = refusal,
                                            .access.call = call,
                                            .called_from = call_place()});
}

bool failures_preempt(const char *call, const char *kernel, struct refusal refusal) {
    refusal.is_preempted = true;
    return options()->checks & KIND_BIT(KIND_FAILED_CALL) && report_refusal(call, kernel, &refusal);
}

/* pyopencl takes any attribute of a program for a kernel's name, and Python's tools ask objects for private ones. */
static bool asks_for_attribute(const struct call *call, cl_int status) {
    if (status != CL_INVALID_KERNEL_NAME || !call_is(call, "clCreateKernel")) return false;
    const char *name = call_pointer_at(call, 1);
    struct callers callers;
    callers_capture(&callers);
    return callers.python && name && *name == '_';
}

/* It asks what the platform has, or gives back nothing. */
static bool does_no_work(const struct call *call, cl_int status) {
    switch (call->purpose) {
    case PURPOSE_QUERY: return true;
    case PURPOSE_RETAIN:
    case PURPOSE_RELEASE: return !call->words[0] || call->roles[0] == HANDLE_DEVICE;
    default:
        if (call->roles[0] == HANDLE_DEVICE) return !call_word(call, "out_devices");
        return (call_is(call, "clCreateContextFromType") && status == CL_DEVICE_NOT_FOUND) ||
               asks_for_attribute(call, status);
    }
}

/* One fault, such as a failed build, makes a row of later calls fail for want of an object. */
static bool lacks_missing_object(const struct call *call) {
    for (size_t i = 0; i < call->count; i++) {
        struct handle_list list = call_handles_at(call, i);
        for (size_t n = 0; missing_types >> list.type & 1 && n < list.count; n++)
            if (!list.at[n]) return true;
    }
    return false;
}

static void note_missing(const struct call *call) {
    if (call->makes) missing_types |= 1U << call->makes;
    if (call_pointer_at(call, call_index_with(call, HANDLE_EVENT | ROLE_RESULT))) missing_types |= 1U << HANDLE_EVENT;
}

static bool is_explained(const struct call *call, cl_int status) {
    kind_set particular = KIND_BIT(KIND_BAD_TRANSFER) | KIND_BIT(KIND_USE_AFTER_RELEASE) | KIND_BIT(KIND_HOST_RACE) |
                          KIND_BIT(KIND_ARGUMENT_MISMATCH) | KIND_BIT(KIND_FAILED_CALL);
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
        (has_cancelled || report_has_recent(KIND_BIT(KIND_COMMAND_RACE))))
        return true;
    return report_has_recent(particular) || lacks_missing_object(call);
}

void failures_follow(const struct call *call, cl_int status) {
    cl_kernel handle = call_handle(call, HANDLE_KERNEL);
    struct kernel *kernel = handles_type(handle) == HANDLE_KERNEL ? kernel_find(handle) : NULL;
    if (call_is_launch(call)) report_refused_launch();
    if (options()->checks & KIND_BIT(KIND_FAILED_CALL) && !is_explained(call, status) && !does_no_work(call, status)) {
        struct diagnosis diagnosis = {.refusal.status = status};
        causes_find(call, kernel, &diagnosis);
        if (!diagnosis.is_consequence) report_refusal(call->name, kernel ? kernel->name : NULL, &diagnosis.refusal);
    }
    note_missing(call);
    record_release(kernel);
}
