/* Scenarios of use-after-release. */
#include "tests/commands/stage.h"

SCENARIO(launch_on_released) {
    struct stage *s = stage_open(argument, 0);
    if (s->faulty) OK(clReleaseMemObject(s->buffer));
    CHECK(fill(s, s->queue, 0, INTS, NULL) == (s->faulty ? CL_INVALID_MEM_OBJECT : CL_SUCCESS));
    if (!s->faulty) OK(clReleaseMemObject(s->buffer));
    stage_close(s);
}

/* Only the faulty scenario gives up its last reference. */
static struct stage *open_and_release(const char *argument) {
    struct stage *s = stage_open(argument, 0);
    if (!s->faulty) OK(clRetainMemObject(s->buffer));
    OK(clReleaseMemObject(s->buffer));
    return s;
}

static void expect_refusal(struct stage *s, cl_int status) {
    CHECK(status == (s->faulty ? CL_INVALID_MEM_OBJECT : CL_SUCCESS));
    stage_close(s);
}

SCENARIO(read_of_released) {
    struct stage *s = open_and_release(argument);
    expect_refusal(s, clEnqueueReadBuffer(s->queue, s->buffer, CL_TRUE, 0, SIZE, s->results, 0, NULL, NULL));
}

SCENARIO(migration_of_released) {
    struct stage *s = open_and_release(argument);
    expect_refusal(s, clEnqueueMigrateMemObjects(s->queue, 1, &s->buffer, 0, 0, NULL, NULL));
}

SCENARIO(released_as_argument) {
    struct stage *s = open_and_release(argument);
    cl_int status = clSetKernelArg(s->fill, 0, sizeof(cl_mem), &s->buffer);
    expect_refusal(s, status ? status : fill(s, s->queue, 0, INTS, NULL));
}

SCENARIO(released_twice) {
    struct stage *s = open_and_release(argument);
    expect_refusal(s, clReleaseMemObject(s->buffer));
}

SCENARIO(launch_on_freed) {
    struct stage *s = stage_open(argument, 0);
    void *svm = clSVMAlloc(s->context, CL_MEM_READ_WRITE, SIZE, 0);
    OK(clSetKernelArgSVMPointer(s->fill, 0, svm));
    if (s->faulty) clSVMFree(s->context, svm);
    expect_refusal(s, fill(s, s->queue, 0, INTS, NULL));
}

SCENARIO(copy_from_freed) {
    struct stage *s = stage_open(argument, 0);
    void *svm = clSVMAlloc(s->context, CL_MEM_READ_WRITE, SIZE, 0);
    clSVMFree(s->context, svm);
    void *host = calloc(1, SIZE);
    cl_int status = clEnqueueSVMMemcpy(s->queue, CL_TRUE, s->results, s->faulty ? svm : host, SIZE, 0, NULL, NULL);
    CHECK(status == (s->faulty ? CL_INVALID_VALUE : CL_SUCCESS));
    free(host);
    stage_close(s);
}

SCENARIO(freed_while_in_use) {
    struct stage *s = stage_open(argument, 0);
    void *svm = clSVMAlloc(s->context, CL_MEM_READ_WRITE, SIZE, 0);
    OK(clSetKernelArgSVMPointer(s->fill, 0, svm));
    OK(fill(s, s->queue, 0, INTS, NULL));
    if (s->faulty) clSVMFree(s->context, svm);
    else OK(clEnqueueSVMFree(s->queue, 1, &svm, NULL, NULL, 0, NULL, NULL));
    stage_close(s);
}

#define FUNCTION(name) name##_fn name = (name##_fn)clGetExtensionFunctionAddressForPlatform(s->scene.platform, #name)

/* It has a fault of each kind. */
SCENARIO(usm) {
    struct stage *s = stage_open(argument, 0);
    FUNCTION(clDeviceMemAllocINTEL);
    FUNCTION(clEnqueueMemcpyINTEL);
    FUNCTION(clSetKernelArgMemPointerINTEL);
    FUNCTION(clMemFreeINTEL);
    char *usm = clDeviceMemAllocINTEL(s->context, s->scene.device, NULL, SIZE, 0, NULL);
    CHECK(clEnqueueMemcpyINTEL(s->queue, CL_TRUE, usm + s->faulty, s->values, SIZE, 0, NULL, NULL) ==
          (s->faulty ? CL_INVALID_VALUE : CL_SUCCESS));
    OK(clSetKernelArgMemPointerINTEL(s->fill, 0, usm));
    OK(fill(s, s->queue, 0, INTS, NULL));
    OK(clEnqueueMemcpyINTEL(s->faulty ? s->other : s->queue, CL_TRUE, s->results, usm, SIZE, 0, NULL, NULL));
    OK(clFinish(s->queue));
    if (s->faulty) OK(clMemFreeINTEL(s->context, usm));
    expect_refusal(s, fill(s, s->queue, 0, INTS, NULL));
}
