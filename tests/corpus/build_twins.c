/* Builds programs and their kernels' twins on the first device, with the library's own code, and launches none. It
 * prints the device's name, and then answers each line of JSON on standard input with one:
 *
 *   {"source": TEXT, "options": TEXT}   {"kernels": "NAME;NAME"}, or {"reason": LOG}; TEXT is as in common/wire.h
 *   {"kernel": NAME, "thorough": BOOL}  {}, or {"reason": WHY}; for a kernel of the last program */
#include "common/wire.h"
#include "layer/twin/variant.h"

#include <stdio.h>

enum { TEXT_SIZE = 1 << 20 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static char text[TEXT_SIZE];

static json_t *saying(const char *key, const char *value) { return json_pack("{s:o}", key, wire_from_text(value)); }

static json_t *build_bare(const json_t *request) {
    char *source = wire_to_text(json_object_get(request, "source")),
         *options = wire_to_text(json_object_get(request, "options"));
    if (program) clReleaseProgram(program);
    program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, NULL);
    bool is_built = clBuildProgram(program, 1, &device, options, NULL, NULL) == CL_SUCCESS;
    free(source);
    free(options);
    *text = 0;
    /* NVIDIA's driver crashed here on programs without kernels. */
    size_t count = 0;
    if (is_built) clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL);
    if (count) clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL);
    if (!is_built) clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    return saying(is_built ? "kernels" : "reason", text);
}

static json_t *build_twin(const char *name, bool is_thorough) {
    cl_kernel handle = clCreateKernel(program, name, NULL);
    struct launch launch = {.queue = queue_find(queue), .kernel = kernel_find(handle)};
    const char *why = "the driver would not make the application's kernel";
    struct twin_kernel *kernel = launch.kernel ? rewritten_kernel(&launch, &why) : NULL;
    json_t *answer =
        kernel && variants_build_fullest(kernel, is_thorough, &why) ? json_object() : saying("reason", why);
    record_release(launch.kernel);
    record_release(launch.queue);
    if (handle) clReleaseKernel(handle);
    return answer;
}

int main(void) {
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) ||
        clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof text, text, NULL))
        return 1;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    char *line = NULL;
    size_t room = 0;
    for (json_t *answer = saying("device", text);;) {
        json_dumpf(answer, stdout, JSON_COMPACT);
        json_decref(answer);
        if (putchar('\n') == EOF || fflush(stdout) || getline(&line, &room, stdin) < 0) break;
        json_auto_t *request = json_loads(line, 0, NULL);
        const char *name = json_string_value(json_object_get(request, "kernel"));
        answer = name ? build_twin(name, json_is_true(json_object_get(request, "thorough"))) : build_bare(request);
    }
    free(line);
    return 0;
}
