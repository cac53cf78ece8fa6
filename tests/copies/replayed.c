/* Launches that a case file cannot describe. Under the lossy layer each loses a store, and is replayed. */
#include "tests/host/scene.h"

static const char marked_step[] = "kernel void step_up(global int *out, global const int *in) {\n"
                                  "    size_t i = get_global_id(0);\n"
                                  "    out[i] = in[i] + 1;\n"
                                  "    if (in[i] == 7) { /* lost */ out[i] = -1; }\n"
                                  "}\n";

static cl_kernel make_marked_step(const struct scene *scene) {
    cl_program program = make_program(scene, marked_step);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(scene, program);
    OK(clReleaseProgram(program));
    return kernel;
}

/* The input is written only after the launch has been enqueued, and the host may not read it. */
SCENARIO(input_comes_behind_a_user_event) {
    struct scene scene = scene_open(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem numbers = scene.in;
    scene.in = clCreateBuffer(scene.context, CL_MEM_HOST_NO_ACCESS, BYTES, NULL, NULL);
    cl_event gate = clCreateUserEvent(scene.context, NULL), copied = NULL;
    launch(&scene, make_marked_step(&scene), gate, NULL);
    OK(clEnqueueCopyBuffer(scene.queue, numbers, scene.in, 0, 0, BYTES, 0, NULL, &copied));
    OK(clWaitForEvents(1, &copied));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    scene_close(&scene);
}

SCENARIO(linked_from_two_sources) {
    struct scene scene = scene_open(0, 0);
    cl_program header = make_program(&scene, "int next(int value);\n#define REACH 1\n");
    cl_program parts[] = {make_program(&scene, "int next(int value) { return value + STEP; }"),
                          make_program(&scene, "#include \"next.h\"\n"
                                               "kernel void step_up(global int *out, global const int *in) {\n"
                                               "    out[get_global_id(0)] = next(in[get_global_id(0) + REACH]);\n"
                                               "}\n")};
    for (size_t i = 0; i < 2; i++)
        OK(clCompileProgram(parts[i], 0, NULL, "-DSTEP=1", 1, &header, (const char *[]){"next.h"}, NULL, NULL));
    cl_program program = clLinkProgram(scene.context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL);
    launch(&scene, make_kernel(&scene, program), NULL, NULL);
    scene_close(&scene);
}

SCENARIO(images_and_a_sampler) {
    enum { SIDE = 4 };
    struct scene scene = scene_open(0, 0);
    cl_program program =
        make_program(&scene, "kernel void shift(write_only image2d_t out, read_only image2d_t in, sampler_t how) {\n"
                             "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                             "    float4 pixel = read_imagef(in, how, at + 1);\n"
                             "    if (at.x == 3 && at.y == 1) { /* lost */ pixel.y *= 2; }\n"
                             "    write_imagef(out, at, pixel);\n"
                             "}\n");
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "shift", NULL);
    float pixels[SIDE * SIDE * 4];
    for (int i = 0; i < SIDE * SIDE * 4; i++) pixels[i] = (float)i;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    for (cl_uint i = 0; i < 2; i++) {
        cl_mem image = clCreateImage(scene.context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape,
                                     pixels, NULL);
        OK(clSetKernelArg(kernel, i, sizeof(cl_mem), &image));
    }
    cl_sampler sampler = clCreateSampler(scene.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    OK(clSetKernelArg(kernel, 2, sizeof(cl_sampler), &sampler));
    OK(clEnqueueNDRangeKernel(scene.queue, kernel, 2, NULL, (size_t[]){SIDE, SIDE}, NULL, 0, NULL, NULL));
    scene_close(&scene);
}

/* The output is part of an allocation, and not its start. */
SCENARIO(shared_virtual_memory) {
    struct scene scene = scene_open(0, 0);
    cl_kernel kernel = make_marked_step(&scene);
    char *allocation = clSVMAlloc(scene.context, CL_MEM_READ_WRITE, (size_t)2 * BYTES, 0);
    OK(clSetKernelArgSVMPointer(kernel, 0, allocation + BYTES));
    launch(&scene, kernel, NULL, NULL);
    scene_close(&scene);
}
