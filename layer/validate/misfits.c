#include "layer/validate/misfits.h"

#include "layer/objects/handles.h"
#include "layer/process/peek.h"
#include "layer/validate/causes.h"

static void *handle_at(const void *bytes) {
    void *handle = NULL;
    memcpy(&handle, bytes, sizeof handle);
    return handle;
}

void *arg_as_handle(const struct arg *arg) {
    return arg->kind == ARG_VALUE && arg->size == sizeof(void *) ? handle_at(arg->value) : NULL;
}

static enum argument_class class_of_memory(cl_mem handle) {
    struct memory *memory = memory_find(handle);
    enum argument_class class = CLASS_UNKNOWN;
    if (memory && memory->kind != MEMORY_PIPE) class = memory->kind == MEMORY_IMAGE ? CLASS_IMAGE : CLASS_BUFFER;
    record_release(memory);
    return class;
}

static enum argument_class class_of(const struct arg *arg) {
    if (arg->kind != ARG_VALUE) return arg->kind == ARG_POINTER ? CLASS_POINTER : CLASS_LOCAL;
    void *handle = arg_as_handle(arg);
    switch (handle ? handles_type(handle) : HANDLE_NONE) {
    case HANDLE_NONE:
    case HANDLE_MAPPING: return CLASS_VALUE;
    case HANDLE_MEMORY: return class_of_memory(handle);
    case HANDLE_SAMPLER: return CLASS_SAMPLER;
    default: return CLASS_OTHER_OBJECT;
    }
}

/* An object that clsan did not see made starts as all of its driver's do. One that is gone is another check's. */
static bool may_be_object(const struct kernel *kernel, const void *handle) {
    void *dispatch = NULL;
    if (handles_state(HANDLE_MEMORY, handle) || handles_state(HANDLE_SAMPLER, handle)) return true;
    enum peek peeked = peek(&dispatch, (uintptr_t)handle, sizeof dispatch);
    return peeked == PEEK_FORBIDDEN || (peeked == PEEK_DONE && dispatch == handle_at(kernel->handle));
}

static enum misfit_cause judge_value(const struct parameter *parameter, const struct arg *arg, struct misfit *misfit) {
    if (misfit->given != CLASS_VALUE) return misfit->given == CLASS_OTHER_OBJECT ? MISFIT_NONE : MISFIT_CLASS;
    if (arg->size != parameter->size) return MISFIT_SIZE;
    for (size_t at = 0; parameter->members && parameter->layout && at + sizeof(void *) <= arg->size; at++) {
        if (parameter->layout[at] != 'p') continue;
        misfit->offset = at;
        if (handles_type(handle_at((const char *)arg->value + at)) == HANDLE_MEMORY) return MISFIT_HANDLE_INSIDE;
    }
    return MISFIT_NONE;
}

static enum misfit_cause judge_image_type(const struct parameter *parameter, cl_mem image, struct misfit *misfit) {
    static const struct {
        cl_mem_object_type type;
        const char *name;
    } types[] = {{CL_MEM_OBJECT_IMAGE1D, "image1d_t"},
                 {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t"},
                 {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t"},
                 {CL_MEM_OBJECT_IMAGE2D, "image2d_t"},
                 {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t"},
                 {CL_MEM_OBJECT_IMAGE3D, "image3d_t"}};
    cl_mem_object_type given = 0, wanted = 0;
    driver.clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof given, &given, NULL);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (parameter->type && strstr(parameter->type, types[i].name)) wanted = types[i].type;
        if (given == types[i].type) misfit->given_type = types[i].name;
    }
    return wanted && misfit->given_type && wanted != given ? MISFIT_IMAGE_TYPE : MISFIT_NONE;
}

static enum misfit_cause judge_handle(const struct kernel *kernel, const struct parameter *parameter,
                                      const struct arg *arg, struct misfit *misfit) {
    void *handle = arg_as_handle(arg);
    bool takes_buffer = parameter->takes == CLASS_BUFFER;
    if (misfit->given == CLASS_POINTER) return takes_buffer ? MISFIT_NONE : MISFIT_CLASS;
    if (arg->size != sizeof handle) {
        bool holds_handle = arg->value && arg->size > sizeof handle && handles_type(handle_at(arg->value));
        return holds_handle ? MISFIT_SIZE : MISFIT_CLASS;
    }
    /* A buffer may be null. Any other that is, is the driver's to refuse. */
    if (!handle || (misfit->given == CLASS_VALUE && may_be_object(kernel, handle))) return MISFIT_NONE;
    if (misfit->given != parameter->takes) return MISFIT_CLASS;
    cl_context context = context_of(parameter->takes == CLASS_SAMPLER ? HANDLE_SAMPLER : HANDLE_MEMORY, handle);
    if (context && context != kernel->build->context->handle) return MISFIT_CONTEXT;
    return parameter->takes == CLASS_IMAGE ? judge_image_type(parameter, handle, misfit) : MISFIT_NONE;
}

struct misfit misfit_of(const struct kernel *kernel, cl_uint index, const struct parameter *parameter,
                        const struct arg *arg) {
    struct misfit misfit = {.index = index, .given_size = arg->size};
    if (!parameter) return misfit;
    bool takes_value = parameter->takes == CLASS_VALUE;
    misfit.name = parameter->name;
    misfit.type = parameter->type;
    misfit.members = takes_value ? parameter->members : NULL;
    misfit.wanted = parameter->takes;
    misfit.wanted_size = takes_value ? parameter->size : sizeof(void *);
    misfit.given = class_of(arg);
    if (!misfit.wanted || !misfit.given) return misfit;
    if (takes_value) misfit.cause = judge_value(parameter, arg, &misfit);
    else if (parameter->takes != CLASS_LOCAL) misfit.cause = judge_handle(kernel, parameter, arg, &misfit);
    else if (misfit.given != CLASS_LOCAL) misfit.cause = MISFIT_CLASS;
    return misfit;
}

bool misfit_harms(const struct misfit *misfit) {
    bool is_null_buffer = misfit->wanted == CLASS_BUFFER && misfit->given == CLASS_LOCAL && !misfit->given_size;
    if (misfit->wanted != CLASS_VALUE) return misfit->cause && !is_null_buffer;
    return misfit->cause == MISFIT_HANDLE_INSIDE || (misfit->cause && misfit->given == CLASS_LOCAL);
}
