/* The way in by extension pointers. The same name has a different address on each platform, so what the application
 * gets is a libffi closure that carries its platform's functions to the wrapper. */
#include "layer/calls/calls.h"
#include "layer/settings.h"

#include <ffi.h>
#include <utlist.h>

/* No function of OpenCL has more, and none takes a floating-point number or a struct by value. */
enum { PARAMETER_LIMIT = 16 };

struct known {
    const char *name, *signature;
    void (*wrapper)(void);
    size_t offset; /* in struct extensions */
};

static const struct known known_functions[] = {
#define EXTENSION(type, name, signature, parameters, arguments)                                                        \
    {#name, signature, FFI_FN(wrap_##name), offsetof(struct extensions, name)},
#include "layer/calls/extension_list.h"
};
enum { KNOWN_COUNT = sizeof known_functions / sizeof *known_functions };

/* What a function that clsan does not know may have done, going by the start of its name. */
struct guess {
    const char *prefix;
    void (*follow)(void *first_argument, void *result);
};

/* One function of one platform. It lives as long as the process. */
struct binding {
    struct binding *next;
    void *target, *code;
    const struct known *known;
    const struct guess *guess;
    struct extensions platform;
    ffi_cif outer, inner;
    ffi_type *types[1 + PARAMETER_LIMIT];
};

static void follow_command(void *queue, void *result) {
    (void)queue;
    (void)result;
    memory_assume_all_written();
}

static void follow_setting(void *kernel, void *result) {
    if ((cl_int)(intptr_t)result == CL_SUCCESS)
        settings_lose(kernel, "an argument was set by an extension that clsan does not know");
}

/* The new object may have the handle of one that is gone. */
static void follow_creation(void *context, void *result) {
    (void)context;
    for (int type = 0; type < RECORD_TYPES; type++) record_unlist((enum record_type)type, result);
}

static const struct guess guesses[] = {{"clEnqueue", follow_command},
                                       {"clSetKernel", follow_setting},
                                       {"clCreate", follow_creation},
                                       {"clImport", follow_creation}};

static void call_known(ffi_cif *outer, void *result, void **arguments, void *data) {
    struct binding *binding = data;
    const struct extensions *platform = &binding->platform;
    void *all[1 + PARAMETER_LIMIT] = {&platform};
    memcpy(all + 1, arguments, outer->nargs * sizeof *arguments);
    ffi_call(&binding->inner, binding->known->wrapper, result, all);
}

/* Passes on as many words as any function could take. Those past the true arguments are never looked at. */
static void call_unknown(ffi_cif *outer, void *result, void **arguments, void *data) {
    struct binding *binding = data;
    ffi_call(outer, FFI_FN(binding->target), result, arguments);
    binding->guess->follow(*(void **)arguments[0], *(void **)result);
}

static ffi_type *type_of(char letter) {
    switch (letter) {
    case 'v': return &ffi_type_void;
    case 'i': return &ffi_type_sint32;
    case 'l': return &ffi_type_uint64;
    default: return &ffi_type_pointer;
    }
}

static bool make_closure(struct binding *binding) {
    const char *signature = binding->known ? binding->known->signature : "ppppppppppppppppp";
    unsigned count = (unsigned)strlen(signature) - 1;
    binding->types[0] = &ffi_type_pointer;
    for (unsigned i = 1; i <= count; i++) binding->types[i] = type_of(signature[i]);
    ffi_closure *closure = ffi_closure_alloc(sizeof *closure, &binding->code);
    if (closure && !ffi_prep_cif(&binding->outer, FFI_DEFAULT_ABI, count, type_of(*signature), binding->types + 1) &&
        !ffi_prep_cif(&binding->inner, FFI_DEFAULT_ABI, count + 1, type_of(*signature), binding->types) &&
        !ffi_prep_closure_loc(closure, &binding->outer, binding->known ? call_known : call_unknown, binding,
                              binding->code))
        return true;
    if (closure) ffi_closure_free(closure);
    return false;
}

static void *address_of(cl_platform_id platform, const char *name) {
    return platform ? driver.clGetExtensionFunctionAddressForPlatform(platform, name)
                    : driver.clGetExtensionFunctionAddress(name);
}

static struct binding *binding_new(cl_platform_id platform, void *target, const struct known *known,
                                   const struct guess *guess) {
    struct binding *binding = calloc(1, sizeof *binding);
    if (!binding) return NULL;
    binding->target = target;
    binding->known = known;
    binding->guess = guess;
    for (const struct known *each = known_functions; known && each < known_functions + KNOWN_COUNT; each++) {
        void *function = each == known ? target : address_of(platform, each->name);
        memcpy((char *)&binding->platform + each->offset, &function, sizeof function);
    }
    if (make_closure(binding)) return binding;
    free(binding);
    return NULL;
}

static const struct known *known_as(const char *name) {
    for (size_t i = 0; i < KNOWN_COUNT; i++)
        if (!strcmp(name, known_functions[i].name)) return &known_functions[i];
    return NULL;
}

static const struct guess *guess_from(const char *name) {
    for (size_t i = 0; i < sizeof guesses / sizeof *guesses; i++)
        if (!strncmp(name, guesses[i].prefix, strlen(guesses[i].prefix))) return &guesses[i];
    return NULL;
}

/* Loaders also hand out their own exported functions, such as those for sharing with OpenGL. */
static void *core_wrapper(const char *wanted) {
    static const struct {
        const char *name;
        void *wrapper;
    } core[] = {
#define CALL(type, name, version, parameters, arguments) {#name, wrap_##name},
#include "layer/calls/list.h"
    };
    for (size_t i = 0; i < sizeof core / sizeof *core; i++)
        if (!strcmp(wanted, core[i].name)) return core[i].wrapper;
    return NULL;
}

static void *intercept(cl_platform_id platform, const char *name, void *target) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct binding *bindings;
    if (!target) return NULL;
    const struct known *known = known_as(name);
    const struct guess *guess = guess_from(name);
    if (!known && !guess) return target;
    if (core_wrapper(name)) return core_wrapper(name);

    pthread_mutex_lock(&lock);
    struct binding *binding = bindings;
    while (binding && (binding->target != target || binding->known != known)) binding = binding->next;
    if (!binding) {
        binding = binding_new(platform, target, known, guess);
        if (binding) LL_PREPEND(bindings, binding);
    }
    pthread_mutex_unlock(&lock);
    if (binding) return binding->code;
    settings_lose_all();
    return target;
}

void *wrap_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    return intercept(platform, func_name, driver.clGetExtensionFunctionAddressForPlatform(platform, func_name));
}

void *wrap_clGetExtensionFunctionAddress(const char *func_name) {
    if (func_name && !strcmp(func_name, CLSAN_PRESENCE)) return wrap_clGetExtensionFunctionAddress;
    return intercept(NULL, func_name, driver.clGetExtensionFunctionAddress(func_name));
}
