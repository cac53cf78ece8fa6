#include "layer/validate/lifetimes.h"

#include "common/options.h"
#include "layer/commands/backings.h"
#include "layer/commands/released.h"
#include "layer/objects/handles.h"
#include "layer/process/peek.h"
#include "layer/validate/failures.h"
#include "layer/watch/heap.h"

static cl_int error_for(const struct call *call, size_t index) {
    static const cl_int errors[HANDLE_TYPES] = {[HANDLE_DEVICE] = CL_INVALID_DEVICE,
                                                [HANDLE_CONTEXT] = CL_INVALID_CONTEXT,
                                                [HANDLE_QUEUE] = CL_INVALID_COMMAND_QUEUE,
                                                [HANDLE_MEMORY] = CL_INVALID_MEM_OBJECT,
                                                [HANDLE_SAMPLER] = CL_INVALID_SAMPLER,
                                                [HANDLE_PROGRAM] = CL_INVALID_PROGRAM,
                                                [HANDLE_KERNEL] = CL_INVALID_KERNEL,
                                                [HANDLE_EVENT] = CL_INVALID_EVENT,
                                                [HANDLE_COMMAND_BUFFER] = -1138 /* CL_INVALID_COMMAND_BUFFER_KHR */};
    bool is_wait_list = index == call_index_of(call, "wait_list");
    return is_wait_list ? CL_INVALID_EVENT_WAIT_LIST : errors[call->roles[index] & ROLE_TYPE];
}

static bool report_stale(const char *call, const void *handle, const char *kernel, bool is_release) {
    struct handle_facts facts;
    if (!(options()->checks & KIND_BIT(KIND_USE_AFTER_RELEASE)) || !handles_describe(handle, &facts)) return false;
    if (facts.type == HANDLE_MEMORY && released_handle(call, (cl_mem)handle)) return true;
    bool harms = is_release || facts.state == HANDLE_RELEASED;
    struct finding finding = {.kind = KIND_USE_AFTER_RELEASE,
                              .misuse = harms ? MISUSE_RELEASED : MISUSE_OUTLIVED,
                              .handle = facts.type,
                              .kernel = kernel,
                              .access = {.call = call, .kernel = kernel},
                              .called_from = call_place(),
                              .created_in = callers_place(&facts.created),
                              .released_in = callers_place(&facts.changed)};
    return report_finding(&finding) && harms;
}

bool lifetimes_report(const char *call, const void *handle, const char *kernel) {
    return report_stale(call, handle, kernel, false);
}

/* Loaders and drivers follow a handle without a look, so one that is garbage or of another type ends the process. */
static bool is_garbage(enum handle_type type, const void *handle) {
    void *dispatch = NULL;
    enum handle_type known = handles_type(handle);
    if (known != HANDLE_NONE && known != HANDLE_MAPPING && known != HANDLE_ALLOCATION && known != type)
        return handles_state(known, handle) == HANDLE_HELD;
    return type != HANDLE_DEVICE && peek(&dispatch, (uintptr_t)handle, sizeof dispatch) == PEEK_UNMAPPED;
}

static bool forbids(const struct call *call, size_t index, enum handle_type type, const void *handle) {
    switch (handles_state(type, handle)) {
    case HANDLE_RELEASED: return report_stale(call->name, handle, NULL, false);
    /* A buffer is as good as held while a sub-buffer or an image is. */
    case HANDLE_OUTLIVED: return type != HANDLE_MEMORY && report_stale(call->name, handle, NULL, false);
    case HANDLE_UNKNOWN:
        return is_garbage(type, handle) && failures_preempt(call->name, NULL,
                                                            (struct refusal){error_for(call, index), REFUSAL_NO_OBJECT,
                                                                             .name = call_name_at(call, index).text});
    default: return false;
    }
}

static bool lacks_events(const struct call *call, size_t index) {
    return call->roles[index] == (HANDLE_EVENT | ROLE_LIST) && call->words[index - 1] && !call->words[index];
}

static bool is_held(const struct call *call, size_t index) {
    return handles_state((enum handle_type)call->roles[index], call_pointer_at(call, index)) == HANDLE_HELD;
}

/* Only a device may be NULL. Drivers should refuse the rest, but some crash. */
cl_int lifetimes_admit(const struct call *call) {
    if (call->purpose == PURPOSE_RELEASE && call->words[0]) {
        const void *handle = call_pointer_at(call, 0);
        bool is_stale = !handles_release((enum handle_type)call->roles[0], handle);
        if (!is_stale) heap_hold_back(handle);
        return is_stale && report_stale(call->name, handle, NULL, true) ? error_for(call, 0) : CL_SUCCESS;
    }
    for (unsigned rest = call->inputs; rest; rest &= rest - 1) {
        size_t i = (size_t)__builtin_ctz(rest);
        bool is_list = call->roles[i] & ROLE_LIST;
        if (is_list ? !call->words[i - 1] : is_held(call, i)) continue;
        struct handle_list list = call_handles_at(call, i);
        if (lacks_events(call, i)) return call_index_of(call, "wait_list") == i ? error_for(call, i) : CL_INVALID_VALUE;
        for (size_t n = 0; n < list.count; n++)
            if (list.at[n] ? forbids(call, i, list.type, list.at[n]) : list.type != HANDLE_DEVICE)
                return error_for(call, i);
    }
    return CL_SUCCESS;
}

/* The queries for a property all end in (name, size, value, size_ret). */
static void follow_query(const struct call *call) {
    if (call->count != 5 || call->words[2] < sizeof(void *) || !call->words[3]) return;
    switch (call->words[1]) {
    case CL_QUEUE_CONTEXT:
    case CL_QUEUE_DEVICE_DEFAULT:
    case CL_MEM_CONTEXT:
    case CL_MEM_ASSOCIATED_MEMOBJECT:
    case CL_IMAGE_BUFFER:
    case CL_SAMPLER_CONTEXT:
    case CL_PROGRAM_CONTEXT:
    case CL_KERNEL_CONTEXT:
    case CL_KERNEL_PROGRAM:
    case CL_EVENT_COMMAND_QUEUE:
    case CL_EVENT_CONTEXT: break;
    default: return;
    }
    void *handle = NULL;
    memcpy(&handle, call_pointer_at(call, 3), sizeof handle);
    if (handle) handles_lend(handle);
}

/* For objects that are kept alive in ways that are not followed: from now on only a second release is found. */
static void pin_all(const struct call *call, enum handle_type type) {
    for (size_t i = 0; i < call->count; i++) {
        struct handle_list list = call_handles_at(call, i);
        for (size_t n = 0; list.type == type && n < list.count; n++) handles_pin(list.at[n]);
    }
}

static void add_memory(const struct call *call, cl_mem made) {
    struct memory *memory = memory_find(made);
    const void *owner = memory && memory->parent ? memory->parent->handle : call_pointer_at(call, 0);
    handles_add(HANDLE_MEMORY, made, owner, call->name, memory && !memory->parent ? memory->size : 0);
    backings_add(memory);
    record_release(memory);
}

static void add_made(const struct call *call, void *made) {
    const void *owner = call->roles[0] ? call_pointer_at(call, 0) : NULL;
    switch (call->makes) {
    case HANDLE_MEMORY: add_memory(call, made); return;
    case HANDLE_CONTEXT: pin_all(call, HANDLE_DEVICE); break;
    case HANDLE_COMMAND_BUFFER: pin_all(call, HANDLE_QUEUE); break;
    case HANDLE_KERNEL:
        if (call->roles[0] == HANDLE_KERNEL)
            driver.clGetKernelInfo(made, CL_KERNEL_PROGRAM, sizeof owner, &owner, NULL);
        break;
    case HANDLE_PROGRAM:
        /* Its callback may be the first to see the program, so its wrapper adds that. */
        if (call_is(call, "clLinkProgram")) return;
        break;
    default: break;
    }
    handles_add(call->makes, made, owner, call->name, 0);
}

void lifetimes_follow(const struct call *call, cl_int status) {
    if (call->made && call->makes) add_made(call, call->made);
    if (status != CL_SUCCESS) return;
    if (call->purpose == PURPOSE_QUERY) follow_query(call);
    else if (call->purpose == PURPOSE_RETAIN)
        handles_retain((enum handle_type)call->roles[0], call_pointer_at(call, 0));
    cl_event *event = call->results ? call_pointer_at(call, (size_t)__builtin_ctz(call->results)) : NULL;
    if (event && *event) handles_add(HANDLE_EVENT, *event, call_handle(call, HANDLE_QUEUE), call->name, 0);
}
