#include "layer/guard/tails.h"

#include "common/options.h"
#include "layer/objects/hidden.h"

#include <pthread.h>
#include <sys/param.h>

enum { SHORTEST_TAIL = 256, LONGEST_TAIL = 64 << 10, MOST_TAILS = 32 };

typedef cl_int(CL_API_CALL *copier)(cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint, const cl_event *,
                                    cl_event *);

struct tail {
    struct memory *memory;
    int arg;
    unsigned char *found;
};

struct tails {
    copier copy_usm;
    size_t count, read_count;
    struct tail at[MOST_TAILS];
};

size_t tail_for(size_t size) {
    bool is_wanted = options()->checks & KIND_BIT(KIND_OUT_OF_BOUNDS);
    return is_wanted && size && size < SIZE_MAX / 2 ? MIN(MAX(size / 4, SHORTEST_TAIL), LONGEST_TAIL) : 0;
}

static unsigned char noise[LONGEST_TAIL + SHORTEST_TAIL];

/* As in bands.cl: bytes from 0x90 to 0xaf. */
static void make_noise(void) {
    for (uint32_t i = 0; i < sizeof noise; i++) noise[i] = (unsigned char)(0x90 + (i * 0x9e3779b1U >> 27));
}

/* It differs between allocations, so that copying one tail onto another shows. */
static const unsigned char *pattern_of(const struct memory *memory) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_noise);
    return noise + memory->serial % SHORTEST_TAIL;
}

static void add_tail(struct tails *tails, const struct launch *launch, const void *pointer, cl_uint index) {
    struct memory *memory = memory_at(pointer);
    bool is_new = memory && memory->tail && !memory->released && memory->context == launch->queue->context &&
                  tails->count < MOST_TAILS;
    for (size_t i = 0; is_new && i < tails->count; i++) is_new = tails->at[i].memory != memory;
    unsigned char *found = is_new ? malloc(memory->tail) : NULL;
    if (found) tails->at[tails->count++] = (struct tail){memory, (int)index, found};
    else record_release(memory);
}

/* Any word of a value may be a pointer. Taking one for a pointer that is none does no harm. */
static void find_tails(struct tails *tails, const struct launch *launch) {
    for (cl_uint i = 0; i < launch->kernel->own_arg_count; i++) {
        const struct arg *arg = &launch->args[i];
        if (arg->kind == ARG_POINTER) add_tail(tails, launch, arg->pointer, i);
        for (size_t at = 0; arg->value && !arg->memory && at + sizeof(void *) <= arg->size; at += sizeof(void *)) {
            const void *pointer;
            memcpy(&pointer, (const char *)arg->value + at, sizeof pointer);
            add_tail(tails, launch, pointer, i);
        }
    }
}

void tails_free(struct tails *tails) {
    for (size_t i = 0; tails && i < tails->count; i++) {
        record_release(tails->at[i].memory);
        free(tails->at[i].found);
    }
    free(tails);
}

struct tails *tails_of(const struct launch *launch) {
    /* Some drivers wait in the call for a copy to the host's own memory, which a user event could hold up for ever. */
    struct tails *tails = launch->indirect_count && !event_any_open() ? calloc(1, sizeof *tails) : NULL;
    if (tails) find_tails(tails, launch);
    if (!tails || !tails->count) {
        free(tails);
        return NULL;
    }
    tails->copy_usm = (copier)device_extension(launch->queue->device, "clEnqueueMemcpyINTEL");
    return tails;
}

static char *start_of(const struct tail *tail) { return (char *)tail->memory->address + tail->memory->size; }

static bool copy(const struct tails *tails, struct chain *chain, const struct memory *memory, void *to,
                 const void *from) {
    copier function = memory->kind == MEMORY_USM ? tails->copy_usm : driver.clEnqueueSVMMemcpy;
    cl_event event = NULL;
    if (!function || function(chain->queue->handle, CL_FALSE, to, from, memory->tail, chain->last != NULL,
                              chain->last ? &chain->last : NULL, &event))
        return false;
    chain_follow(chain, event);
    driver.clReleaseEvent(event);
    return true;
}

bool tails_fill(const struct tails *tails, struct chain *chain) {
    for (size_t i = 0; tails && i < tails->count; i++)
        if (!copy(tails, chain, tails->at[i].memory, start_of(&tails->at[i]), pattern_of(tails->at[i].memory)))
            return false;
    return true;
}

static void compare(struct launch *launch, const struct tail *tail) {
    const unsigned char *pattern = pattern_of(tail->memory);
    size_t begin = 0, end = tail->memory->tail, size = tail->memory->size;
    while (begin < end && tail->found[begin] == pattern[begin]) begin++;
    while (begin < end && tail->found[end - 1] == pattern[end - 1]) end--;
    if (begin == end) return;
    launch_report(
        launch, &(struct finding){.kind = KIND_OUT_OF_BOUNDS,
                                  .by_guard_bands = true,
                                  .has_subject = true,
                                  .subject = {.arg = tail->arg, .has_size = true, .size = size, .is_allocation = true},
                                  .has_offset = true,
                                  .offset = (int64_t)(size + begin),
                                  .has_span = true,
                                  .span = {(int64_t)(size + begin), (int64_t)(size + end)},
                                  .access = {.operation = OPERATION_WRITE, .space = SPACE_GLOBAL, .size = end - begin},
                                  .created_in = callers_place(&tail->memory->created)});
}

static void collect(struct launch *launch, void *data, bool completed) {
    struct tails *tails = data;
    for (size_t i = 0; completed && i < tails->read_count; i++) compare(launch, &tails->at[i]);
    tails_free(tails);
}

bool tails_read(struct tails *tails, struct launch *launch, struct chain *chain) {
    if (!tails) return true;
    for (const struct tail *tail = tails->at; tail < tails->at + tails->count; tail++, tails->read_count++)
        if (!copy(tails, chain, tail->memory, tail->found, start_of(tail))) break;
    driver.clRetainEvent(chain->last);
    bool is_whole = tails->read_count == tails->count;
    launch_collect_after(launch, chain->last, collect, tails);
    return is_whole;
}
