/* Each launch breaks one rule, which the finding must name. */
#include "host.h"

static const char *source = "kernel void scale(global float *v, local float *room, float by) { room[0] = by; v[0] = room[0]; }\n"
                            "__attribute__((reqd_work_group_size(4, 1, 1))) kernel void fixed(void) {}";

int main(void) {
    size_t most, one[2] = {1, 1}, sizes[2] = {8, 100}, groups[2] = {8, 8}, wide[2];
    float by = 2;
    start();
    clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    cl_kernel kernel = kernel_from(source, "scale"), fixed = kernel_from(source, "fixed");
    cl_mem buffer = buffer_of(NULL, 64);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, 64, NULL);
    if (!FIXED) clEnqueueTask(queue, kernel, 0, NULL, NULL); // expect: failed-call "argument 2 ('by') was never set"
    clSetKernelArg(kernel, 2, sizeof by, &by);
    if (!FIXED) {
        cl_event none = NULL;
        clSetKernelArg(kernel, 3, sizeof by, &by); // expect: failed-call "no argument 3 in a kernel that has 3"
        clEnqueueNDRangeKernel(queue, kernel, 2, NULL, sizes, groups, 0, NULL, NULL); // expect: failed-call "in dimension 1, the local size 8 does not divide the global size 100"
        wide[0] = most, wide[1] = 2;
        clEnqueueNDRangeKernel(queue, kernel, 2, NULL, wide, wide, 0, NULL, NULL); // expect: failed-call "this kernel allows"
        wide[0] = 2 * most;
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, wide, wide, 0, NULL, NULL); // expect: failed-call "above the device's limit"
        clEnqueueNDRangeKernel(queue, fixed, 1, NULL, sizes, groups, 0, NULL, NULL); // expect: failed-call "is 8, and reqd_work_group_size demands 4"
        clEnqueueNDRangeKernel(queue, kernel, 0, NULL, one, NULL, 0, NULL, NULL); // expect: failed-call "0 dimensions"
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, one, NULL, 1, NULL, NULL); // expect: failed-call "number of events is 1"
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, one, NULL, 1, &none, NULL); // expect: failed-call "entry 0"
        none = (cl_event)(size_t)0x1234;
        clWaitForEvents(1, &none); // expect: failed-call "'event_list' is no object"
        clSetKernelArg(kernel, 1, 1 << 28, NULL);
    }
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, one, one, 0, NULL, NULL); // expect: failed-call "bytes of local memory, and the device has"
    clReleaseKernel(fixed);
    return finish(1, kernel, buffer);
}
