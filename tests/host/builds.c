/* Scenarios: what other threads can do while clsan builds a twin. They need hooking_layer.c. */
#include "tests/host/scene.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static struct scene scene;
static cl_program program;
static atomic_bool is_armed;
static atomic_int builds;
static pthread_t rival;

/* A launch in two dimensions needs another twin than one in one. */
static void *launch_in(void *dimensions) {
    struct scene own = scene;
    own.queue = clCreateCommandQueue(own.context, own.device, 0, NULL);
    own.out = clCreateBuffer(own.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    cl_kernel kernel = make_kernel(&own, program);
    OK(clEnqueueNDRangeKernel(own.queue, kernel, *(cl_uint *)dimensions, NULL, (size_t[]){ITEMS, 1}, NULL, 0, NULL,
                              NULL));
    expect_step(&own, 1);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(own.out));
    OK(clReleaseCommandQueue(own.queue));
    return NULL;
}

__attribute__((visibility("default"))) void during_build(void);

/* The build does not go on until a launch of the twin that exists has ended. */
void during_build(void) {
    static cl_uint one = 1, two = 2;
    if (!is_armed || builds++) return;
    pthread_t bystander;
    CHECK(!pthread_create(&rival, NULL, launch_in, &two));
    CHECK(!pthread_create(&bystander, NULL, launch_in, &one));
    CHECK(!pthread_join(bystander, NULL));
    /* Only makes it likely that the rival has asked for the twin by now. */
    usleep(100000);
}

SCENARIO(launches_during_a_build) {
    scene = scene_open(0, 0);
    program = make_program(&scene, step_source);
    OK(clBuildProgram(program, 0, NULL, "-DSTEP=1", NULL, NULL));
    launch_in(&(cl_uint){1});
    is_armed = true;
    launch_in(&(cl_uint){2});
    CHECK(builds && !pthread_join(rival, NULL));
    printf("%d built\n", builds);
    OK(clReleaseProgram(program));
    scene_close(&scene);
}
