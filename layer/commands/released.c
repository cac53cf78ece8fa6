#include "layer/commands/released.h"

#include "common/options.h"
#include "layer/commands/command.h"
#include "layer/process/peek.h"
#include "layer/twin/twin.h"

static bool is_released(const struct memory *memory) {
    return memory && memory->released && options()->checks & KIND_BIT(KIND_USE_AFTER_RELEASE);
}

static bool is_gone(const struct memory *memory) { return is_released(memory) || (memory && memory->is_returned); }

/* A block that its pool has back is still memory, so that call is made. */
static bool report_use(struct finding *finding, struct use use, const struct callers *callers) {
    finding->kind = KIND_USE_AFTER_RELEASE;
    finding->misuse = use.memory->whole ? MISUSE_RETURNED : MISUSE_RELEASED;
    finding->called_from = callers_place(callers);
    finding->released_in = callers_place(&use.memory->ended);
    use_describe(&use, (struct range){0}, finding);
    return report_finding(finding) && !use.memory->whole;
}

static bool report_call(const char *call, struct memory *memory, const struct callers *callers) {
    return report_use(&(struct finding){.access.call = call}, (struct use){.memory = memory, .arg = -1}, callers);
}

/* Whether a pointer into the remains of an allocation can only mean that allocation. Once the driver has the memory
 * back, malloc may hand it out, and some calls and some devices take any of the host's memory. */
static bool means_allocation(const struct memory *memory, const struct queue *queue, bool takes_host_memory) {
    if (memory->is_quarantined || memory->whole) return true;
    if (peek(&(char){0}, (uintptr_t)memory->address, 1) == PEEK_UNMAPPED) return true;
    if (takes_host_memory || !queue) return false;
    cl_device_svm_capabilities svm = 0;
    driver.clGetDeviceInfo(queue->device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    return !(svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
}

static bool check_memory(const struct transfer *transfer, struct memory *memory) {
    bool is_copy = transfer->source.handle || transfer->source.pointer;
    if (!is_gone(memory) || (memory->address && !means_allocation(memory, transfer->queue, is_copy))) return false;
    return report_call(transfer->call, memory, &transfer->callers);
}

bool released_in_transfer(const struct transfer *transfer) {
    bool found = check_memory(transfer, transfer->source.memory) || check_memory(transfer, transfer->target.memory);
    for (cl_uint i = 0; !found && i < transfer->count && (transfer->handles || transfer->pointers); i++) {
        struct memory *memory =
            transfer->handles ? memory_find(transfer->handles[i]) : memory_at(transfer->pointers[i]);
        found = check_memory(transfer, memory);
        record_release(memory);
    }
    return found;
}

/* A number, a sampler or a queue may have the bytes of a handle that is gone. */
static bool is_memory_parameter(cl_kernel kernel, cl_uint index, bool when_unknown) {
    cl_kernel_arg_address_qualifier space = 0;
    if (driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL))
        return when_unknown;
    return space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
}

static bool check_argument(struct launch *launch, cl_uint index) {
    struct memory *memory = launch->args[index].memory;
    const struct twin_description *description = twin_describe(launch);
    const struct twin_parameter *parameter = description ? &description->parameters[index] : NULL;
    /* Only the remains of a record have no context: the others were alive when the argument was set. */
    bool was_alive = memory->context != NULL;
    if (parameter ? parameter->space == SPACE_NONE : !is_memory_parameter(launch->kernel->handle, index, was_alive))
        return false;
    /* A pointer that the kernel never follows does no harm. */
    if (memory->address && parameter && !parameter->read && !parameter->written) return false;
    if (memory->address && !was_alive && !means_allocation(memory, launch->queue, false)) return false;

    struct finding finding = {.access.kernel = launch->kernel->name};
    /* The host's call lies deep in SYCL's runtime, and may come long after the user's. */
    if (build_is_lifted(launch->kernel->build)) finding.access.place = twin_first_use(launch, index);
    launch_describe(launch, &finding);
    struct use use = {.memory = memory,
                      .arg = kernel_own_argument(launch->kernel, (int)index),
                      .name = parameter ? parameter->name : NULL};
    return report_use(&finding, use, &launch->callers);
}

bool released_in_launch(struct launch *launch) {
    bool found = false;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++)
        if (is_gone(launch->args[i].memory)) found |= check_argument(launch, i);
    return found;
}

static bool report_here(const char *call, struct memory *memory) {
    struct callers callers;
    callers_capture(&callers);
    return report_call(call, memory, &callers);
}

bool released_handle(const char *call, cl_mem handle) {
    struct memory *memory = memory_find(handle);
    bool found = is_released(memory) && report_here(call, memory);
    record_release(memory);
    return found;
}

void released_argument(struct arg arg) {
    cl_mem handle = NULL;
    if (arg.value && arg.size == sizeof(cl_mem)) memcpy(&handle, arg.value, sizeof(cl_mem));
    if (handle) released_handle("clSetKernelArg", handle);
}

static bool check_user(const char *call, const struct memory *memory, struct command *user) {
    for (const struct use *use = user->uses; !user->is_mapping && use < user->uses + user->use_count; use++) {
        if (!use->memory || memory_whole(use->memory) != memory || (user->is_buffered && !use->writes)) continue;
        command_list_bytes(user);
        if (!use->bytes.count) continue;
        struct callers callers;
        callers_capture(&callers);
        struct finding finding = {.kind = KIND_USE_AFTER_RELEASE,
                                  .misuse = MISUSE_FREED_EARLY,
                                  .access.call = call,
                                  .called_from = callers_place(&callers)};
        command_describe(user, use->writes, &finding, &finding.other);
        use_describe(&(struct use){.memory = use->memory, .arg = -1}, (struct range){0}, &finding);
        return report_finding(&finding);
    }
    return false;
}

bool released_too_early(const char *call, const void *address) {
    struct memory *memory = memory_at(address);
    bool is_start = memory && memory->address == address;
    bool found = is_start && is_released(memory) && memory->is_quarantined && report_here(call, memory);
    struct standing users = is_start && !memory->released ? order_users(memory->serial) : (struct standing){0};
    for (size_t i = 0; i < users.rival_count; i++) {
        found = found || check_user(call, memory, users.rivals[i]);
        record_release(users.rivals[i]);
    }
    free(users.rivals);
    record_release(memory);
    return found;
}
