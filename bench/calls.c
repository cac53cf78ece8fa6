/* The cost of single calls on the host, and the heap's size while threads make and release a million objects.
 * bench/calls builds and runs it. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 15, CALLS = 500, THREADS = 8, OBJECTS = 1000000, STAGES = 5, OBJECTS_A_TURN = 4 };

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem buffer;

static void must(cl_int status) {
    if (status != CL_SUCCESS) exit(2);
}

static void set_value(void) { must(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){1})); }
static void set_buffer(void) { must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer)); }
static void query(void) { must(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof(size_t), &(size_t){0}, NULL)); }
static void retain_and_release(void) { must(clRetainMemObject(buffer) | clReleaseMemObject(buffer)); }
static void buffer_and_release(void) { must(clReleaseMemObject(clCreateBuffer(context, 0, 64, NULL, NULL))); }
static void launch(void) { must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL)); }

static void fill_and_release_event(void) {
    cl_event event = NULL;
    must(clEnqueueFillBuffer(queue, buffer, &(cl_int){0}, sizeof(cl_int), 0, sizeof(cl_int), 0, NULL, &event));
    must(clReleaseEvent(event));
}

static void read_to_stack(void) {
    cl_int value = 0;
    must(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void measure(const char *name, void (*step)(void)) {
    double best = 1e18;
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        for (int i = 0; i < CALLS; i++) step();
        double each = (nanoseconds() - start) / CALLS;
        if (each < best) best = each;
        must(clFinish(queue));
    }
    printf("ns %s %.0f\n", name, best);
}

#define MEASURE(step) measure(#step, step)

static void *churn(void *unused) {
    for (int i = 0; i < OBJECTS / STAGES / THREADS / OBJECTS_A_TURN; i++) {
        buffer_and_release();
        must(clReleaseKernel(clCreateKernel(program, "put", NULL)));
        must(clReleaseSampler(clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL)));
        cl_event event = clCreateUserEvent(context, NULL);
        must(clSetUserEventStatus(event, CL_COMPLETE));
        must(clReleaseEvent(event));
    }
    return unused;
}

static void watch_heap(void) {
    for (int stage = 1; stage <= STAGES; stage++) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++) must(pthread_create(&threads[i], NULL, churn, NULL));
        for (int i = 0; i < THREADS; i++) must(pthread_join(threads[i], NULL));
        printf("KiB heap_after_%d_objects %zu\n", OBJECTS / STAGES * stage, mallinfo2().uordblks >> 10);
    }
}

int main(int count, char **words) {
    const char *source = "kernel void put(global int *out, int value) { *out = value; }";
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    must(clGetPlatformIDs(1, &platform, NULL));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    must(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    kernel = clCreateKernel(program, "put", NULL);
    buffer = clCreateBuffer(context, 0, 64, NULL, NULL);
    (void)words;
    if (count > 1) {
        watch_heap();
        return 0;
    }
    MEASURE(set_value), MEASURE(set_buffer), MEASURE(query), MEASURE(retain_and_release), MEASURE(buffer_and_release);
    MEASURE(launch), MEASURE(fill_and_release_event), MEASURE(read_to_stack);
    return 0;
}
