#include "layer/launch/spans.h"

#include <sys/param.h>

static bool has_other_view(const struct launch *launch, const struct memory *buffer) {
    struct memory *allocation = buffer->host_pointer ? memory_at(buffer->host_pointer) : NULL;
    bool has_view = (allocation && !allocation->released) || buffer->root->address || buffer->root->has_other_ways;
    record_release(allocation);
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        const struct memory *other = launch->args[i].memory;
        has_view |= other && other->kind == MEMORY_IMAGE && other->root == buffer->root;
    }
    return has_view;
}

static bool overlaps(const struct span *span, const struct memory *memory) {
    return memory && memory->kind == MEMORY_BUFFER && memory->root == span->holder->root &&
           memory->origin < span->begin + span->size && span->begin < memory->origin + memory->size;
}

static void take_in(struct span *span, struct memory *buffer) {
    size_t end = MAX(span->begin + span->size, buffer->origin + buffer->size);
    span->begin = MIN(span->begin, buffer->origin);
    span->size = end - span->begin;
    span->is_read_only &= (buffer->flags & CL_MEM_READ_ONLY) != 0;
    if (buffer->size == span->size) span->holder = buffer;
    else if (span->holder->size < span->size) span->holder = buffer->root;
}

/* An argument that joins the span may make it reach one that was passed over. */
static void add_span(struct spans *spans, const struct launch *launch, struct memory *first) {
    struct span *span = &spans->at[spans->count];
    *span = (struct span){first, first->origin, first->size, true};
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
            if (spans->of_arg[i] != NO_SPAN || !overlaps(span, launch->args[i].memory)) continue;
            take_in(span, launch->args[i].memory);
            spans->of_arg[i] = (int)spans->count;
            has_grown = true;
        }
    }
    spans->count++;
}

struct spans *spans_of(const struct launch *launch) {
    cl_uint count = launch->kernel->arg_count;
    struct spans *spans = calloc(1, sizeof *spans + count * (sizeof *spans->at + sizeof *spans->of_arg));
    if (!spans) return NULL;
    spans->of_arg = (int *)(spans->at + count);
    for (cl_uint i = 0; i < count; i++) spans->of_arg[i] = NO_SPAN;
    for (cl_uint i = 0; i < count; i++) {
        struct memory *memory = launch->args[i].memory;
        if (spans->of_arg[i] == NO_SPAN && memory && memory->kind == MEMORY_BUFFER && !has_other_view(launch, memory))
            add_span(spans, launch, memory);
    }
    return spans;
}

bool spans_are_stale(const struct launch *launch) {
    bool is_stale = false;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++)
        is_stale |= launch->args[i].memory && launch->args[i].memory->released;
    return is_stale;
}
