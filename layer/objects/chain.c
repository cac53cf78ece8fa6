#include "layer/objects/chain.h"

#include "layer/objects/hidden.h"

/* A marker would not do there. With an empty list it waits for all of the queue, and on PoCL with any list. */
cl_int enqueue_nothing(struct queue *queue, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    if (!queue->out_of_order) return driver.clEnqueueMarkerWithWaitList(queue->handle, wait_count, wait_list, event);
    static const cl_uint zero;
    cl_mem idle = hidden_buffer(queue->context, CL_MEM_READ_WRITE, sizeof zero, NULL);
    if (!idle) return CL_OUT_OF_RESOURCES;
    cl_int status = driver.clEnqueueFillBuffer(queue->handle, idle, &zero, sizeof zero, 0, sizeof zero, wait_count,
                                               wait_list, event);
    hidden_release_buffer(queue->context, idle);
    return status;
}

static bool advance(struct chain *chain, cl_int status, cl_event event) {
    if (status != CL_SUCCESS) return false;
    if (chain->last) driver.clReleaseEvent(chain->last);
    chain->last = event;
    return true;
}

bool chain_fill(struct chain *chain, cl_mem buffer, unsigned char byte, size_t offset, size_t size) {
    /* Some drivers copy the pattern once for each time that it fits. */
    unsigned char pattern[64];
    memset(pattern, byte, sizeof pattern);
    size_t alignment = offset | size | sizeof pattern;
    cl_event event = NULL;
    cl_int status = driver.clEnqueueFillBuffer(chain->queue->handle, buffer, pattern, alignment & -alignment, offset,
                                               size, chain->last != NULL, chain->last ? &chain->last : NULL,
                                               chain->queue->out_of_order ? &event : NULL);
    return advance(chain, status, event);
}

bool chain_read(struct chain *chain, cl_mem buffer, size_t offset, size_t size, void *target) {
    cl_event event = NULL;
    cl_int status = driver.clEnqueueReadBuffer(chain->queue->handle, buffer, CL_FALSE, offset, size, target,
                                               chain->last != NULL, chain->last ? &chain->last : NULL, &event);
    return advance(chain, status, event);
}

bool chain_copy(struct chain *chain, cl_mem source, size_t from, cl_mem target, size_t to, size_t size) {
    cl_event event = NULL;
    cl_int status = driver.clEnqueueCopyBuffer(chain->queue->handle, source, target, from, to, size,
                                               chain->last != NULL, chain->last ? &chain->last : NULL, &event);
    return advance(chain, status, event);
}

bool chain_run(struct chain *chain, cl_kernel kernel, size_t global_size, size_t local_size) {
    cl_event event = NULL;
    cl_int status = driver.clEnqueueNDRangeKernel(chain->queue->handle, kernel, 1, NULL, &global_size, &local_size,
                                                  chain->last != NULL, chain->last ? &chain->last : NULL, &event);
    return advance(chain, status, event);
}

bool chain_join(struct chain *chain, cl_uint count, const cl_event *events) {
    if (!count) return true;
    cl_event event = NULL, *all = calloc((size_t)count + 1, sizeof(cl_event));
    if (!all) return false;
    memcpy(all, events, count * sizeof(cl_event));
    all[count] = chain->last;
    cl_int status = enqueue_nothing(chain->queue, count + (chain->last != NULL), all, &event);
    free(all);
    return advance(chain, status, event);
}

void chain_follow(struct chain *chain, cl_event event) {
    advance(chain, event ? driver.clRetainEvent(event) : CL_SUCCESS, event);
}
