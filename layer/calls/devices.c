/* Wrappers of the calls that make sub-devices. */
#include "layer/calls/calls.h"
#include "layer/objects/handles.h"

#define DIVIDING(name, property)                                                                                       \
    cl_int wrap_##name(cl_device_id in_device, const property *properties, cl_uint room, cl_device_id *out_devices,    \
                       cl_uint *count_ret) {                                                                           \
        cl_uint count = 0;                                                                                             \
        cl_int status =                                                                                                \
            driver.name(in_device, properties, room, out_devices, count_ret || !out_devices ? count_ret : &count);     \
        if (status == CL_SUCCESS && out_devices)                                                                       \
            add_parts(#name, in_device, out_devices, count_ret ? *count_ret : count, room);                            \
        return status;                                                                                                 \
    }

static void add_parts(const char *call, cl_device_id whole, const cl_device_id *parts, cl_uint count, cl_uint room) {
    /* A part can be asked for the whole. */
    handles_pin(whole);
    for (cl_uint i = 0; i < count && i < room; i++) handles_add(HANDLE_DEVICE, parts[i], NULL, call, 0);
}

DIVIDING(clCreateSubDevices, cl_device_partition_property)
DIVIDING(clCreateSubDevicesEXT, cl_device_partition_property_ext)
