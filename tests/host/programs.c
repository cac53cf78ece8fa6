/* Scenarios: the ways to come by a kernel. */
#include "tests/host/scene.h"

#include <semaphore.h>
#include <unistd.h>

static cl_program compiled(const struct scene *scene, const char *source, const char *options) {
    const char *name = "numbers/add.h";
    cl_program header = make_program(scene, "int add(global const int *in, size_t i);\n");
    cl_program program = make_program(scene, source);
    OK(clCompileProgram(program, 0, NULL, options, 1, &header, &name, NULL, NULL));
    OK(clReleaseProgram(header));
    return program;
}

struct built {
    const struct scene *scene;
    cl_kernel kernel;
    sem_t ready;
};

static void make_kernel_at_once(cl_program program, void *data) {
    struct built *built = data;
    built->kernel = make_kernel(built->scene, program);
    sem_post(&built->ready);
}

/* The overrun is in the library, on its line 4. */
SCENARIO(linked) {
    struct scene scene = scene_open(0, 0);
    cl_program part = compiled(&scene,
                               "#include \"numbers/add.h\"\n"
                               "int add(global const int *in, size_t i) {\n"
                               "    int sum = in[i] + STEP;\n"
                               "    return in[i + 1] == in[i] && i == 0 ? -1 : sum;\n"
                               "}\n",
                               "-DSTEP=5");
    cl_program inputs[] = {clLinkProgram(scene.context, 0, NULL, "-create-library", 1, &part, NULL, NULL, NULL),
                           compiled(&scene,
                                    "#include \"numbers/add.h\"\n"
                                    "kernel void step_up(global int *out, global const int *in) {\n"
                                    "    out[get_global_id(0)] = add(in, get_global_id(0)) + STEP;\n"
                                    "}\n",
                                    "-DSTEP=10")};
    OK(clReleaseProgram(part));
    struct built built = {.scene = &scene};
    sem_init(&built.ready, 0, 0);
    cl_program program = clLinkProgram(scene.context, 0, NULL, NULL, 2, inputs, make_kernel_at_once, &built, NULL);
    sem_wait(&built.ready);
    OK(clReleaseProgram(inputs[0]));
    OK(clReleaseProgram(inputs[1]));
    OK(clReleaseProgram(program));
    run_step(&scene, built.kernel, 15);
    scene_close(&scene);
}

SCENARIO(build_callback) {
    struct scene scene = scene_open(0, 0);
    struct built built = {.scene = &scene};
    sem_init(&built.ready, 0, 0);
    cl_program program = make_program(&scene, step_source);
    OK(clBuildProgram(program, 0, NULL, "-DSTEP=1", make_kernel_at_once, &built));
    sem_wait(&built.ready);
    run_step(&scene, built.kernel, 1);
    OK(clReleaseProgram(program));
    scene_close(&scene);
}

SCENARIO(rebuilt) {
    struct scene scene = scene_open(0, 0);
    cl_program program = make_program(&scene, step_source);
    OK(clBuildProgram(program, 0, NULL, "-DSTEP=1", NULL, NULL));
    cl_kernel kernel = make_kernel(&scene, program);
    /* Refused, since the program has a kernel. */
    CHECK(clBuildProgram(program, 0, NULL, "-DSTEP=3", NULL, NULL) == CL_INVALID_OPERATION);
    run_step(&scene, make_kernel(&scene, program), 1);
    OK(clReleaseKernel(kernel));
    OK(clFinish(scene.queue));
    /* The driver lets go of a launch's kernel a moment after the launch has ended. */
    while (clBuildProgram(program, 0, NULL, "-DSTEP=2", NULL, NULL) == CL_INVALID_OPERATION) usleep(1000);
    run_step(&scene, make_kernel(&scene, program), 2);
    OK(clReleaseProgram(program));
    scene_close(&scene);
}

SCENARIO(cloned) {
    struct scene scene = scene_open(0, 0);
    cl_program program = make_program(&scene, step_source);
    OK(clBuildProgram(program, 0, NULL, "-DSTEP=1", NULL, NULL));
    cl_kernel kernel = NULL;
    OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &scene.out));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &scene.in));
    cl_kernel clone = clCloneKernel(kernel, NULL);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &scene.out));
    OK(clReleaseKernel(kernel));
    run_step(&scene, clone, 1);
    OK(clReleaseProgram(program));
    scene_close(&scene);
}

SCENARIO(two_devices) {
    struct scene scene = scene_open(0, 0), second = scene;
    cl_device_id devices[2];
    cl_uint count = 0;
    OK(clGetDeviceIDs(scene.platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    CHECK(count == 2);
    second.queue = clCreateCommandQueue(scene.context, devices[1], 0, NULL);
    cl_kernel kernel = make_step(&scene);
    OK(clRetainKernel(kernel));
    run_step(&second, kernel, 1);
    run_step(&scene, kernel, 1);
    OK(clReleaseCommandQueue(second.queue));
    scene_close(&scene);
}

SCENARIO(two_platforms) {
    struct scene scenes[] = {scene_open(0, 0), scene_open(1, 0)};
    cl_kernel kernels[] = {make_step(&scenes[0]), make_step(&scenes[1])};
    for (size_t i = 0; i < 2; i++) {
        run_step(&scenes[i], kernels[i], 1);
        scene_close(&scenes[i]);
    }
}

SCENARIO(save_binary) {
    struct scene scene = scene_open(0, 0);
    cl_program program = make_program(&scene, step_source);
    OK(clBuildProgram(program, 0, NULL, "-DSTEP=1", NULL, NULL));
    size_t size = 0;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    FILE *file = fopen(argument, "wb");
    CHECK(file && fwrite(binary, 1, size, file) == size && !fclose(file));
    free(binary);
    run_step(&scene, make_kernel(&scene, program), 1);
    OK(clReleaseProgram(program));
    scene_close(&scene);
}

SCENARIO(load_binary) {
    static unsigned char bytes[1 << 22];
    const unsigned char *binary = bytes;
    FILE *file = fopen(argument, "rb");
    CHECK(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    CHECK(!fclose(file));
    struct scene scene = scene_open(0, 0);
    cl_program program = clCreateProgramWithBinary(scene.context, 1, &scene.device, &size, &binary, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    run_step(&scene, make_kernel(&scene, program), 1);
    OK(clReleaseProgram(program));
    scene_close(&scene);
}

/* Cut in the middle of words: one string runs on past its length, one has length 0, and the last counts its NUL. */
SCENARIO(several_strings) {
    struct scene scene = scene_open(0, 0);
    char *middle = strndup(step_source + 10, 60);
    const char *strings[] = {step_source, middle, step_source + 70};
    size_t lengths[] = {10, 0, strlen(step_source + 70) + 1};
    cl_program program = clCreateProgramWithSource(scene.context, 3, strings, lengths, NULL);
    free(middle);
    OK(clBuildProgram(program, 0, NULL, "-DSTEP=1", NULL, NULL));
    run_step(&scene, make_kernel(&scene, program), 1);
    OK(clReleaseProgram(program));
    scene_close(&scene);
}
