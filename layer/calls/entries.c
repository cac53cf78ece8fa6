/* Where the application's calls arrive: `enter_NAME` puts the checks that all calls share around `wrap_NAME`. What
 * each parameter is to them follows from its type. */
#include "layer/calls/calls.h"
#include "layer/commands/loans.h"
#include "layer/process/python.h"
#include "layer/validate/failures.h"
#include "layer/validate/host_pointers.h"
#include "layer/validate/lifetimes.h"
#include "layer/watch/traps.h"
#include "report/report.h"

#define EACH_1(f, x) f(x)
#define EACH_2(f, x, ...) f(x), EACH_1(f, __VA_ARGS__)
#define EACH_3(f, x, ...) f(x), EACH_2(f, __VA_ARGS__)
#define EACH_4(f, x, ...) f(x), EACH_3(f, __VA_ARGS__)
#define EACH_5(f, x, ...) f(x), EACH_4(f, __VA_ARGS__)
#define EACH_6(f, x, ...) f(x), EACH_5(f, __VA_ARGS__)
#define EACH_7(f, x, ...) f(x), EACH_6(f, __VA_ARGS__)
#define EACH_8(f, x, ...) f(x), EACH_7(f, __VA_ARGS__)
#define EACH_9(f, x, ...) f(x), EACH_8(f, __VA_ARGS__)
#define EACH_10(f, x, ...) f(x), EACH_9(f, __VA_ARGS__)
#define EACH_11(f, x, ...) f(x), EACH_10(f, __VA_ARGS__)
#define EACH_12(f, x, ...) f(x), EACH_11(f, __VA_ARGS__)
#define EACH_13(f, x, ...) f(x), EACH_12(f, __VA_ARGS__)
#define EACH_14(f, x, ...) f(x), EACH_13(f, __VA_ARGS__)
#define PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) EACH_##count
#define EACH(f, ...) PICK(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(f, __VA_ARGS__)

// clang-format off
#define ROLE(x) _Generic((x),                                                                                          \
    cl_device_id: HANDLE_DEVICE, cl_context: HANDLE_CONTEXT, cl_command_queue: HANDLE_QUEUE, cl_mem: HANDLE_MEMORY,    \
    cl_sampler: HANDLE_SAMPLER, cl_program: HANDLE_PROGRAM, cl_kernel: HANDLE_KERNEL, cl_event: HANDLE_EVENT,          \
    cl_command_buffer_khr: HANDLE_COMMAND_BUFFER,                                                                      \
    const cl_device_id *: HANDLE_DEVICE | ROLE_LIST, const cl_mem *: HANDLE_MEMORY | ROLE_LIST,                        \
    const cl_program *: HANDLE_PROGRAM | ROLE_LIST, const cl_event *: HANDLE_EVENT | ROLE_LIST,                        \
    const cl_command_queue *: HANDLE_QUEUE | ROLE_LIST, cl_command_queue *: HANDLE_QUEUE | ROLE_LIST,                  \
    cl_event *: HANDLE_EVENT | ROLE_RESULT, default: HANDLE_NONE)
// clang-format on
#define WORD(x) (uintptr_t)(x)
#define ROLES(...) EACH (ROLE, __VA_ARGS__)
#define WORDS(...) EACH (WORD, __VA_ARGS__)

#define STARTS(name, prefix) !__builtin_strncmp(name, prefix, sizeof(prefix) - 1)
#define PURPOSE(name)                                                                                                  \
    (STARTS(name, "clGet")       ? PURPOSE_QUERY                                                                       \
     : STARTS(name, "clRetain")  ? PURPOSE_RETAIN                                                                      \
     : STARTS(name, "clRelease") ? PURPOSE_RELEASE                                                                     \
                                 : PURPOSE_WORK)

/* The compiler works this out. */
__attribute__((always_inline)) static inline unsigned handles_among(const unsigned char *roles, size_t count,
                                                                    unsigned result) {
    unsigned bits = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) bits |= (unsigned)(roles[i] && (roles[i] & ROLE_RESULT) == result) << i;
    return bits;
}

#define DESCRIBE(type, function, arguments)                                                                            \
    static const unsigned char roles[] = {ROLES arguments};                                                            \
    const uintptr_t words[] = {WORDS arguments};                                                                       \
    struct call call = {#function,                                                                                     \
                        PURPOSE(#function),                                                                            \
                        ROLE((type)0),                                                                                 \
                        sizeof roles,                                                                                  \
                        #arguments,                                                                                    \
                        roles,                                                                                         \
                        words,                                                                                         \
                        handles_among(roles, sizeof roles, 0),                                                         \
                        handles_among(roles, sizeof roles, ROLE_RESULT),                                               \
                        NULL}

/* Returns an error if the call must not be made. */
static cl_int begin(const struct call *call) {
    if (call->makes == HANDLE_CONTEXT || call->makes == HANDLE_QUEUE) python_follow_pools();
    traps_enter_call();
    python_enter_call();
    loans_review();
    if (call->makes == HANDLE_MEMORY) host_pointers_check(call);
    report_clear_recent();
    return lifetimes_admit(call);
}

static cl_int end(const struct call *call, cl_int status) {
    lifetimes_follow(call, status);
    if (status != CL_SUCCESS) failures_follow(call, status);
    python_leave_call();
    traps_leave_call();
    return status;
}

#define CALLING(type, name, arguments, wrapped)                                                                        \
    {                                                                                                                  \
        DESCRIBE(type, name, arguments);                                                                               \
        cl_int error = begin(&call);                                                                                   \
        return end(&call, error ? error : (wrapped));                                                                  \
    }

#define CREATING(type, name, arguments, wrapped)                                                                       \
    {                                                                                                                  \
        DESCRIBE(type, name, arguments);                                                                               \
        cl_int error = begin(&call), *told = errcode_ret;                                                              \
        errcode_ret = &error;                                                                                          \
        if (!error) call.made = (wrapped);                                                                             \
        if (told) *told = error;                                                                                       \
        end(&call, error);                                                                                             \
        return call.made;                                                                                              \
    }

// NOLINTBEGIN(bugprone-macro-parentheses): these are parts of declarations.
#define CALL(type, name, version, parameters, arguments)                                                               \
    type enter_##name parameters CALLING(type, name, arguments, wrap_##name arguments)
#define CREATE(type, name, version, parameters, arguments)                                                             \
    type enter_##name parameters CREATING(type, name, arguments, wrap_##name arguments)
#define ODD_CALL(...)
#include "layer/process/driver_calls.h"

#define EXTENSION(type, name, signature, parameters, arguments)                                                        \
    type enter_##name(const struct extensions *next, UNPACK parameters)                                                \
        CALLING(type, name, arguments, wrap_##name(next, UNPACK arguments))
#define CREATE_EXTENSION(type, name, signature, parameters, arguments)                                                 \
    type enter_##name(const struct extensions *next, UNPACK parameters)                                                \
        CREATING(type, name, arguments, wrap_##name(next, UNPACK arguments))
#include "layer/calls/extension_list.h"
// NOLINTEND(bugprone-macro-parentheses)

void *enter_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    DESCRIBE(void *, clSVMAlloc, (context, flags, size, alignment));
    void *address = begin(&call) ? NULL : wrap_clSVMAlloc(context, flags, size, alignment);
    if (!address) failures_follow(&call, CL_SUCCESS);
    end(&call, CL_SUCCESS);
    return address;
}

void enter_clSVMFree(cl_context context, void *svm_pointer) {
    DESCRIBE(int, clSVMFree, (context, svm_pointer));
    if (!begin(&call)) wrap_clSVMFree(context, svm_pointer);
    end(&call, CL_SUCCESS);
}

cl_int enter_clUnloadCompiler(void) { return wrap_clUnloadCompiler(); }

void *enter_clGetExtensionFunctionAddress(const char *func_name) {
    return wrap_clGetExtensionFunctionAddress(func_name);
}

void *enter_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    return wrap_clGetExtensionFunctionAddressForPlatform(platform, func_name);
}
