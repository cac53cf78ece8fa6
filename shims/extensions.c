/* The way in by extension pointers. The same name has a different address on each platform, so what the application
 * gets is a libffi closure that carries its platform's functions to the wrapper. */
#include "common/locks.h"
#include "layer/calls/api.h"
#include "layer/calls/calls.h"
#include "layer/calls/command_buffers/command_buffer.h"
#include "layer/commands/backings.h"
#include "layer/commands/commands.h"
#include "layer/objects/handles.h"
#include "layer/objects/settings.h"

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
    {#name, signature, FFI_FN(enter_##name), offsetof(struct extensions, name)},
#include "layer/calls/extension_list.h"
};
enum { KNOWN_COUNT = sizeof known_functions / sizeof *known_functions };

/* A call of a function whose signature is not fixed, as one word for each argument. */
struct raw_call {
    const char *name;
    void *words[PARAMETER_LIMIT], *result;
};

/* What to do after such a call, going by the start of its name. */
struct guess {
    const char *prefix;
    void (*follow)(const struct raw_call *call);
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
    char name[];
};

static bool succeeded(const struct raw_call *call) { return (cl_int)(intptr_t)call->result == CL_SUCCESS; }

static void follow_command(const struct raw_call *call) {
    handles_forget_released(HANDLE_EVENT);
    memory_assume_all_written();
    backings_distrust();
    commands_forget_all();
    commands_add_request(&(struct request){call->words[0], .may_stall = true});
}

static void follow_setting(const struct raw_call *call) {
    if (succeeded(call)) settings_lose(call->words[0], "an argument was set by an extension that clsan does not know");
}

/* The new object may have the handle of one that is gone. */
static void follow_creation(const struct raw_call *call) {
    handles_forget(call->result);
    for (int type = 0; type < RECORD_TYPES; type++) record_unlist((enum record_type)type, call->result);
}

static void follow_recording(const struct raw_call *call) {
    if (succeeded(call)) command_buffer_follow_command(call->name, call->words);
}

static void follow_update(const struct raw_call *call) {
    if (succeeded(call)) command_buffer_follow_update(call->words);
}

static const struct guess guesses[] = {{"clEnqueue", follow_command},   {"clSetKernel", follow_setting},
                                       {"clCreate", follow_creation},   {"clImport", follow_creation},
                                       {"clCommand", follow_recording}, {"clUpdateMutableCommandsKHR", follow_update}};

static void call_known(ffi_cif *outer, void *result, void **arguments, void *data) {
    struct binding *binding = data;
    const struct extensions *platform = &binding->platform;
    void *all[1 + PARAMETER_LIMIT] = {&platform};
    memcpy(all + 1, arguments, outer->nargs * sizeof *arguments);
    ffi_call(&binding->inner, binding->known->wrapper, result, all);
}

/* Past the true arguments this reads the caller's stack, and nobody looks at those words. */
__attribute__((no_sanitize("address"))) static void call_raw(ffi_cif *outer, void *result, void **arguments,
                                                             void *data) {
    struct binding *binding = data;
    struct raw_call call = {.name = binding->name};
    for (size_t i = 0; i < PARAMETER_LIMIT; i++) {
        call.words[i] = *(void *volatile *)arguments[i];
        arguments[i] = &call.words[i];
    }
    ffi_call(outer, FFI_FN(binding->target), result, arguments);
    call.result = *(void **)result;
    binding->guess->follow(&call);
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
        !ffi_prep_closure_loc(closure, &binding->outer, binding->known ? call_known : call_raw, binding, binding->code))
        return true;
    if (closure) ffi_closure_free(closure);
    return false;
}

static void *address_of(cl_platform_id platform, const char *name) {
    return platform ? driver.clGetExtensionFunctionAddressForPlatform(platform, name)
                    : driver.clGetExtensionFunctionAddress(name);
}

static struct binding *binding_new(cl_platform_id platform, const char *name, void *target, const struct known *known,
                                   const struct guess *guess) {
    struct binding *binding = calloc(1, sizeof *binding + strlen(name) + 1);
    if (!binding) return NULL;
    memcpy(binding->name, name, strlen(name) + 1);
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
#define CALL(type, name, version, parameters, arguments) {#name, enter_##name},
#include "layer/process/driver_calls.h"
    };
    for (size_t i = 0; i < sizeof core / sizeof *core; i++)
        if (!strcmp(wanted, core[i].name)) return core[i].wrapper;
    return NULL;
}

static void *intercept(cl_platform_id platform, const char *name, void *target) {
    static struct lock lock = LOCK(LOCK_BINDINGS);
    static struct binding *bindings;
    if (!target || !name) return target;
    const struct known *known = known_as(name);
    const struct guess *guess = guess_from(name);
    if (!known && !guess) return target;
    if (core_wrapper(name)) return core_wrapper(name);

    lock_take(&lock);
    struct binding *binding = bindings;
    while (binding && (binding->target != target || strcmp(binding->name, name) != 0)) binding = binding->next;
    if (!binding) {
        binding = binding_new(platform, name, target, known, guess);
        if (binding) LL_PREPEND(bindings, binding);
    }
    lock_drop(&lock);
    if (binding) return binding->code;
    settings_lose_all();
    return target;
}

void *wrap_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    return intercept(platform, func_name, driver.clGetExtensionFunctionAddressForPlatform(platform, func_name));
}

void *wrap_clGetExtensionFunctionAddress(const char *func_name) {
    if (func_name && !strcmp(func_name, CLSAN_PRESENCE)) return api_function;
    return intercept(NULL, func_name, driver.clGetExtensionFunctionAddress(func_name));
}
