/* The OpenCL application that `clsan doctor` runs, in a process of its own, since a driver may crash.
 *
 *     clsan-probe      prints the loader and the devices, as JSON
 *     clsan-probe N    launches a faulty kernel on device N of that list */
#include "report/record.h"

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLATFORM_LIMIT = 16, DEVICE_LIMIT = 64, NAME_SIZE = 1024, WORK_ITEMS = 16 };
/* The queries of the cl_loader_info extension. */
enum { LOADER_VERSION = 2, LOADER_NAME = 3 };

extern const char probe_source[];

static void check(cl_int error, const char *call) {
    if (error == CL_SUCCESS) return;
    fprintf(stderr, "%s fails with error %d\n", call, error);
    exit(EXIT_FAILURE);
}

static cl_uint find_devices(cl_device_id devices[DEVICE_LIMIT]) {
    cl_platform_id platforms[PLATFORM_LIMIT];
    cl_uint platform_count = 0, count = 0;
    if (clGetPlatformIDs(PLATFORM_LIMIT, platforms, &platform_count)) return 0;
    for (cl_uint i = 0; i < platform_count && i < PLATFORM_LIMIT && count < DEVICE_LIMIT; i++) {
        cl_uint more = 0;
        if (!clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, DEVICE_LIMIT - count, devices + count, &more))
            count += more;
    }
    return count < DEVICE_LIMIT ? count : DEVICE_LIMIT;
}

static json_t *describe_loader(void) {
    json_t *loader = json_object();
    Dl_info library;
    if (dladdr(dlsym(RTLD_DEFAULT, "clGetPlatformIDs"), &library)) put_text(loader, "path", library.dli_fname);
    cl_int (*query)(cl_uint, size_t, void *, size_t *) = clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD");
    char text[NAME_SIZE];
    if (query && !query(LOADER_NAME, sizeof text, text, NULL)) put_text(loader, "name", text);
    if (query && !query(LOADER_VERSION, sizeof text, text, NULL)) put_text(loader, "version", text);
    return loader;
}

static json_t *describe_device(cl_device_id device) {
    json_t *described = json_object();
    cl_platform_id platform = NULL;
    char text[NAME_SIZE];
    if (!clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof text, text, NULL)) put_text(described, "name", text);
    if (!clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof text, text, NULL)) put_text(described, "driver", text);
    if (!clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) &&
        !clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof text, text, NULL))
        put_text(described, "platform", text);
    return described;
}

static cl_kernel build_kernel(cl_context context) {
    cl_int error = CL_SUCCESS;
    const char *source = probe_source;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(error, "clCreateProgramWithSource");
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "probe", &error);
    check(error, "clCreateKernel");
    return kernel;
}

static void launch(cl_device_id device) {
    cl_int error = CL_SUCCESS, zeros[2 * WORK_ITEMS] = {0};
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    check(error, "clCreateCommandQueue");
    cl_kernel kernel = build_kernel(context);
    cl_buffer_region region = {0, WORK_ITEMS * sizeof(cl_int)};
    for (cl_uint i = 0; i < 2; i++) {
        cl_mem whole = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &error);
        check(error, "clCreateBuffer");
        cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
        check(error, "clCreateSubBuffer");
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), &part), "clSetKernelArg");
    }
    size_t size = WORK_ITEMS;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    check(clFinish(queue), "clFinish");
}

int main(int count, char **args) {
    cl_device_id devices[DEVICE_LIMIT];
    cl_uint device_count = find_devices(devices);
    if (count > 1) {
        unsigned long index = strtoul(args[1], NULL, 10);
        if (index < device_count) launch(devices[index]);
        else check(CL_DEVICE_NOT_FOUND, "clGetDeviceIDs");
        return EXIT_SUCCESS;
    }
    json_auto_t *survey = json_pack("{so}", "loader", describe_loader());
    for (cl_uint i = 0; i < device_count; i++) put_item(survey, "devices", describe_device(devices[i]));
    return json_dumpf(survey, stdout, JSON_COMPACT) ? EXIT_FAILURE : EXIT_SUCCESS;
}
