/* Scenarios: what an application can observe, and what it may do to its own process. */
#include "tests/host/scene.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHOW(get, object, name)                                                                                        \
    do {                                                                                                               \
        cl_uint value = 0;                                                                                             \
        OK(get(object, name, sizeof value, &value, NULL));                                                             \
        printf("%s %u\n", #name, value);                                                                               \
    } while (0)

/* A driver's threads drop their references a moment after a command has ended. */
static void let_driver_settle(void) { usleep(200000); }

static void note_destruction(cl_mem buffer, void *data) {
    (void)buffer;
    puts(data);
}

SCENARIO(queries) {
    struct scene scene = scene_open(0, CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = make_step(&scene);
    cl_event event = NULL;
    launch(&scene, kernel, NULL, &event);
    OK(clWaitForEvents(1, &event));
    let_driver_settle();
    cl_program program = NULL;
    OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));
    SHOW(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
    SHOW(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT);
    SHOW(clGetContextInfo, scene.context, CL_CONTEXT_REFERENCE_COUNT);
    SHOW(clGetCommandQueueInfo, scene.queue, CL_QUEUE_REFERENCE_COUNT);
    SHOW(clGetMemObjectInfo, scene.out, CL_MEM_REFERENCE_COUNT);
    SHOW(clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT);
    SHOW(clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT);
    SHOW(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    char text[1024];
    OK(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL));
    puts(text);
    OK(clGetProgramBuildInfo(program, scene.device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL));
    puts(text);
    cl_ulong start = 0, end = 0;
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CHECK(0 < start && start <= end);

    OK(clSetMemObjectDestructorCallback(scene.in, note_destruction, "the buffer is gone"));
    OK(clReleaseEvent(event));
    OK(clReleaseKernel(kernel));
    scene_close(&scene);
    let_driver_settle();
}

SCENARIO(invalid_calls) {
    struct scene scene = scene_open(0, 0);
    cl_program program = make_program(&scene, step_source);
    printf("%d\n", clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    char log[4096];
    OK(clGetProgramBuildInfo(program, scene.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    CHECK(strstr(log, "STEP"));
    OK(clBuildProgram(program, 0, NULL, "-DSTEP=1", NULL, NULL));

    cl_kernel unset = clCreateKernel(program, "step_up", NULL), kernel = make_kernel(&scene, program);
    size_t size[] = {ITEMS, 1, 1, 1}, odd = 7, huge = (size_t)1 << 30;
    cl_event event = NULL;
    printf("%d\n", clEnqueueNDRangeKernel(scene.queue, unset, 1, NULL, size, NULL, 0, NULL, &event));
    printf("%d\n", clEnqueueNDRangeKernel(NULL, kernel, 1, NULL, size, NULL, 0, NULL, &event));
    printf("%d\n", clEnqueueNDRangeKernel(scene.queue, kernel, 0, NULL, size, NULL, 0, NULL, &event));
    printf("%d\n", clEnqueueNDRangeKernel(scene.queue, kernel, 4, NULL, size, NULL, 0, NULL, &event));
    printf("%d\n", clEnqueueNDRangeKernel(scene.queue, kernel, 1, NULL, size, &odd, 0, NULL, &event));
    printf("%d\n", clEnqueueNDRangeKernel(scene.queue, kernel, 1, NULL, &huge, &huge, 0, NULL, &event));
    printf("%d\n", clSetKernelArg(kernel, 2, sizeof(cl_mem), &scene.in));
    printf("%d\n", clSetKernelArg(kernel, 1, 1, &scene.out));
    CHECK(!event);
    run_step(&scene, kernel, 1);
    OK(clReleaseKernel(unset));
    OK(clReleaseProgram(program));
    scene_close(&scene);
}

/* The application waits for one launch while the next is held up, on either kind of queue. */
SCENARIO(user_event) {
    struct scene scene = scene_open(0, argument ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    cl_kernel kernel = make_step(&scene);
    cl_event gate = clCreateUserEvent(scene.context, NULL), first = NULL, second = NULL;
    launch(&scene, kernel, NULL, &first);
    size_t size = ITEMS;
    OK(clEnqueueNDRangeKernel(scene.queue, kernel, 1, NULL, &size, NULL, 2, (cl_event[]){first, gate}, &second));
    OK(clWaitForEvents(1, &first));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &second));
    expect_step(&scene, 1);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(first));
    OK(clReleaseEvent(second));
    OK(clReleaseKernel(kernel));
    scene_close(&scene);
}

struct chain {
    struct scene scene;
    cl_kernel kernel;
    sem_t launched;
};

static void launch_next(cl_event event, cl_int status, void *data) {
    struct chain *chain = data;
    OK(status);
    SHOW(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
    launch(&chain->scene, chain->kernel, NULL, NULL);
    sem_post(&chain->launched);
}

SCENARIO(launch_in_callback) {
    struct chain chain = {.scene = scene_open(0, 0)};
    chain.kernel = make_step(&chain.scene);
    sem_init(&chain.launched, 0, 0);
    cl_event gate = clCreateUserEvent(chain.scene.context, NULL), event = NULL;
    launch(&chain.scene, chain.kernel, gate, &event);
    OK(clSetEventCallback(event, CL_COMPLETE, launch_next, &chain));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFlush(chain.scene.queue));
    sem_wait(&chain.launched);
    expect_step(&chain.scene, 1);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(event));
    OK(clReleaseKernel(chain.kernel));
    scene_close(&chain.scene);
}

enum { THREADS = 4, ROUNDS = 50 };

struct shared {
    struct scene scene;
    cl_program program;
    bool one_queue;
};

static void *work(void *data) {
    const struct shared *shared = data;
    struct scene own = shared->scene;
    if (!shared->one_queue) own.queue = clCreateCommandQueue(own.context, own.device, 0, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        own.out = clCreateBuffer(own.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
        run_step(&own, make_kernel(&own, shared->program), 1);
        OK(clReleaseMemObject(own.out));
    }
    if (!shared->one_queue) OK(clReleaseCommandQueue(own.queue));
    return NULL;
}

SCENARIO(threads) {
    struct shared shared = {.scene = scene_open(0, 0), .one_queue = argument != NULL};
    shared.program = make_program(&shared.scene, step_source);
    OK(clBuildProgram(shared.program, 0, NULL, "-DSTEP=1", NULL, NULL));
    pthread_t workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) CHECK(!pthread_create(&workers[i], NULL, work, &shared));
    for (size_t i = 0; i < THREADS; i++) CHECK(!pthread_join(workers[i], NULL));
    OK(clReleaseProgram(shared.program));
    scene_close(&shared.scene);
}

/* Both children are made while a launch is pending. One just exits; the other runs a scenario of its own. */
SCENARIO(fork_and_exec) {
    struct scene scene = scene_open(0, 0);
    cl_kernel kernel = make_step(&scene);
    cl_event gate = clCreateUserEvent(scene.context, NULL);
    launch(&scene, kernel, gate, NULL);
    for (int execs = 0; execs < 2; execs++) {
        pid_t child = fork();
        if (!child && execs) execl("/proc/self/exe", "scenarios", "plain", NULL);
        if (!child) exit(0);
        int status = 1;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_step(&scene, 1);
    OK(clReleaseEvent(gate));
    OK(clReleaseKernel(kernel));
    scene_close(&scene);
}

static volatile sig_atomic_t children_ended;

static void count_child(int number) {
    (void)number;
    children_ended++;
}

/* PoCL starts a linker of its own for a kernel that is not in its cache, so that must be warm. */
SCENARIO(own_sigchld) {
    CHECK(signal(SIGCHLD, count_child) != SIG_ERR);
    struct scene scene = scene_open(0, 0);
    run_step(&scene, make_step(&scene), 1);
    scene_close(&scene);
    printf("%d children ended\n", children_ended);
    CHECK(waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
}

SCENARIO(closed_streams) {
    close(STDIN_FILENO);
    close(STDERR_FILENO);
    struct scene scene = scene_open(0, 0);
    run_step(&scene, make_step(&scene), 1);
    scene_close(&scene);
}

static struct scene kept_scene;
static cl_kernel kept_kernel;

SCENARIO(exit_without_waiting) {
    kept_scene = scene_open(0, 0);
    kept_kernel = make_step(&kept_scene);
    launch(&kept_scene, kept_kernel, NULL, NULL);
}

SCENARIO(exit_behind_user_event) {
    kept_scene = scene_open(0, 0);
    kept_kernel = make_step(&kept_scene);
    launch(&kept_scene, kept_kernel, clCreateUserEvent(kept_scene.context, NULL), NULL);
}

static void launch_again(void) {
    run_step(&kept_scene, kept_kernel, 1);
    scene_close(&kept_scene);
}

SCENARIO(launch_at_exit) {
    CHECK(!atexit(launch_again));
    kept_scene = scene_open(0, 0);
    kept_kernel = make_step(&kept_scene);
    launch(&kept_scene, kept_kernel, NULL, NULL);
    expect_step(&kept_scene, 1);
}

/* Learns of the launch's end in the way that the argument names, and is killed at once. */
SCENARIO(killed_after_wait) {
    struct scene scene = scene_open(0, 0);
    cl_event event = NULL;
    launch(&scene, make_step(&scene), NULL, &event);
    OK(clFlush(scene.queue));
    if (!strcmp(argument, "event")) OK(clWaitForEvents(1, &event));
    if (!strcmp(argument, "finish")) OK(clFinish(scene.queue));
    if (!strcmp(argument, "read")) expect_step(&scene, 1);
    for (cl_int status = CL_QUEUED; !strcmp(argument, "poll") && status != CL_COMPLETE;)
        OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    CHECK(!raise(SIGKILL));
}

/* As hashcat does, it finds its cache before it starts OpenCL, and leaves a folder there. */
SCENARIO(cache_home) {
    char *kernels = NULL;
    CHECK(asprintf(&kernels, "%s/kernels", getenv("XDG_CACHE_HOME")) > 0 && !mkdir(kernels, 0700));
    free(kernels);
    puts(getenv("XDG_CACHE_HOME"));
    cl_uint platforms = 0;
    OK(clGetPlatformIDs(0, NULL, &platforms));
    puts(getenv("XDG_CACHE_HOME"));
}
