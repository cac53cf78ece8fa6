/* Scenarios of command-race between two commands: one for each thing that gives order. */
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include "tests/commands/stage.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

SCENARIO(by_event) {
    struct stage *s = stage_open(argument, 0);
    cl_event filled;
    OK(fill(s, s->queue, 0, INTS, &filled));
    OK(clFlush(s->queue));
    read_after(s, s->other, s->faulty ? NULL : filled);
    stage_close(s);
}

SCENARIO(by_finish_with_a_later_queue) {
    struct stage *s = stage_open(argument, 0);
    OK(clReleaseCommandQueue(s->other));
    OK(fill(s, s->queue, 0, INTS, NULL));
    s->other = clCreateCommandQueue(s->context, s->scene.device, 0, NULL);
    OK(clFinish(s->faulty ? s->other : s->queue));
    read_after(s, s->other, NULL);
    stage_close(s);
}

SCENARIO(by_blocking_call) {
    struct stage *s = stage_open(argument, 0);
    OK(fill(s, s->queue, 0, INTS, NULL));
    OK(clEnqueueReadBuffer(s->queue, s->scene.in, !s->faulty, 0, BYTES, s->values, 0, NULL, NULL));
    read_after(s, s->other, NULL);
    stage_close(s);
}

SCENARIO(by_wait_for_a_later_command) {
    struct stage *s = stage_open(argument, 0);
    cl_event before, after;
    OK(clEnqueueMarker(s->queue, &before));
    OK(fill(s, s->queue, 0, INTS, NULL));
    OK(clEnqueueMarker(s->queue, &after));
    OK(clWaitForEvents(1, s->faulty ? &before : &after));
    read_after(s, s->other, NULL);
    stage_close(s);
}

SCENARIO(by_polling) {
    struct stage *s = stage_open(argument, 0);
    cl_event filled;
    OK(fill(s, s->queue, 0, INTS, &filled));
    OK(clFlush(s->queue));
    for (cl_int status = CL_QUEUED; !s->faulty && status != CL_COMPLETE; sched_yield())
        OK(clGetEventInfo(filled, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    read_after(s, s->other, NULL);
    stage_close(s);
}

static void raise_flag(cl_event event, cl_int status, void *flag) {
    (void)event, (void)status;
    *(atomic_bool *)flag = true;
}

SCENARIO(by_callback) {
    static atomic_bool called;
    struct stage *s = stage_open(argument, 0);
    cl_event before, filled;
    OK(clEnqueueMarker(s->queue, &before));
    OK(fill(s, s->queue, 0, INTS, &filled));
    OK(clSetEventCallback(s->faulty ? before : filled, CL_COMPLETE, raise_flag, &called));
    OK(clFlush(s->queue));
    while (!called) sched_yield();
    read_after(s, s->other, NULL);
    stage_close(s);
}

SCENARIO(by_barrier) {
    struct stage *s = stage_open(argument, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    OK(fill(s, s->queue, 0, INTS, NULL));
    OK((s->faulty ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(s->queue, 0, NULL, NULL));
    read_after(s, s->queue, NULL);
    stage_close(s);
}

SCENARIO(by_marker) {
    struct stage *s = stage_open(argument, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event first, marker;
    OK(fill(s, s->queue, 0, INTS / 2, &first));
    OK(fill(s, s->queue, INTS / 2, INTS / 2, NULL));
    OK(clEnqueueMarkerWithWaitList(s->queue, s->faulty, s->faulty ? &first : NULL, &marker));
    read_after(s, s->queue, marker);
    stage_close(s);
}

/* The command that is enqueued first runs second. */
SCENARIO(by_user_event) {
    struct stage *s = stage_open(argument, 0);
    cl_event gate = clCreateUserEvent(s->context, NULL);
    read_after(s, s->other, gate);
    OK(fill(s, s->queue, 0, INTS, NULL));
    if (!s->faulty) OK(clFinish(s->queue));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    stage_close(s);
}

SCENARIO(by_a_long_chain) {
    struct stage *s = stage_open(argument, 0);
    cl_event last;
    OK(fill(s, s->queue, 0, INTS, &last));
    for (int i = 0; i < 1500; i++) {
        cl_event before = last;
        cl_command_queue queue = clCreateCommandQueue(s->context, s->scene.device, 0, NULL);
        bool is_linked = !s->faulty || i != 700;
        OK(clEnqueueMarkerWithWaitList(queue, is_linked, is_linked ? &before : NULL, &last));
        OK(clReleaseEvent(before));
        OK(clReleaseCommandQueue(queue));
    }
    read_after(s, s->other, last);
    stage_close(s);
}

SCENARIO(kernels_on_halves) {
    struct stage *s = stage_open(argument, 0);
    OK(fill(s, s->queue, 0, INTS / 2, NULL));
    OK(fill(s, s->other, INTS / 2 - s->faulty, INTS / 2, NULL));
    stage_close(s);
}

SCENARIO(bytes_that_depend_on_data) {
    struct stage *s = stage_open(argument, 0);
    cl_program program = make_program(
        &s->scene, "kernel void step_up(global int *out, global int *in) { out[in[get_global_id(0)]] = 1; }");
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    launch(&s->scene, make_kernel(&s->scene, program), NULL, NULL);
    OK(clEnqueueReadBuffer(s->faulty ? s->other : s->queue, s->scene.out, CL_TRUE, 0, BYTES, s->results, 0, NULL,
                           NULL));
    stage_close(s);
}

SCENARIO(sub_buffer_and_parent) {
    struct stage *s = stage_open(argument, 0);
    cl_mem part = clCreateSubBuffer(s->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){HALF, HALF}, NULL);
    OK(clSetKernelArg(s->fill, 0, sizeof(cl_mem), &part));
    OK(fill(s, s->queue, 0, INTS / 2, NULL));
    OK(clReleaseMemObject(part));
    OK(clEnqueueReadBuffer(s->other, s->buffer, CL_TRUE, 0, HALF + s->faulty, s->results, 0, NULL, NULL));
    stage_close(s);
}

SCENARIO(interleaved_rectangles) {
    struct stage *s = stage_open(argument, 0);
    size_t left[] = {0, 0, 0}, right[] = {32 - s->faulty, 0, 0}, region[] = {32, 16, 1};
    OK(clEnqueueWriteBufferRect(s->queue, s->buffer, CL_FALSE, left, left, region, 64, 0, 0, 0, s->values, 0, NULL,
                                NULL));
    OK(clEnqueueWriteBufferRect(s->other, s->buffer, CL_FALSE, right, left, region, 64, 0, 0, 0, s->values, 0, NULL,
                                NULL));
    stage_close(s);
}

SCENARIO(parts_of_an_image) {
    struct stage *s = stage_open(argument, 0);
    cl_mem image = make_image(s);
    size_t left[] = {0, 0, 0}, right[] = {SIDE / 2 - s->faulty, 0, 0}, region[] = {SIDE / 2, SIDE, 1};
    OK(clEnqueueFillImage(s->queue, image, s->values, left, region, 0, NULL, NULL));
    OK(clEnqueueReadImage(s->other, image, CL_TRUE, right, region, 0, 0, s->results, 0, NULL, NULL));
    stage_close(s);
}

SCENARIO(parts_of_svm) {
    struct stage *s = stage_open(argument, 0);
    char *svm = clSVMAlloc(s->context, CL_MEM_READ_WRITE, SIZE, 0);
    OK(clSetKernelArgSVMPointer(s->fill, 0, svm + HALF));
    OK(fill(s, s->queue, 0, INTS / 2, NULL));
    OK(clEnqueueSVMMemcpy(s->other, CL_TRUE, svm, s->values, HALF + s->faulty, 0, NULL, NULL));
    stage_close(s);
}

static void *write_and_reuse(void *stage) {
    struct stage *s = stage;
    cl_int values[INTS] = {0};
    cl_mem own = clCreateBuffer(s->context, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
    for (int i = 0; i < 500; i++) {
        cl_event written;
        OK(clEnqueueWriteBuffer(s->queue, own, CL_FALSE, 0, SIZE, values, 0, NULL, &written));
        OK(i % 2 ? clWaitForEvents(1, &written) : clFinish(s->queue));
        OK(clReleaseEvent(written));
        OK(clEnqueueReadBuffer(s->other, own, CL_TRUE, 0, SIZE, values, 0, NULL, NULL));
        values[i % INTS]++;
    }
    OK(clReleaseMemObject(own));
    return NULL;
}

SCENARIO(threads_on_shared_queues) {
    struct stage *s = stage_open(argument, 0);
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, write_and_reuse, s) == 0);
    for (size_t i = 0; i < 4; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    stage_close(s);
}

static size_t heap_after_commands(struct stage *s, int count) {
    for (int i = 0; i < count; i += 2) {
        cl_event written;
        OK(clEnqueueWriteBuffer(s->queue, s->buffer, CL_FALSE, 0, SIZE, s->values, 0, NULL, &written));
        OK(clEnqueueNDRangeKernel(s->other, s->fill, 1, NULL, &(size_t){INTS}, NULL, 1, &written, NULL));
        OK(clReleaseEvent(written));
        OK(clEnqueueMarker(s->other, &written));
        OK(clEnqueueBarrierWithWaitList(s->queue, 1, &written, NULL));
        OK(clReleaseEvent(written));
        if (i % 200 == 0) OK(clFinish(s->queue));
    }
    OK(clFinish(s->queue));
    return mallinfo2().uordblks;
}

/* clsan remembers a fixed number of released handles, which a driver that reuses addresses is slow to reach. */
static void fill_memory_of_released(struct stage *s) {
    static cl_event events[8000];
    for (size_t i = 0; i < sizeof events / sizeof(cl_event); i++) OK(clEnqueueMarker(s->queue, &events[i]));
    OK(clFinish(s->queue));
    for (size_t i = 0; i < sizeof events / sizeof(cl_event); i++) OK(clReleaseEvent(events[i]));
}

SCENARIO(many_commands) {
    struct stage *s = stage_open(argument, 0);
    fill_memory_of_released(s);
    size_t warm = heap_after_commands(s, 2000);
    CHECK(heap_after_commands(s, 50000) < warm + 200000);
    stage_close(s);
}
