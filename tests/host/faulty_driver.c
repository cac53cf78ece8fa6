/* A driver that fails on demand, between clsan and a real one. It gives the scenarios their OpenCL functions: it loads
 * libclsan.so as a layer, so it sees the application's calls above it and can tell clsan's own below.
 *
 *     FAIL_CALL=N         the Nth of clsan's own calls fails
 *     FAIL_ALLOCATION=N   clsan's first allocation from the Nth distinct stack of calls fails
 *
 * At exit it prints how many of each there were, and the number of objects that were never released. */
#include "layer/process/driver.h"
#include "tests/support/check.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_DEPTH = 6, STACK_LIMIT = 1 << 13 };

static cl_icd_dispatch real, faulty;
static const cl_icd_dispatch *checked;
static const void *clsan_base;
static long failing_call, failing_allocation;
static atomic_long calls, live_objects;

/* A call, known by its function and its first two arguments. */
struct call {
    const char *name;
    uintptr_t first, second;
};
static _Thread_local struct call applications_call;

#define FIRST_TWO(first, second, ...) (uintptr_t)(first), (uintptr_t)(second)
#define LEADING(...) FIRST_TWO(__VA_ARGS__ __VA_OPT__(, ) 0, 0, 0)

static bool starts(const char *name, const char *prefix) { return !strncmp(name, prefix, strlen(prefix)); }

/* A release that failed would be a leak whatever clsan did. */
static bool must_fail(struct call call) {
    const struct call *own = &applications_call;
    if (!checked || starts(call.name, "clRelease")) return false;
    if (own->name && !strcmp(call.name, own->name) && call.first == own->first && call.second == own->second)
        return false;
    if (++calls != failing_call) return false;
    (void)fprintf(stderr, "failing %s\n", call.name);
    return true;
}

/* The name `event` stands for a parameter in the calls that give one out, and for this in all others. */
static cl_event *const event;
#define GIVES_EVENT _Generic(event, cl_event * : event != NULL, default : false)

// NOLINTBEGIN(performance-no-int-to-ptr,bugprone-macro-parentheses)
#pragma GCC diagnostic ignored "-Wshadow"
#define CALL(type, name, version, parameters, arguments)                                                               \
    static type faulty_##name parameters {                                                                             \
        if (must_fail((struct call){#name, LEADING arguments}))                                                        \
            return (type)(intptr_t)(__builtin_types_compatible_p(type, cl_int) ? CL_OUT_OF_RESOURCES : 0);             \
        live_objects += GIVES_EVENT + starts(#name, "clRetain") - starts(#name, "clRelease");                          \
        return real.name arguments;                                                                                    \
    }
#define CREATE(type, name, version, parameters, arguments)                                                             \
    static type faulty_##name parameters {                                                                             \
        if (must_fail((struct call){#name, LEADING arguments})) {                                                      \
            if (errcode_ret) *errcode_ret = CL_OUT_OF_RESOURCES;                                                       \
            return NULL;                                                                                               \
        }                                                                                                              \
        type made = real.name arguments;                                                                               \
        live_objects += made && (GIVES_EVENT || !starts(#name, "clEnqueue"));                                          \
        return made;                                                                                                   \
    }
#include "layer/process/driver_calls.h"

#define CALL(type, name, version, parameters, arguments)                                                               \
    type name parameters {                                                                                             \
        applications_call = (struct call){#name, LEADING arguments};                                                   \
        return checked->name arguments;                                                                                \
    }
#include "layer/process/driver_calls.h"
// NOLINTEND(performance-no-int-to-ptr,bugprone-macro-parentheses)

static uintptr_t stacks[STACK_LIMIT];
static atomic_long stack_count;

static bool allocation_must_fail(const void *caller) {
    static _Thread_local bool busy;
    Dl_info module;
    if (!checked || failing_allocation < 0 || busy || !dladdr(caller, &module) || module.dli_fbase != clsan_base)
        return false;
    busy = true;
    void *frames[STACK_DEPTH];
    uintptr_t stack = 0;
    for (int depth = backtrace(frames, STACK_DEPTH); depth--;) stack = stack * 1000003 + (uintptr_t)frames[depth];
    busy = false;
    for (long i = 0; i < stack_count; i++)
        if (stacks[i] == stack) return false;
    CHECK(stack_count < STACK_LIMIT);
    stacks[stack_count++] = stack;
    return stack_count == failing_allocation;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ALLOCATOR(type, name, parameters, arguments)                                                                   \
    __attribute__((visibility("default"), no_sanitize("address", "thread", "undefined"))) type name parameters {       \
        static type(*next) parameters;                                                                                 \
        if (!next) next = dlsym(RTLD_NEXT, #name);                                                                     \
        return clsan_base && allocation_must_fail(__builtin_return_address(0)) ? NULL : next arguments;                \
    }
// NOLINTEND(bugprone-macro-parentheses)
ALLOCATOR(void *, malloc, (size_t size), (size))
ALLOCATOR(void *, calloc, (size_t nmemb, size_t size), (nmemb, size))
ALLOCATOR(void *, realloc, (void *ptr, size_t size), (ptr, size))
ALLOCATOR(void *, reallocarray, (void *ptr, size_t nmemb, size_t size), (ptr, nmemb, size))
ALLOCATOR(char *, strdup, (const char *s), (s))
ALLOCATOR(char *, strndup, (const char *string, size_t n), (string, n))

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : -1;
}

static void print_counts(void) {
    printf("%ld calls, %ld allocations, %ld objects left\n", (long)calls, (long)stack_count, (long)live_objects);
}

__attribute__((constructor)) static void load_clsan(void) {
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW), *clsan = dlopen(getenv("CLSAN_LIBRARY"), RTLD_NOW);
    CHECK(loader && clsan && !atexit(print_counts));
#define CALL(type, name, version, parameters, arguments)                                                               \
    real.name = dlsym(loader, #name);                                                                                  \
    faulty.name = faulty_##name;
#include "layer/process/driver_calls.h"

    cl_int (*init)(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **) = dlsym(clsan, "clInitLayer");
    Dl_info module;
    cl_uint entries = sizeof faulty / sizeof(void *);
    CHECK(init && dladdr(init, &module));
    failing_call = number_in("FAIL_CALL");
    failing_allocation = number_in("FAIL_ALLOCATION");
    CHECK(init(entries, &faulty, &entries, &checked) == CL_SUCCESS);
    clsan_base = module.dli_fbase;
}
