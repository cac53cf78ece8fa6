/* Scenarios of bad-transfer. */
#include "tests/commands/stage.h"

static const size_t ZERO[3];

static void expect_refusal(struct stage *s, cl_int status, cl_int error) {
    CHECK(status == (s->faulty ? error : CL_SUCCESS));
    stage_close(s);
}

SCENARIO(read_past_end) {
    struct stage *s = stage_open(argument, 0);
    expect_refusal(s,
                   clEnqueueReadBuffer(s->queue, s->buffer, CL_TRUE, HALF + s->faulty, HALF, s->results, 0, NULL, NULL),
                   CL_INVALID_VALUE);
}

SCENARIO(negative_offset) {
    struct stage *s = stage_open(argument, 0);
    size_t offset = s->faulty ? (size_t)-8 : 8;
    expect_refusal(s, clEnqueueWriteBuffer(s->queue, s->buffer, CL_TRUE, offset, 4, s->values, 0, NULL, NULL),
                   CL_INVALID_VALUE);
}

SCENARIO(fill_past_sub_buffer) {
    struct stage *s = stage_open(argument, 0);
    cl_buffer_region region = {HALF, HALF / 2};
    cl_mem part = clCreateSubBuffer(s->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    expect_refusal(s, clEnqueueFillBuffer(s->queue, part, s->values, 4, s->faulty ? 4 : 0, region.size, 0, NULL, NULL),
                   CL_INVALID_VALUE);
}

SCENARIO(map_past_end) {
    struct stage *s = stage_open(argument, 0);
    cl_int status = CL_SUCCESS;
    clEnqueueMapBuffer(s->queue, s->buffer, CL_TRUE, CL_MAP_READ, 0, SIZE + s->faulty, 0, NULL, NULL, &status);
    expect_refusal(s, status, CL_INVALID_VALUE);
}

SCENARIO(rectangle_past_end) {
    struct stage *s = stage_open(argument, 0);
    size_t origin[] = {48, 12 + s->faulty, 0}, region[] = {16, 4, 1};
    expect_refusal(s,
                   clEnqueueReadBufferRect(s->queue, s->buffer, CL_TRUE, origin, ZERO, region, 64, 0, 0, 0, s->results,
                                           0, NULL, NULL),
                   CL_INVALID_VALUE);
}

SCENARIO(image_past_end) {
    struct stage *s = stage_open(argument, 0);
    size_t origin[] = {0, s->faulty ? 6 : 4, 0}, region[] = {SIDE, 4, 1};
    expect_refusal(
        s, clEnqueueWriteImage(s->queue, make_image(s), CL_TRUE, origin, region, 0, 0, s->values, 0, NULL, NULL),
        CL_INVALID_VALUE);
}

SCENARIO(svm_past_end) {
    struct stage *s = stage_open(argument, 0);
    char *svm = clSVMAlloc(s->context, CL_MEM_READ_WRITE, SIZE, 0);
    expect_refusal(s, clEnqueueSVMMemcpy(s->queue, CL_TRUE, svm + HALF + s->faulty, s->values, HALF, 0, NULL, NULL),
                   CL_INVALID_VALUE);
}

SCENARIO(copy_onto_itself) {
    struct stage *s = stage_open(argument, 0);
    expect_refusal(s, clEnqueueCopyBuffer(s->queue, s->buffer, s->buffer, 0, HALF - s->faulty, HALF, 0, NULL, NULL),
                   CL_MEM_COPY_OVERLAP);
}

SCENARIO(rectangle_onto_itself) {
    struct stage *s = stage_open(argument, 0);
    size_t target[] = {16 - s->faulty, 0, 0}, region[] = {16, 4, 1};
    expect_refusal(
        s, clEnqueueCopyBufferRect(s->queue, s->buffer, s->buffer, ZERO, target, region, 64, 0, 64, 0, 0, NULL, NULL),
        CL_MEM_COPY_OVERLAP);
}
