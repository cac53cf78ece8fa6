/* The way in by LD_PRELOAD: every function that a loader exports, under the loader's name for it. */
#pragma GCC visibility push(default)
#include "common/locks.h"
#include "layer/process/driver.h"
#pragma GCC visibility pop

#include "shims/hashcat.h"
#include "shims/layer.h"
#include "shims/loader.h"

#include <stdatomic.h>

/* What stands in for a function that the loader lacks, or for all if there is no loader. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,performance-no-int-to-ptr)
#define CALL(type, name, version, parameters, arguments)                                                               \
    static type lack_##name parameters {                                                                               \
        return (type)(intptr_t)(__builtin_types_compatible_p(type, cl_int) ? CL_INVALID_OPERATION : 0);                \
    }
#define CREATE(type, name, version, parameters, arguments)                                                             \
    static type lack_##name parameters {                                                                               \
        if (errcode_ret) *errcode_ret = CL_INVALID_OPERATION;                                                          \
        return NULL;                                                                                                   \
    }
#include "layer/process/driver_calls.h"
// NOLINTEND(misc-unused-parameters,performance-no-int-to-ptr)
#pragma GCC diagnostic pop

static cl_int find_no_platform(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    (void)num_entries;
    (void)platforms;
    if (num_platforms) *num_platforms = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_icd_dispatch loader, checked;
static const cl_icd_dispatch *_Atomic entry;

static void *function_or(void *stand_in, const char *name, const void *caller) {
    void *function = loader_function(name, caller);
    return function ? function : stand_in;
}

static void fill_loader(const void *caller) {
#define CALL(type, name, version, parameters, arguments) loader.name = function_or(lack_##name, #name, caller);
#include "layer/process/driver_calls.h"
    if (loader.clGetPlatformIDs == lack_clGetPlatformIDs) loader.clGetPlatformIDs = find_no_platform;
}

__attribute__((noinline)) static const cl_icd_dispatch *start(const void *caller) {
    static struct lock lock = LOCK(LOCK_START);
    static _Thread_local bool starting;
    /* A driver or another layer may call OpenCL while the loader brings it up. */
    if (starting) return &loader;
    lock_take(&lock);
    if (!entry) {
        starting = true;
        hashcat_restore_environment();
        fill_loader(caller);
        /* The loader reads its layers at its first call. If this library is one of them, it checks from there. */
        cl_uint platforms = 0;
        loader.clGetPlatformIDs(0, NULL, &platforms);
        checked = loader;
        if (!layer_is_active()) layer_start(&loader, &checked);
        entry = &checked;
        starting = false;
    }
    lock_drop(&lock);
    return entry;
}

static inline const cl_icd_dispatch *table_for(const void *caller) {
    const cl_icd_dispatch *table = entry;
    return table ? table : start(caller);
}

#define CALL(type, name, version, parameters, arguments)                                                               \
    EXPORTED type name parameters;                                                                                     \
    type name parameters { return table_for(__builtin_return_address(0))->name arguments; }
#include "layer/process/driver_calls.h"

/* Of OpenCL 3.1, which is newer than the dispatch table in some distributions' headers. */
typedef cl_int suggest_local_size(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim, const size_t *offset,
                                  const size_t *global_size, size_t *local_size);
EXPORTED suggest_local_size clGetKernelSuggestedLocalWorkSize;

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                                         const size_t *offset, const size_t *global_size, size_t *local_size) {
    table_for(__builtin_return_address(0));
    suggest_local_size *next = loader_function(__func__, NULL);
    return next ? next(queue, kernel, work_dim, offset, global_size, local_size) : CL_INVALID_OPERATION;
}

/* AddressSanitizer refuses to start behind a preloaded library, lest that replace malloc, which clsan does not. */
EXPORTED const char *asan_defaults(void) __asm__("__asan_default_options");
const char *asan_defaults(void) { return "verify_asan_link_order=0"; }
