/* Scenarios of command-race between a command and the host. */
#include "tests/commands/stage.h"

#include <sys/mman.h>

static void *map_half(struct stage *s, cl_map_flags flags) {
    void *mapped = clEnqueueMapBuffer(s->queue, s->buffer, CL_TRUE, flags, HALF, HALF, 0, NULL, NULL, NULL);
    CHECK(mapped);
    return mapped;
}

static void write_from(struct stage *s, const void *source) {
    OK(clEnqueueWriteBuffer(s->queue, s->buffer, CL_FALSE, 0, SIZE, source, 0, NULL, NULL));
}

SCENARIO(kernel_on_a_mapping) {
    struct stage *s = stage_open(argument, 0);
    void *mapped = map_half(s, CL_MAP_READ);
    OK(fill(s, s->queue, 0, INTS / 2 + s->faulty, NULL));
    OK(clEnqueueUnmapMemObject(s->queue, s->buffer, mapped, 0, NULL, NULL));
    OK(fill(s, s->queue, 0, INTS, NULL));
    stage_close(s);
}

SCENARIO(read_of_a_mapping) {
    struct stage *s = stage_open(argument, 0);
    map_half(s, s->faulty ? CL_MAP_WRITE : CL_MAP_READ);
    read_after(s, s->queue, NULL);
    stage_close(s);
}

SCENARIO(unmap_on_another_queue) {
    struct stage *s = stage_open(argument, 0);
    OK(clEnqueueUnmapMemObject(s->faulty ? s->other : s->queue, s->buffer, map_half(s, CL_MAP_WRITE), 0, NULL, NULL));
    OK(fill(s, s->queue, 0, INTS, NULL));
    stage_close(s);
}

SCENARIO(kernel_on_mapped_svm) {
    struct stage *s = stage_open(argument, 0);
    void *svm = clSVMAlloc(s->context, CL_MEM_READ_WRITE, SIZE, 0);
    OK(clEnqueueSVMMap(s->queue, CL_TRUE, CL_MAP_WRITE, svm, SIZE, 0, NULL, NULL));
    if (!s->faulty) OK(clEnqueueSVMUnmap(s->queue, svm, 0, NULL, NULL));
    OK(clSetKernelArgSVMPointer(s->fill, 0, svm));
    OK(fill(s, s->queue, 0, INTS, NULL));
    stage_close(s);
}

SCENARIO(source_changed) {
    struct stage *s = stage_open(argument, 0);
    write_from(s, s->values);
    if (!s->faulty) OK(clFinish(s->queue));
    s->values[INTS - 1]++;
    stage_close(s);
}

/* The driver's own change of the source, by a read before or after the write, is in order. */
SCENARIO(source_read_into) {
    struct stage *s = stage_open(argument, 0);
    write_from(s, s->results);
    s->results[0] += s->faulty;
    OK(fill(s, s->queue, 0, INTS / 2, NULL));
    read_after(s, s->queue, NULL);
    write_from(s, s->results);
    OK(fill(s, s->queue, 0, INTS, NULL));
    read_after(s, s->queue, NULL);
    stage_close(s);
}

SCENARIO(source_filled_behind_a_user_event) {
    struct stage *s = stage_open(argument, 0);
    cl_event gate = clCreateUserEvent(s->context, NULL);
    if (!s->faulty) OK(clEnqueueBarrierWithWaitList(s->queue, 1, &gate, NULL));
    write_from(s, s->values);
    s->values[0]++;
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    stage_close(s);
}

SCENARIO(two_reads_into_one_array) {
    struct stage *s = stage_open(argument, 0);
    read_after(s, s->queue, NULL);
    OK(clEnqueueReadBuffer(s->other, s->buffer, CL_TRUE, 0, SIZE, s->faulty ? s->results : s->values, 0, NULL, NULL));
    stage_close(s);
}

/* It learns that the write has ended by watching the memory under the buffer. */
SCENARIO(source_unmapped_after_an_unseen_wait) {
    static volatile cl_int target[INTS];
    struct stage *s = stage_open(argument, 0);
    s->buffer = clCreateBuffer(s->context, CL_MEM_USE_HOST_PTR, SIZE, (void *)target, NULL);
    cl_int *source = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    write_from(s, source);
    OK(clEnqueueFillBuffer(s->queue, s->buffer, &(cl_int){1}, sizeof(cl_int), 0, sizeof(cl_int), 0, NULL, NULL));
    OK(clFlush(s->queue));
    while (!target[0]) {
    }
    CHECK(munmap(source, SIZE) == 0);
    stage_close(s);
}
