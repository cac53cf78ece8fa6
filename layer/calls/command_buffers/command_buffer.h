/* Command buffers (cl_khr_command_buffer). What the driver has recorded cannot be swapped for a twin, so clsan records
 * the same commands itself, and enqueues them one by one in the buffer's place.
 *
 * The extension is provisional, and its types differ between versions of the headers; its handles are plain pointers
 * here. */
#pragma once

#include "layer/objects/records.h"

enum { OPERAND_LIMIT = 9 };

/* An argument of a clCommand function, between the properties and the list of sync points. */
union operand {
    void *pointer;
    size_t size;
};

struct recorded_command {
    struct recorded_command *prev, *next;
    const struct command_form *form;
    union operand operands[OPERAND_LIMIT];
    size_t triples[3][3]; /* what operands point to */
    void *pattern;
    cl_kernel kernel;     /* a clone, which keeps the arguments of the moment of recording */
    void *mutable_handle; /* or NULL */
    cl_uint point;        /* its sync point, if it has one */
    bool has_point;
    cl_uint awaited_count, *awaited; /* sync points */
    size_t kept_count;
    cl_mem *kept; /* objects that stay usable after the application has released them */
};

struct command_buffer {
    struct record record;
    struct queue *queue;
    cl_version version, mutable_version; /* of the two extensions on the queue's device */
    atomic_bool finalized;
    struct lock lock; /* for all below */
    struct recorded_command *commands;
    const char *opaque; /* if not NULL, why the driver must run the buffer itself */
};

static inline struct command_buffer *command_buffer_find(const void *handle) {
    return record_find(RECORD_COMMAND_BUFFER, handle);
}

/* Each follows a successful call, given as its name and its arguments, one word each. */
void command_buffer_follow_command(const char *name, void *const *words);
void command_buffer_follow_update(void *const *words);

/* Enqueues a command that is no barrier, through the wrappers. */
cl_int recorded_command_enqueue(const struct recorded_command *command, cl_command_queue queue, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);
/* Enqueues all of them, in the place of clEnqueueCommandBufferKHR. */
cl_int command_buffer_play(const struct command_buffer *buffer, cl_command_queue queue, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event);
bool recorded_command_is_barrier(const struct recorded_command *command);
bool recorded_command_is_launch(const struct recorded_command *command);
void recorded_command_free(struct recorded_command *command);
