#include "layer/twin/target.h"

#include <stdlib.h>
#include <string.h>

enum { VENDOR_NVIDIA = 0x10de, VENDOR_AMD = 0x1002 };

/* Folds one of the device's strings into its identity, and says whether it holds `word`. */
static bool read_text(struct target *target, cl_device_info name, const char *word, bool *failed) {
    size_t size = 0;
    char *text =
        driver.clGetDeviceInfo(target->device, name, 0, NULL, &size) == CL_SUCCESS ? calloc(size + 1, 1) : NULL;
    bool is_read = text && driver.clGetDeviceInfo(target->device, name, size, text, NULL) == CL_SUCCESS;
    bool holds = is_read && strcasestr(text, word);
    if (is_read) digest_add_text(&target->identity, text);
    *failed |= !is_read;
    free(text);
    return holds;
}

bool target_of(cl_device_id device, struct target *target) {
    *target = (struct target){.device = device};
    cl_uint vendor = 0, address_bits = 0;
    cl_device_type type = 0;
    bool failed =
        driver.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_ADDRESS_BITS, sizeof address_bits, &address_bits, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &target->compute_units, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), &target->largest_group, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &target->local_memory, NULL) ||
        driver.clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &target->largest_buffer, NULL);
    read_text(target, CL_DEVICE_NAME, "", &failed);
    read_text(target, CL_DRIVER_VERSION, "", &failed);
    target->caches_builds = read_text(target, CL_DEVICE_VERSION, "pocl", &failed);
    target->has_wide_atomics = read_text(target, CL_DEVICE_EXTENSIONS, "cl_khr_int64_base_atomics", &failed);
    target->is_cpu = type & CL_DEVICE_TYPE_CPU;

    target->triple = address_bits == 32        ? "spir"
                     : vendor == VENDOR_NVIDIA ? "nvptx64"
                     : vendor == VENDOR_AMD    ? "amdgcn"
                                               : "spir64";
    return !failed;
}
