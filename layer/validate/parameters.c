#include "layer/validate/parameters.h"

#include "layer/twin/twin.h"
#include "layer/validate/causes.h"

enum { TEXT_LIMIT = 64 };

struct told {
    char name[TEXT_LIMIT], type[TEXT_LIMIT];
};

/* Each list is one block, and is set once. */
struct lists {
    struct parameter *_Atomic from_source, *_Atomic from_driver;
    atomic_bool has_asked_source, has_asked_driver;
};

static void destroy(void *data, void *record) {
    struct lists *lists = data;
    (void)record;
    free(lists->from_source);
    free(lists->from_driver);
}

static const struct attachment_key key = {.size = sizeof(struct lists), .destroy = destroy};

static void publish(struct parameter *_Atomic *place, struct parameter *list) {
    struct parameter *none = NULL;
    if (!atomic_compare_exchange_strong(place, &none, list)) free(list);
}

/* Of a built-in scalar or vector, or 0. */
static size_t size_named(const char *type) {
    static const struct {
        const char *name;
        size_t size;
    } scalars[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
                   {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}};
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    static const size_t counts[] = {1, 2, 4, 4, 8, 16};
    for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
        size_t length = strlen(scalars[i].name);
        for (size_t n = 0; !strncmp(type, scalars[i].name, length) && n < sizeof counts / sizeof *counts; n++)
            if (!strcmp(type + length, widths[n])) return scalars[i].size * counts[n];
    }
    return 0;
}

static bool ask_driver(cl_kernel kernel, cl_uint index, struct parameter *parameter, struct told *told) {
    cl_kernel_arg_address_qualifier space = 0;
    if (driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL))
        return false;
    cl_kernel_arg_access_qualifier access = 0;
    driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, TEXT_LIMIT - 1, told->name, NULL);
    driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, TEXT_LIMIT - 1, told->type, NULL);
    char *star = strrchr(told->type, '*');
    if (star) *star = '\0';
    *parameter = (struct parameter){.name = *told->name ? told->name : NULL,
                                    .type = *told->type ? told->type : NULL,
                                    .read = access == CL_KERNEL_ARG_ACCESS_READ_ONLY,
                                    .written = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY};
    bool is_private = space == CL_KERNEL_ARG_ADDRESS_PRIVATE;
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) parameter->takes = CLASS_LOCAL;
    else if (star && !is_private) parameter->takes = CLASS_BUFFER;
    else if (!is_private && !strncmp(told->type, "image", strlen("image"))) parameter->takes = CLASS_IMAGE;
    else if (!strcmp(told->type, "sampler_t")) parameter->takes = CLASS_SAMPLER;
    else if (!star && is_private && access == CL_KERNEL_ARG_ACCESS_NONE) parameter->size = size_named(told->type);
    if (parameter->size) parameter->takes = CLASS_VALUE;
    return true;
}

const struct parameter *parameters_from_driver(const struct kernel *kernel) {
    struct lists *lists = record_attach(kernel->settings, &key);
    if (!lists || lists->has_asked_driver) return lists ? lists->from_driver : NULL;
    struct parameter *list = calloc((size_t)kernel->arg_count + 1, sizeof *list + sizeof(struct told));
    struct told *told = list ? (struct told *)(list + kernel->arg_count) : NULL;
    bool is_whole = list != NULL;
    for (cl_uint i = 0; is_whole && i < kernel->arg_count; i++)
        is_whole = ask_driver(kernel->handle, i, &list[i], &told[i]);
    if (is_whole) publish(&lists->from_driver, list);
    else free(list);
    lists->has_asked_driver = true;
    return lists->from_driver;
}

static enum argument_class class_of(const struct twin_parameter *parameter) {
    if (parameter->space == SPACE_IMAGE) return CLASS_IMAGE;
    if (parameter->space == SPACE_LOCAL) return CLASS_LOCAL;
    if (parameter->space != SPACE_NONE) return CLASS_BUFFER;
    /* The layout of a sampler, a pipe or a queue is that of one pointer. */
    bool is_opaque = parameter->layout && *parameter->layout == 'p' && !parameter->members;
    if (!is_opaque) return CLASS_VALUE;
    return strstr(parameter->type, "sampler_t") ? CLASS_SAMPLER : CLASS_UNKNOWN;
}

static void ask_source(const struct kernel *kernel, cl_device_id device, struct lists *lists) {
    cl_device_id devices[DEVICE_LIMIT];
    if (!device) device = kernel->device;
    if (!device && devices_of(kernel->build->context->handle, devices)) device = devices[0];
    struct queue queue = {.context = kernel->build->context, .device = device};
    const struct twin_description *description =
        device ? twin_describe(&(struct launch){.queue = &queue, .kernel = (struct kernel *)kernel}) : NULL;
    struct parameter *list = description ? calloc((size_t)kernel->arg_count + 1, sizeof *list) : NULL;
    for (cl_uint i = 0; list && i < kernel->arg_count; i++) {
        const struct twin_parameter *from = &description->parameters[i];
        list[i] = (struct parameter){class_of(from), from->element_size, from->name, from->type,
                                     from->members,  from->layout,       from->read, from->written};
    }
    if (list) publish(&lists->from_source, list);
}

const struct parameter *parameters_known(const struct kernel *kernel) {
    const struct lists *lists = record_attached(kernel->settings, &key);
    if (!lists || !lists->has_asked_source) return NULL;
    return lists->from_source ? lists->from_source : lists->from_driver;
}

const struct parameter *parameters_of(const struct kernel *kernel, cl_device_id device) {
    struct lists *lists = record_attach(kernel->settings, &key);
    if (!lists || lists->has_asked_source) return parameters_known(kernel);
    if (report_may_select(kernel->name)) ask_source(kernel, device, lists);
    if (!lists->from_source) parameters_from_driver(kernel);
    lists->has_asked_source = true;
    return parameters_known(kernel);
}
