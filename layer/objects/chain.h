/* Hidden commands on the application's queue that must run one after another, whether or not the queue keeps order. */
#pragma once

#include "layer/objects/records.h"

struct chain {
    struct queue *queue;
    cl_event last; /* a reference, or NULL. Fills on an in-order queue leave none */
};

/* Enqueues a command that does nothing, and on an out-of-order queue waits for nothing but its list. */
cl_int enqueue_nothing(struct queue *queue, cl_uint wait_count, const cl_event *wait_list, cl_event *event);

bool chain_fill(struct chain *chain, cl_mem buffer, unsigned char byte, size_t offset, size_t size);
/* Does not block. */
bool chain_read(struct chain *chain, cl_mem buffer, size_t offset, size_t size, void *target);
/* These leave an event on any queue. chain_run launches in one dimension. */
bool chain_copy(struct chain *chain, cl_mem source, size_t from, cl_mem target, size_t to, size_t size);
bool chain_run(struct chain *chain, cl_kernel kernel, size_t global_size, size_t local_size);
/* Makes what follows wait for these events too. */
bool chain_join(struct chain *chain, cl_uint count, const cl_event *events);
/* Goes on from `event`, which may be NULL. The caller keeps its reference. */
void chain_follow(struct chain *chain, cl_event event);
