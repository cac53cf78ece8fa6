/* An object of each type is used after its last release. The repair uses only handles that a query or a callback lends. */
#include "host.h"

static void stale(void) {
    const char *source = "kernel void idle(sampler_t how) {}";
    cl_uint count;
    cl_event event;
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue second = clCreateCommandQueue(context, device, 0, NULL);
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "idle", NULL);
    cl_mem buffer = buffer_of(NULL, 4096);
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}, NULL);
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
    clSetKernelArg(kernel, 0, sizeof sampler, &sampler);
    clReleaseContext(other), clReleaseCommandQueue(second), clReleaseSampler(sampler), clReleaseProgram(program);
    clReleaseEvent(event), clReleaseMemObject(buffer);

    if (clCreateBuffer(other, 0, 4, NULL, NULL)) exit(3); // expect: use-after-release "a context"
    if (clFinish(second) != CL_INVALID_COMMAND_QUEUE) exit(3); // expect: use-after-release "a queue"
    if (clEnqueueBarrierWithWaitList(queue, 1, &event, NULL) != CL_INVALID_EVENT_WAIT_LIST) exit(3); // expect: use-after-release "an event"
    clEnqueueTask(queue, kernel, 0, NULL, NULL); // expect: use-after-release "kernel 'idle' is given a sampler"
    clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL); // expect: use-after-release "a program"
    if (clReleaseMemObject(buffer) != CL_INVALID_MEM_OBJECT) exit(3); // expect: use-after-release "a memory object"
    clReleaseKernel(kernel), clReleaseMemObject(part);
    cl_mem newer[16];
    for (int i = 0; i < 16; i++) newer[i] = buffer_of(NULL, 4);
    if (clRetainKernel(kernel) != CL_INVALID_KERNEL) exit(3); // expect: use-after-release "a kernel"
    if (clRetainMemObject(part) != CL_INVALID_MEM_OBJECT) exit(3); // expect: use-after-release "buffer"
    for (int i = 0; i < 16; i++) clReleaseMemObject(newer[i]);
}

static void on_end(cl_event event, cl_int status, void *seen) {
    cl_command_type type = 0;
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    __atomic_store_n((int *)seen, status == CL_COMPLETE && type ? 1 : -1, __ATOMIC_RELEASE);
}

int main(void) {
    int seen = 0;
    cl_program program;
    cl_event event, gate;
    start();
    if (!FIXED) stale();
    cl_kernel kernel = kernel_from("kernel void idle(void) {}", "idle");
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    clReleaseKernel(clCreateKernel(program, "idle", NULL));
    clRetainProgram(program), clReleaseProgram(program);
    gate = clCreateUserEvent(context, NULL);
    clEnqueueTask(queue, kernel, 1, &gate, &event);
    clSetEventCallback(event, CL_COMPLETE, on_end, &seen);
    clReleaseEvent(event);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    clFinish(queue);
    while (!__atomic_load_n(&seen, __ATOMIC_ACQUIRE)) {}
    return finish(seen == 1, kernel, NULL);
}
