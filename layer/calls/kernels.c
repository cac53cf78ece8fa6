/* The records of kernels, and wrappers of the calls that make them and set their arguments. */
#include "layer/calls/calls.h"
#include "layer/commands/released.h"
#include "layer/objects/handles.h"
#include "layer/objects/programs.h"
#include "layer/objects/settings.h"
#include "layer/validate/arguments.h"

static void destroy_kernel(void *record) {
    struct kernel *kernel = record;
    record_release(kernel->sibling);
    record_release(kernel->settings);
    record_release(kernel->build);
    record_release(kernel->program);
    free((void *)kernel->name);
}

static char *name_of(cl_kernel handle) {
    size_t size = 0;
    char *name = driver.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size) ? NULL : calloc(1, size + 1);
    if (name && driver.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, size, name, NULL) == CL_SUCCESS) return name;
    free(name);
    return NULL;
}

/* One record for each of the program's builds, all with the same settings. NULL on failure. */
static struct kernel *describe(cl_kernel handle, struct program *program, struct settings *settings, cl_uint count) {
    struct builds *builds = program_builds(program);
    struct kernel *first = NULL, **next = &first;
    bool whole = true;
    for (const struct builds *entry = builds; whole && entry; entry = entry->earlier) {
        struct kernel *kernel = *next = record_new(sizeof *kernel, destroy_kernel);
        if (kernel) {
            kernel->handle = handle;
            kernel->name = kernel->symbol = kernel->entry = name_of(handle);
            kernel->build = record_retain(entry->build);
            kernel->arg_count = kernel->own_arg_count = count;
            kernel->program = record_retain(program);
            kernel->settings = record_retain(settings);
            kernel->device = entry->device;
            next = &kernel->sibling;
        }
        whole = kernel && kernel->name;
    }
    record_release(builds);
    if (whole) return first;
    record_release(first);
    return NULL;
}

static void add_kernel(cl_kernel handle, struct program *program, struct settings *like) {
    cl_uint count = 0;
    bool counted = program && !driver.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    struct settings *settings = counted ? settings_new(count, like) : NULL;
    record_publish(settings ? describe(handle, program, settings, count) : NULL, RECORD_KERNEL, handle);
    record_release(settings);
}

cl_kernel wrap_clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    cl_kernel handle = driver.clCreateKernel(program, kernel_name, errcode_ret);
    struct program *record = program_find(program);
    if (handle) add_kernel(handle, record, NULL);
    record_release(record);
    return handle;
}

cl_int wrap_clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                     cl_uint *num_kernels_ret) {
    cl_uint own_count = 0, *count = num_kernels_ret || !kernels ? num_kernels_ret : &own_count;
    cl_int status = driver.clCreateKernelsInProgram(program, num_kernels, kernels, count);
    if (status != CL_SUCCESS || !kernels) return status;
    struct program *record = program_find(program);
    for (cl_uint i = 0; i < *count && i < num_kernels; i++) {
        add_kernel(kernels[i], record, NULL);
        handles_add(HANDLE_KERNEL, kernels[i], program, "clCreateKernelsInProgram", 0);
    }
    record_release(record);
    return CL_SUCCESS;
}

cl_kernel wrap_clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret) {
    cl_kernel handle = driver.clCloneKernel(source_kernel, errcode_ret);
    struct kernel *source = kernel_find(source_kernel);
    if (handle) add_kernel(handle, source ? source->program : NULL, source ? source->settings : NULL);
    record_release(source);
    return handle;
}

cl_int wrap_clRetainKernel(cl_kernel kernel) {
    cl_int status = driver.clRetainKernel(kernel);
    if (status == CL_SUCCESS) record_hold(RECORD_KERNEL, kernel);
    return status;
}

cl_int wrap_clReleaseKernel(cl_kernel kernel) {
    record_let_go(RECORD_KERNEL, kernel);
    return driver.clReleaseKernel(kernel);
}

static cl_int set_arg(cl_kernel handle, cl_uint index, struct arg arg) {
    struct kernel *kernel = kernel_given(handle);
    bool fits = arguments_plainly_fit(kernel, index, &arg);
    cl_int status = fits ? CL_SUCCESS : arguments_admit(kernel, index, &arg);
    if (status == CL_SUCCESS) {
        status = arg_apply(&arg, handle, index);
        if (status == CL_INVALID_MEM_OBJECT) released_argument(arg);
    }
    if (status == CL_SUCCESS && !fits) arg.memory = arg_find_memory(&arg);
    if (status == CL_SUCCESS) settings_set_arg(kernel, index, &arg);
    else record_release(arg.memory);
    arg.memory = NULL;
    if (!fits || status != CL_SUCCESS) arguments_follow(kernel, index, &arg, status);
    record_release(kernel);
    return status;
}

cl_int wrap_clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value) {
    return set_arg(kernel, arg_index,
                   (struct arg){.kind = arg_value ? ARG_VALUE : ARG_NO_VALUE, .size = arg_size, .value = arg_value});
}

static cl_int set_pointer(cl_int (*set)(cl_kernel, cl_uint, const void *), cl_kernel kernel, cl_uint index,
                          const void *pointer) {
    struct arg arg = {.kind = ARG_POINTER, .size = sizeof pointer, .pointer = pointer, .set_pointer = set};
    return set_arg(kernel, index, arg);
}

cl_int wrap_clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value) {
    return set_pointer(driver.clSetKernelArgSVMPointer, kernel, arg_index, arg_value);
}

cl_int wrap_clSetKernelArgMemPointerINTEL(const struct extensions *next, cl_kernel kernel, cl_uint arg_index,
                                          const void *arg_value) {
    return set_pointer(next->clSetKernelArgMemPointerINTEL, kernel, arg_index, arg_value);
}

cl_int wrap_clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value) {
    cl_int status = driver.clSetKernelExecInfo(kernel, name, size, value);
    if (status == CL_SUCCESS) settings_set_exec_info(kernel, name, size, value);
    return status;
}
