/* Scenarios of an application that calls include/clsan.h. Those of pools run on a buffer, a sub-buffer and SVM. */
#include "include/clsan.h"
#include "tests/commands/stage.h"

#include <inttypes.h>
#include <pthread.h>

static struct stage *s;
static cl_kernel copy;

/* What a pool hands out: a buffer, or else a pointer. */
struct place {
    cl_mem buffer;
    char *pointer;
};

static const void *key(struct place place) { return place.buffer ? (void *)place.buffer : place.pointer; }

/* The index comes from data, so what `copy` writes is known only on the device. */
static void open_stage(const char *argument) {
    s = stage_open(argument, 0);
    cl_program program = make_program(&s->scene, "kernel void copy(global int *to, global int *from, global int *at) {"
                                                 "    to[at[get_global_id(0)]] = from[get_global_id(0)]; }");
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    copy = clCreateKernel(program, "copy", NULL);
    OK(clSetKernelArg(copy, 2, sizeof(cl_mem), &s->scene.in));
    OK(clReleaseProgram(program));
}

/* Two places of SIZE bytes each. Those that can be are neighbours in one arena. */
static struct place place_at(size_t index) {
    static cl_mem arena;
    static char *svm;
    const char *sort = getenv("PLACES");
    CHECK(sort);
    if (!strcmp(sort, "svm")) {
        if (!svm) svm = clSVMAlloc(s->context, CL_MEM_READ_WRITE, 2 * (size_t)SIZE, 0);
        return (struct place){.pointer = svm + index * SIZE};
    }
    if (!strcmp(sort, "buffer")) return (struct place){clCreateBuffer(s->context, 0, SIZE, NULL, NULL), NULL};
    if (!arena) arena = clCreateBuffer(s->context, 0, 2 * (size_t)SIZE, NULL, NULL);
    cl_buffer_region region = {index * SIZE, SIZE};
    return (struct place){clCreateSubBuffer(arena, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL), NULL};
}

static void give(cl_kernel kernel, cl_uint index, struct place place) {
    if (place.buffer) OK(clSetKernelArg(kernel, index, sizeof(cl_mem), &place.buffer));
    else OK(clSetKernelArgSVMPointer(kernel, index, place.pointer));
}

static void run_copy(struct place to, struct place from, size_t count) {
    give(copy, 0, to);
    give(copy, 1, from);
    OK(clEnqueueNDRangeKernel(s->queue, copy, 1, NULL, &count, NULL, 0, NULL, NULL));
}

static void write_ints(struct place place, size_t count) { run_copy(place, (struct place){s->buffer, NULL}, count); }
static void read_ints(struct place place, size_t count) { run_copy((struct place){s->scene.out, NULL}, place, count); }

static cl_int fetch(struct place place, size_t size) {
    if (place.buffer) return clEnqueueReadBuffer(s->queue, place.buffer, CL_TRUE, 0, size, s->results, 0, NULL, NULL);
    return clEnqueueSVMMemcpy(s->queue, CL_TRUE, s->results, place.pointer, size, 0, NULL, NULL);
}

static struct place handed_out(size_t index, size_t ints) {
    struct place place = place_at(index);
    clsan_hand_out(key(place), ints * sizeof(cl_int));
    return place;
}

SCENARIO(slack) {
    open_stage(argument);
    struct place place = handed_out(1, 10);
    clsan_name(key(place), "weights");
    write_ints(place, 10 + s->faulty);
    stage_close(s);
}

SCENARIO(slack_after_the_argument_was_set) {
    open_stage(argument);
    struct place place = handed_out(1, 20);
    give(s->fill, 0, place);
    OK(fill(s, s->queue, 0, 11, NULL));
    clsan_take_back(key(place));
    clsan_hand_out(key(place), (11 - s->faulty) * sizeof(cl_int));
    OK(fill(s, s->queue, 0, 11, NULL));
    stage_close(s);
}

SCENARIO(slack_in_a_transfer) {
    open_stage(argument);
    fetch(handed_out(1, 10), 40 + s->faulty);
    stage_close(s);
}

/* The earlier owner's launches are still pending, and their verdicts are remembered. */
SCENARIO(recycled) {
    open_stage(argument);
    struct place place = place_at(1);
    for (int round = 0; round < 3; round++) {
        clsan_hand_out(key(place), 20 * sizeof(cl_int));
        write_ints(place, round == 2 && s->faulty ? 9 : 10);
        OK(clFinish(s->queue));
        read_ints(place, 10);
        clsan_take_back(key(place));
    }
    stage_close(s);
}

SCENARIO(recycled_before_a_wait) {
    open_stage(argument);
    struct place place = handed_out(1, INTS);
    write_ints(place, 10);
    clsan_take_back(key(place));
    clsan_hand_out(key(place), SIZE);
    OK(clFinish(s->queue));
    if (!s->faulty) write_ints(place, 10);
    read_ints(place, 10);
    stage_close(s);
}

SCENARIO(neighbour_keeps_its_data) {
    open_stage(argument);
    struct place kept = handed_out(0, 10), other = handed_out(1, 10);
    write_ints(kept, 10);
    write_ints(other, 10);
    clsan_take_back(key(other));
    clsan_hand_out(key(other), 40);
    read_ints(s->faulty ? other : kept, 10);
    stage_close(s);
}

SCENARIO(offsets_into_one_buffer) {
    open_stage(argument);
    struct place place = place_at(0);
    give(s->fill, 0, place);
    OK(fill(s, s->queue, 0, INTS, NULL));
    read_ints(place, 10);
    clsan_unset(key(place), s->faulty ? 36 : 40, SIZE_MAX);
    read_ints(place, 10);
    stage_close(s);
}

SCENARIO(returned) {
    open_stage(argument);
    struct place place = handed_out(1, 10);
    give(s->fill, 0, place);
    if (s->faulty) clsan_take_back(key(place));
    OK(fill(s, s->queue, 0, 10, NULL));
    clsan_take_back(key(place));
    stage_close(s);
}

/* The pool hands a block to another queue while the last owner's launch may be running. */
SCENARIO(recycled_across_queues) {
    open_stage(argument);
    struct place place = handed_out(1, 10);
    give(s->fill, 0, place);
    OK(fill(s, s->queue, 0, 10, NULL));
    clsan_take_back(key(place));
    if (!s->faulty) OK(clFinish(s->queue));
    clsan_hand_out(key(place), 40);
    OK(fill(s, s->other, 0, 10, NULL));
    stage_close(s);
}

/* The host writes through a mapping of everything, which is older than the block. */
SCENARIO(handed_out_while_mapped) {
    open_stage(argument);
    struct place place = handed_out(0, 5);
    void *mapped = place.pointer;
    if (mapped) OK(clEnqueueSVMMap(s->queue, CL_TRUE, CL_MAP_WRITE, mapped, 2 * (size_t)SIZE, 0, NULL, NULL));
    else mapped = clEnqueueMapBuffer(s->queue, place.buffer, CL_TRUE, CL_MAP_WRITE, 0, SIZE, 0, NULL, NULL, NULL);
    clsan_hand_out(key(place), 40);
    memset(mapped, 0, 40);
    if (place.pointer) OK(clEnqueueSVMUnmap(s->queue, mapped, 0, NULL, NULL));
    else OK(clEnqueueUnmapMemObject(s->queue, place.buffer, mapped, 0, NULL, NULL));
    if (s->faulty) clsan_hand_out(key(place), 40);
    read_ints(place, 10);
    stage_close(s);
}

SCENARIO(nonsense_is_ignored) {
    open_stage(argument);
    const void *others[] = {NULL, &s, s->queue, make_image(s)};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        clsan_hand_out(others[i], 1);
        clsan_name(others[i], NULL);
        clsan_unset(others[i], SIZE_MAX, SIZE_MAX);
        clsan_take_back(others[i]);
    }
    struct place place = place_at(1);
    clsan_take_back(key(place));
    clsan_hand_out(key(place), 0);
    clsan_hand_out(key(place), SIZE_MAX);
    write_ints(place, 10);
    OK(clFinish(s->queue));
    if (place.buffer) OK(clReleaseMemObject(place.buffer));
    stage_close(s);
}

static void *recycle(void *data) {
    struct place *place = data;
    for (int i = 0; i < 200; i++) {
        clsan_label("a thread");
        clsan_hand_out(key(*place), 40);
        clsan_name(key(*place), "mine");
        int results[10];
        OK(clEnqueueSVMMemcpy(s->queue, CL_TRUE, results, place->pointer, sizeof results, 0, NULL, NULL));
        clsan_take_back(key(*place));
        CHECK(!clsan_wait().findings);
    }
    return NULL;
}

SCENARIO(threads) {
    s = stage_open(argument, 0);
    struct place places[] = {place_at(0), place_at(1)};
    pthread_t other;
    CHECK(!pthread_create(&other, NULL, recycle, &places[0]));
    recycle(&places[1]);
    pthread_join(other, NULL);
    stage_close(s);
}

/* Nothing waits between the launches, so all are collected under the last label. */
SCENARIO(labels) {
    clsan_label("before OpenCL");
    s = stage_open(argument, 0);
    cl_event gate = clCreateUserEvent(s->context, NULL);
    OK(clEnqueueBarrierWithWaitList(s->queue, 1, &gate, NULL));
    const char *labels[] = {"first", "again", "again", NULL};
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        clsan_label(labels[i]);
        for (int repeat = 0; repeat < 2 && clsan_is_loaded(); repeat++) OK(fill(s, s->queue, 0, INTS + 1, NULL));
    }
    printf("held up: %" PRIu64 "\n", clsan_wait().findings);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    struct clsan_counts counts = clsan_wait();
    printf("%" PRIu64 " errors; %" PRIu64 " of %" PRIu64 "\n", counts.errors, counts.checked, counts.launches);
    for (uint64_t i = 0; i < counts.findings; i++) {
        char *text = clsan_finding(i, i ? CLSAN_JSON : CLSAN_TEXT);
        fputs(text, stdout);
        free(text);
    }
    CHECK(!clsan_finding(counts.findings, CLSAN_TEXT) && !counts.gaps && !clsan_gap(0, CLSAN_JSON));
    stage_close(s);
}
