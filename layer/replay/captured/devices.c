/* Finds a device by name, and makes a place on it for captured launchs to run. */
#include "layer/replay/captured/captured.h"

#include <string.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 64, PLATFORM_TEXT_SIZE = 1024 };

void device_name(cl_device_id device, char name[DEVICE_NAME_SIZE]) {
    if (driver.clGetDeviceInfo(device, CL_DEVICE_NAME, DEVICE_NAME_SIZE, name, NULL)) *name = 0;
}

static bool platform_says(cl_platform_id platform, cl_platform_info field, const char *text) {
    char said[PLATFORM_TEXT_SIZE];
    return driver.clGetPlatformInfo(platform, field, sizeof said, said, NULL) == CL_SUCCESS && strcasestr(said, text);
}

static cl_device_id device_on(cl_platform_id platform, const char *text) {
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 0;
    if (driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count) || !count) return NULL;
    for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++) {
        char name[DEVICE_NAME_SIZE];
        device_name(devices[i], name);
        if (strcasestr(name, text)) return devices[i];
    }
    bool is_named =
        platform_says(platform, CL_PLATFORM_NAME, text) || platform_says(platform, CL_PLATFORM_VERSION, text);
    return is_named ? devices[0] : NULL;
}

cl_device_id device_named(const char *text) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device = NULL;
    if (driver.clGetPlatformIDs(MOST_PLATFORMS, platforms, &count)) return NULL;
    for (cl_uint i = 0; !device && i < count && i < MOST_PLATFORMS; i++) device = device_on(platforms[i], text);
    return device;
}

bool bench_open(struct bench *bench, cl_device_id device, struct trouble *trouble) {
    cl_platform_id platform = NULL;
    cl_int status = driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    *bench = (struct bench){.device = device};
    if (!status) bench->context = driver.clCreateContext(properties, 1, &device, NULL, NULL, &status);
    if (bench->context) bench->queue = driver.clCreateCommandQueue(bench->context, device, 0, &status);
    if (bench->queue) return true;
    bench_close(bench);
    return trouble_is(trouble, "the device could not be opened (status %d)", status);
}

void bench_close(struct bench *bench) {
    if (bench->queue) driver.clReleaseCommandQueue(bench->queue);
    if (bench->context) driver.clReleaseContext(bench->context);
    *bench = (struct bench){0};
}
