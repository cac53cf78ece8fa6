#include "layer/lift/lift.h"

#include "layer/lift/lifting.h"
#include "layer/lift/modules.h"
#include "layer/objects/hidden.h"
#include "layer/objects/pools.h"
#include "layer/process/reasons.h"

typedef cl_int(CL_API_CALL *pointer_setter)(cl_kernel, cl_uint, const void *);

struct lifted_kernel {
    struct kernel kernel;
    struct lifting *lifting;
    pointer_setter set_usm; /* NULL if the platform has none */
};

static void destroy_lifted(void *record) {
    struct lifted_kernel *lifted = record;
    record_release(lifted->lifting);
    record_release(lifted->kernel.settings);
    record_release(lifted->kernel.program);
}

static void release_lifted(void *data, void *kernel) {
    (void)kernel;
    record_release(*(struct lifted_kernel * _Atomic *)data);
}

static const struct attachment_key key = {.size = sizeof(struct lifted_kernel * _Atomic), .destroy = release_lifted};

static struct lifted_kernel *lifted_new(const struct kernel *original, cl_device_id device) {
    struct lifting *lifting = lifting_of(original, device);
    struct lifted_kernel *lifted = lifting ? record_new(sizeof *lifted, destroy_lifted) : NULL;
    if (!lifted) return NULL;
    lifted->lifting = record_retain(lifting);
    if (lifting->pointer_count)
        lifted->set_usm = (pointer_setter)device_extension(device, "clSetKernelArgMemPointerINTEL");
    struct kernel *kernel = &lifted->kernel;
    kernel->handle = original->handle;
    kernel->device = original->device;
    kernel->program = record_retain(original->program);
    kernel->settings = record_retain(original->settings);
    kernel->build = lifting->build;
    kernel->name = lifting->name;
    kernel->symbol = lifting->symbol;
    kernel->entry = lifting->entry;
    kernel->own_arg_count = original->arg_count;
    kernel->arg_count = original->arg_count + lifting->pointer_count;
    kernel->inner_pointers = lifting->pointers;
    return lifted;
}

static struct lifted_kernel *lifted_for(struct kernel *original, cl_device_id device) {
    struct lifted_kernel *_Atomic *kept = record_attach(original, &key);
    if (!kept || *kept) return kept ? *kept : NULL;
    struct lifted_kernel *made = lifted_new(original, device), *none = NULL;
    if (!atomic_compare_exchange_strong(kept, &none, made)) record_release(made);
    return *kept;
}

/* C++ passes the end of a range as readily as its start. */
static struct memory *allocation_for(const char *pointer) {
    struct memory *memory = memory_at(pointer),
                  *before = pointer && (!memory || memory->released) ? memory_at(pointer - 1) : NULL;
    bool is_end = before && (!memory || !before->released);
    record_release(is_end ? memory : before);
    return is_end ? before : pools_narrow(memory, pointer);
}

static struct arg inner_argument(const struct lifted_kernel *lifted, const struct arg *holder, size_t offset) {
    const char *pointer = NULL;
    if (holder->kind == ARG_POINTER) pointer = holder->pointer;
    else if (holder->value && offset + sizeof pointer <= holder->size)
        memcpy(&pointer, (const char *)holder->value + offset, sizeof pointer);
    if (!pointer) return (struct arg){.kind = ARG_NO_VALUE, .size = sizeof(cl_mem)};
    struct memory *memory = allocation_for(pointer);
    bool is_usm = lifted->set_usm && (!memory || memory->kind == MEMORY_USM);
    return (struct arg){ARG_POINTER, sizeof pointer, .pointer = pointer, .memory = memory,
                        .set_pointer = is_usm ? lifted->set_usm : driver.clSetKernelArgSVMPointer};
}

static bool may_be_end(const struct arg *arg) { return arg->kind == ARG_POINTER && arg->pointer && !arg->memory; }

const char *lift_launch(struct launch *launch, struct arguments **arguments) {
    if (!modules_of(launch->kernel->build)) return NULL;
    struct lifted_kernel *lifted = lifted_for(launch->kernel, launch->queue->device);
    if (!lifted) return REASON_NO_MEMORY;
    const struct kernel *kernel = &lifted->kernel;
    bool has_others = kernel->arg_count > kernel->own_arg_count;
    for (cl_uint i = 0; i < kernel->own_arg_count; i++) has_others |= may_be_end(&launch->args[i]);
    if (has_others) {
        struct arguments *all = arguments_copy(*arguments, kernel->arg_count);
        if (!all) return REASON_NO_MEMORY;
        for (cl_uint i = 0; i < kernel->own_arg_count; i++)
            if (may_be_end(&all->at[i])) all->at[i].memory = allocation_for(all->at[i].pointer);
        for (cl_uint i = kernel->own_arg_count; i < kernel->arg_count; i++) {
            const struct inner_pointer *inner = &kernel->inner_pointers[i - kernel->own_arg_count];
            all->at[i] = inner_argument(lifted, &all->at[inner->holder], inner->offset);
        }
        record_release(*arguments);
        *arguments = all;
        launch->args = all->at;
    }
    record_retain(lifted);
    record_release(launch->kernel);
    launch->kernel = &lifted->kernel;
    launch_unchecked(launch, lifted->lifting->hidden, "the compiler that made the SPIR-V may have hidden such faults");
    return NULL;
}
