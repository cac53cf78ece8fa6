/* scenarios NAME [ARGUMENT]: runs one scenario. */
#include "tests/host/scene.h"

const char *step_source = "kernel void step_up(global int *out, global const int *in) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    out[i] = in[i] + STEP;\n"
                          "    if (in[i + 1] == in[i] && i == 0) out[i] = -1;\n"
                          "}\n";

void step_with_variable(void) {
    step_source = "global int rise = STEP;\n"
                  "kernel void step_up(global int *out, global const int *in) {\n"
                  "    out[get_global_id(0)] = in[get_global_id(0)] + rise;\n"
                  "}\n"
                  "kernel void set_step(int to) { rise = to; }\n";
}

struct scene scene_open(cl_uint platform, cl_command_queue_properties properties) {
    cl_platform_id platforms[2] = {0};
    OK(clGetPlatformIDs(2, platforms, NULL));
    struct scene scene = {.platform = platforms[platform]};
    cl_device_id devices[2];
    cl_uint count = 0;
    OK(clGetDeviceIDs(scene.platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    scene.device = devices[0];
    scene.context = clCreateContext(NULL, count < 2 ? count : 2, devices, NULL, NULL, NULL);
    scene.queue = clCreateCommandQueue(scene.context, scene.device, properties, NULL);
    cl_int numbers[ITEMS];
    for (int i = 0; i < ITEMS; i++) numbers[i] = i;
    scene.in = clCreateBuffer(scene.context, CL_MEM_COPY_HOST_PTR, BYTES, numbers, NULL);
    scene.out = clCreateBuffer(scene.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    CHECK(scene.queue && scene.in && scene.out);
    return scene;
}

void scene_close(struct scene *scene) {
    OK(clFinish(scene->queue));
    if (scene->in) OK(clReleaseMemObject(scene->in));
    OK(clReleaseMemObject(scene->out));
    OK(clReleaseCommandQueue(scene->queue));
    OK(clReleaseContext(scene->context));
}

cl_program make_program(const struct scene *scene, const char *source) {
    cl_program program = clCreateProgramWithSource(scene->context, 1, &source, NULL, NULL);
    CHECK(program);
    return program;
}

cl_kernel make_kernel(const struct scene *scene, cl_program program) {
    cl_kernel kernel = clCreateKernel(program, "step_up", NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &scene->out));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &scene->in));
    return kernel;
}

cl_kernel make_step(const struct scene *scene) {
    cl_program program = make_program(scene, step_source);
    OK(clBuildProgram(program, 0, NULL, "-DSTEP=1", NULL, NULL));
    cl_kernel kernel = make_kernel(scene, program);
    OK(clReleaseProgram(program));
    return kernel;
}

void launch(const struct scene *scene, cl_kernel kernel, cl_event after, cl_event *event) {
    size_t size = ITEMS;
    OK(clEnqueueNDRangeKernel(scene->queue, kernel, 1, NULL, &size, NULL, after ? 1 : 0, after ? &after : NULL, event));
}

void expect_step(const struct scene *scene, int step) {
    cl_int numbers[ITEMS];
    OK(clEnqueueReadBuffer(scene->queue, scene->out, CL_TRUE, 0, BYTES, numbers, 0, NULL, NULL));
    for (int i = 0; i < ITEMS; i++) CHECK(numbers[i] == i + step);
}

void run_step(const struct scene *scene, cl_kernel kernel, int step) {
    launch(scene, kernel, NULL, NULL);
    expect_step(scene, step);
    OK(clReleaseKernel(kernel));
}

SCENARIO(plain) {
    struct scene scene = scene_open(0, 0);
    run_step(&scene, make_step(&scene), 1);
    scene_close(&scene);
}

/* The linker marks the ends of the section. */
extern const struct scenario first_scenario[] __asm__("__start_scenarios"), last_scenario[] __asm__("__stop_scenarios");

int main(int count, char **arguments) {
    CHECK(count > 1);
    const struct scenario *scenario = first_scenario;
    while (scenario < last_scenario && strcmp(scenario->name, arguments[1]) != 0) scenario++;
    CHECK(scenario < last_scenario);
    scenario->run(arguments[2]);
    puts("done");
    return 0;
}
