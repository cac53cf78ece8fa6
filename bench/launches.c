/* Enqueues many tiny commands with no wait between them. bench/launches runs it.
 *
 *     bench_launches STEP THREADS own|shared COUNT
 *
 * The threads together take COUNT steps, each on its own queue or all on one. It prints three times in seconds: until
 * the last enqueue returned, until all had ended, and the processor time of the threads that enqueued. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_THREADS = 64, ITEMS = 16, BYTES = ITEMS * sizeof(cl_int), PIECES = 1024 };

struct worker {
    pthread_t thread;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem in, out;
    double ended, used;
    cl_int host[PIECES][ITEMS];
};

static void must(cl_int status) {
    if (status != CL_SUCCESS) exit(2);
}

static void launch_with(struct worker *own, cl_event *event) {
    must(clEnqueueNDRangeKernel(own->queue, own->kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, event));
}

static void set_arguments(struct worker *own, cl_int number) {
    must(clSetKernelArg(own->kernel, 0, sizeof(cl_mem), &own->in));
    must(clSetKernelArg(own->kernel, 1, sizeof(cl_mem), &own->out));
    must(clSetKernelArg(own->kernel, 2, sizeof number, &number));
}

static void take_step(struct worker *own, int step, int turn) {
    cl_event event = NULL;
    cl_int *piece = own->host[turn % PIECES];
    switch (step) {
    case 0: launch_with(own, NULL); break;
    case 1: set_arguments(own, turn), launch_with(own, NULL); break;
    case 2: launch_with(own, &event), must(clReleaseEvent(event)); break;
    case 3: must(clEnqueueWriteBuffer(own->queue, own->in, CL_FALSE, 0, BYTES, own->host, 0, NULL, NULL)); break;
    case 4: must(clEnqueueWriteBuffer(own->queue, own->in, CL_FALSE, 0, BYTES, piece, 0, NULL, NULL)); break;
    case 5: must(clEnqueueReadBuffer(own->queue, own->out, CL_FALSE, 0, BYTES, own->host, 0, NULL, NULL)); break;
    case 6: must(clEnqueueReadBuffer(own->queue, own->out, CL_FALSE, 0, BYTES, piece, 0, NULL, NULL)); break;
    case 7: must(clEnqueueCopyBuffer(own->queue, own->in, own->out, 0, 0, BYTES, 0, NULL, NULL)); break;
    case 8: must(clEnqueueFillBuffer(own->queue, own->out, &turn, sizeof turn, 0, BYTES, 0, NULL, NULL)); break;
    default: must(clEnqueueReadBuffer(own->queue, own->out, CL_TRUE, 0, BYTES, piece, 0, NULL, NULL));
    }
}

static const char *const step_names[] = {"launch",       "set-and-launch", "launch-with-event", "write",
                                         "write-pieces", "read",           "read-pieces",       "copy",
                                         "fill",         "blocking-read"};
static int chosen_step, turns;
static pthread_barrier_t start;

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *work(void *data) {
    struct worker *own = data;
    pthread_barrier_wait(&start);
    double before = seconds(CLOCK_THREAD_CPUTIME_ID);
    for (int turn = 0; turn < turns; turn++) take_step(own, chosen_step, turn);
    own->ended = seconds(CLOCK_MONOTONIC);
    own->used = seconds(CLOCK_THREAD_CPUTIME_ID) - before;
    must(clFinish(own->queue));
    return NULL;
}

/* The first launch builds what is needed. */
static void prepare(struct worker *own, cl_context context, cl_program program) {
    own->kernel = clCreateKernel(program, "add", NULL);
    own->in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, own->host, NULL);
    own->out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, own->host, NULL);
    set_arguments(own, 0);
    launch_with(own, NULL);
    must(clFinish(own->queue));
}

static void measure(struct worker *workers, int threads) {
    must(pthread_barrier_init(&start, NULL, (unsigned)threads + 1));
    for (int i = 0; i < threads; i++) must(pthread_create(&workers[i].thread, NULL, work, &workers[i]));
    double begun = seconds(CLOCK_MONOTONIC), ended = begun, used = 0;
    pthread_barrier_wait(&start);
    for (int i = 0; i < threads; i++) {
        must(pthread_join(workers[i].thread, NULL));
        if (workers[i].ended > ended) ended = workers[i].ended;
        used += workers[i].used;
    }
    printf("%f %f %f\n", ended - begun, seconds(CLOCK_MONOTONIC) - begun, used);
}

int main(int count, char **words) {
    static struct worker workers[MOST_THREADS];
    const int step_count = sizeof step_names / sizeof *step_names;
    int threads = count == 5 ? (int)strtol(words[2], NULL, 10) : 0;
    while (threads && chosen_step < step_count && strcmp(words[1], step_names[chosen_step]) != 0) chosen_step++;
    if (threads < 1 || threads > MOST_THREADS || chosen_step == step_count) return 1;
    bool shares = !strcmp(words[3], "shared");
    turns = (int)strtol(words[4], NULL, 10) / threads;

    const char *source = "kernel void add(global const int *in, global int *out, int number) {\n"
                         "    out[get_global_id(0)] = in[get_global_id(0)] + number;\n}\n";
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    must(clGetPlatformIDs(1, &platform, NULL));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    must(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    for (int i = 0; i < threads; i++) {
        workers[i].queue = shares && i ? workers[0].queue : clCreateCommandQueue(context, device, 0, NULL);
        prepare(&workers[i], context, program);
    }
    measure(workers, threads);
    return 0;
}
