/* Each argument is given something that its parameter does not take. */
#include "host.h"

static const char *source = "struct pair { char tag; float4 value; };\n"
                            "kernel void each(global float *out, float by, ulong count, local int *room, read_only image2d_t in,\n"
                            "                sampler_t how, float3 at, struct pair pair) { out[0] = by; }";

int main(void) {
    float values[4] = {0}, by = 2, *pointer = values;
    double wide = 2;
    cl_ulong count = 1;
    struct { cl_char tag; cl_float4 value; } pair = {0};
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    start();
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = kernel_from(source, "each");
    cl_mem buffer = buffer_of(values, sizeof values), foreign = clCreateBuffer(other, 0, 16, NULL, NULL);
    cl_mem image = clCreateImage(context, 0, &format, &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, 2}, NULL, NULL);
    cl_mem cube = clCreateImage(context, 0, &format, &(cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 2, 2, 2}, NULL, NULL);
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    if (!FIXED) {
        clSetKernelArg(kernel, 0, sizeof pointer, &pointer); // expect: argument-mismatch "takes a buffer, but is given a value"
        clSetKernelArg(kernel, 1, sizeof wide, &wide); // expect: argument-mismatch "('by', float) takes 4 bytes, but is given 8"
        clSetKernelArg(kernel, 0, sizeof image, &image); // expect: argument-mismatch "takes a buffer, but is given an image"
        clSetKernelArg(kernel, 0, sizeof foreign, &foreign); // expect: argument-mismatch "of another context"
        clSetKernelArg(kernel, 0, 64, NULL); // expect: argument-mismatch "is given NULL"
        clSetKernelArg(kernel, 2, sizeof buffer, &buffer); // expect: argument-mismatch "takes a value, but is given a buffer"
        clSetKernelArg(kernel, 3, sizeof buffer, &buffer); // expect: argument-mismatch "takes a size of local memory"
        clSetKernelArg(kernel, 4, sizeof buffer, &buffer); // expect: argument-mismatch "takes an image, but is given a buffer"
        clSetKernelArg(kernel, 4, sizeof cube, &cube); // expect: argument-mismatch "image3d_t"
        clSetKernelArg(kernel, 5, sizeof image, &image); // expect: argument-mismatch "takes a sampler"
        clSetKernelArg(kernel, 6, 3 * sizeof(float), values); // expect: argument-mismatch "takes 16 bytes, but is given 12"
        clSetKernelArg(kernel, 7, 20, &pair); // expect: argument-mismatch "tag at 0, value at 16"
    }
    clSetKernelArg(kernel, 0, sizeof buffer, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof by, &by);
    clSetKernelArg(kernel, 2, sizeof count, &count);
    clSetKernelArg(kernel, 3, 64, NULL);
    clSetKernelArg(kernel, 4, sizeof image, &image);
    clSetKernelArg(kernel, 5, sizeof sampler, &sampler);
    clSetKernelArg(kernel, 6, sizeof(cl_float3), values);
    clSetKernelArg(kernel, 7, sizeof pair, &pair);
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    clReleaseMemObject(foreign), clReleaseMemObject(image), clReleaseMemObject(cube);
    clReleaseSampler(sampler), clReleaseContext(other);
    return finish(values[0] == 2, kernel, buffer);
}
