/* Each call that makes or moves something breaks one rule. The repair only asks what the platform has. */
#include "host.h"

static void programs(void) {
    const char *wrong = "kernel void k(void) {\n  missing = 1;\n}", *right = "kernel void fill(void) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &wrong, NULL, NULL);
    clCreateKernel(program, "k", NULL); // expect: failed-call "has not been built"
    clBuildProgram(program, 0, NULL, "", NULL, NULL); // expect: failed-call "undeclared identifier 'missing'"
    clCreateKernel(program, "k", NULL); // expect: failed-call "build had failed"
    clReleaseProgram(program);
    program = clCreateProgramWithSource(context, 1, &right, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    clCreateKernel(program, "Fill", NULL); // expect: failed-call "no kernel 'Fill', only 'fill"
    clReleaseProgram(program);
}

static void buffers(cl_mem buffer) {
    int values[64] = {0};
    clCreateBuffer(context, 0, 0, NULL, NULL); // expect: failed-call "'size' is 0"
    clCreateBuffer(context, 0, (size_t)-4, NULL, NULL); // expect: failed-call "and the device allows"
    clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof values, values, NULL); // expect: failed-call "'host_ptr' does not agree"
    clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, NULL); // expect: failed-call "exclude each other"
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4, 4}, NULL); // expect: failed-call "'origin' is 4, which is no multiple"
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 300}, NULL); // expect: failed-call "ends at byte 300"
    clEnqueueFillBuffer(queue, buffer, values, 8, 0, 12, 0, NULL, NULL); // expect: failed-call "'size' is 12"
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, values, 0, NULL, NULL); // expect: failed-call "CL_MEM_HOST_NO_ACCESS"
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1 << 24, .image_height = 1};
    clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL, NULL); // expect: failed-call "'image_width' is 16777216"
}

static void strangers(void) {
    cl_ulong value;
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_mem foreign = clCreateBuffer(other, 0, 8, NULL, NULL);
    clEnqueueReadBuffer(queue, foreign, CL_TRUE, 0, 8, &value, 0, NULL, NULL); // expect: failed-call "'buffer' belongs to another context than 'queue'"
    clFinish((cl_command_queue)foreign); // expect: failed-call "no object of the type"
    clReleaseMemObject(foreign);
    clReleaseContext(other);
}

int main(void) {
    size_t size;
    cl_device_id accelerator;
    start();
    cl_mem buffer = clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS, 256, NULL, NULL);
    if (!FIXED) programs(), buffers(buffer), strangers();
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ACCELERATOR, 1, &accelerator, NULL);
    clGetDeviceInfo(device, 0x4000, 0, NULL, &size);
    clReleaseMemObject(NULL);
    return finish(1, NULL, buffer);
}
