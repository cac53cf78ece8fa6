#include "layer/objects/target.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Drivers take further build options, and the extensions that they offer, from the environment. A variable counts if it
 * has a known driver's prefix or holds what looks like an option, and does not only say where a cache is. */
static bool may_steer_compiler(const char *variable) {
    static const char *const prefixes[] = {"POCL_",    "AMD_OCL_", "GPU_",  "CL_CONFIG_", "IGC_", "NEO",
                                           "Override", "RUSTICL_", "CLVK_", "CLOVER_",    "CLC_", "OCLGRIND_"};
    static const char *const marks[] = {"-D", "-U", "-I", "-cl-", "-include"};
    const char *value = strchrnul(variable, '=');
    if (memmem(variable, (size_t)(value - variable), "CACHE", strlen("CACHE"))) return false;
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (!strncmp(variable, prefixes[i], strlen(prefixes[i]))) return true;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        for (const char *at = value; (at = strstr(at, marks[i])); at++)
            if (at == value + 1 || at[-1] == ' ') return true;
    return false;
}

/* A sum, as the variables' order means nothing. */
struct digest target_environment(void) {
    struct digest sum = {0};
    for (char **variable = environ; variable && *variable; variable++) {
        struct digest one = {0};
        if (may_steer_compiler(*variable)) digest_add_text(&one, *variable);
        sum = (struct digest){sum.low + one.low, sum.high + one.high};
    }
    return sum;
}

/* Folds one of the device's strings into its identity, and says whether it holds `sought`. */
static bool read_text(struct target *target, cl_device_info name, const char *sought, bool *failed) {
    size_t size = 0;
    char *text =
        driver.clGetDeviceInfo(target->device, name, 0, NULL, &size) == CL_SUCCESS ? calloc(size + 1, 1) : NULL;
    bool is_read = text && driver.clGetDeviceInfo(target->device, name, size, text, NULL) == CL_SUCCESS;
    bool holds = is_read && strcasestr(text, sought);
    if (is_read) digest_add_text(&target->identity, text);
    *failed |= !is_read;
    free(text);
    return holds;
}

bool target_of(cl_device_id device, struct target *target) {
    *target = (struct target){.device = device};
    cl_device_type type = 0;
    bool failed =
        driver.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &target->compute_units, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), &target->largest_group, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &target->local_memory, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &target->largest_buffer, NULL);
    read_text(target, CL_DEVICE_NAME, "", &failed);
    read_text(target, CL_DRIVER_VERSION, "", &failed);
    target->caches_builds = target->splits_at_barriers = read_text(target, CL_DEVICE_VERSION, "pocl", &failed);
    target->takes_register_limit = read_text(target, CL_DEVICE_EXTENSIONS, "cl_nv_compiler_options", &failed);
    target->has_wide_atomics = read_text(target, CL_DEVICE_EXTENSIONS, "cl_khr_int64_base_atomics", &failed);
    target->is_cpu = type & CL_DEVICE_TYPE_CPU;
    target->has_fragile_vectoriser = target->splits_local_variables =
        read_text(target, CL_DEVICE_EXTENSIONS, "cl_intel_vec_len_hint", &failed) && target->is_cpu;
    struct digest environment = target_environment();
    digest_add(&target->identity, &environment, sizeof environment);
    return !failed;
}
