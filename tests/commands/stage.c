#include "tests/commands/stage.h"

struct stage *stage_open(const char *argument, cl_command_queue_properties properties) {
    static struct stage stage;
    stage.faulty = argument && !strcmp(argument, "faulty");
    stage.scene = scene_open(0, properties);
    stage.context = stage.scene.context;
    stage.queue = stage.scene.queue;
    stage.other = clCreateCommandQueue(stage.context, stage.scene.device, properties, NULL);
    stage.buffer = clCreateBuffer(stage.context, CL_MEM_COPY_HOST_PTR, SIZE, stage.values, NULL);
    cl_program program = make_program(&stage.scene, "kernel void fill(global int *out) { out[get_global_id(0)] = 1; }");
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    stage.fill = clCreateKernel(program, "fill", NULL);
    OK(clSetKernelArg(stage.fill, 0, sizeof(cl_mem), &stage.buffer));
    OK(clReleaseProgram(program));
    return &stage;
}

void stage_close(struct stage *stage) {
    OK(clFinish(stage->other));
    OK(clReleaseKernel(stage->fill));
    scene_close(&stage->scene);
}

cl_mem make_image(const struct stage *stage) {
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    cl_mem image = clCreateImage(stage->context, CL_MEM_READ_WRITE, &format, &shape, NULL, NULL);
    CHECK(image);
    return image;
}

cl_int fill(const struct stage *stage, cl_command_queue queue, size_t first, size_t count, cl_event *event) {
    return clEnqueueNDRangeKernel(queue, stage->fill, 1, &first, &count, NULL, 0, NULL, event);
}

void read_after(struct stage *stage, cl_command_queue queue, cl_event after) {
    OK(clEnqueueReadBuffer(queue, stage->buffer, CL_FALSE, 0, SIZE, stage->results, after ? 1 : 0,
                           after ? &after : NULL, NULL));
}
