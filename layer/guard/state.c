#include "layer/guard/state.h"

#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"

#include <sys/param.h>
#include <utlist.h>

extern const char bands_code[];

enum { GROUP_SIZE = 256 };

struct context_state {
    struct lock lock;
    struct claim building;
    struct device_state *all;
    size_t queues_made;
    cl_event latest; /* the end of a guarded launch that needs nothing more of the application, or NULL */
    const struct queue *latest_queue;
};

static void free_shared(void *data, void *context) {
    for (struct device_state *state = ((struct context_state *)data)->all, *next = NULL; state; state = next) {
        next = state->next;
        pool_trim(&state->pool, 0);
        pinned_forget(&state->pinned, context);
        if (state->fill) driver.clReleaseKernel(state->fill);
        if (state->settle) driver.clReleaseKernel(state->settle);
        hidden_release_program(context, state->program);
        free(state);
    }
}

static const struct attachment_key key = {sizeof(struct context_state),
                                          &(const struct context_state){.lock = LOCK(LOCK_GUARD), .building = CLAIM},
                                          free_shared};

bool guard_start(struct context *context) { return record_attach(context, &key); }
static struct context_state *shared_of(const struct context *context) { return record_attached(context, &key); }

static cl_kernel make_pass(struct device_state *state, const char *name) {
    cl_kernel kernel = driver.clCreateKernel(state->program, name, NULL);
    size_t largest = 1;
    if (kernel)
        driver.clGetKernelWorkGroupInfo(kernel, state->target.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest,
                                        &largest, NULL);
    state->group_size = MIN(state->group_size, largest);
    return kernel;
}

/* One whose passes do not build is kept too, so that this is tried once. */
static struct device_state *add_device(struct context *context, cl_device_id device) {
    struct device_state *state = calloc(1, sizeof *state);
    if (!state) return NULL;
    state->pool.context = context;
    state->group_size = GROUP_SIZE;
    struct context_state *shared = shared_of(context);
    claim_begin(&shared->building, &shared->lock);
    if (target_of(device, &state->target)) state->program = hidden_program(context, 1, (const char *[]){bands_code});
    if (state->program && hidden_build(state->program, device, "-w") == CL_SUCCESS) {
        state->fill = make_pass(state, "fill");
        state->settle = make_pass(state, "settle");
    }
    claim_end(&shared->building, &shared->lock);
    LL_PREPEND(shared->all, state);
    return state;
}

struct device_state *guard_enter(struct queue *queue) {
    struct context_state *shared = shared_of(queue->context);
    struct device_state *state = NULL;
    if (!collect_lock(&shared->lock)) return NULL;
    do LL_SEARCH_SCALAR(shared->all, state, target.device, queue->device);
    while (!state && shared->building.is_taken && collect_await(&shared->building, &shared->lock));
    if (!state && collect_may_block()) state = add_device(queue->context, queue->device);
    if (state && state->fill && state->settle) return state;
    guard_leave(queue);
    return NULL;
}

void guard_leave(struct queue *queue) { lock_drop(&shared_of(queue->context)->lock); }

bool guard_is_alone(const struct queue *queue) {
    if (!HOLDS(lock_is_held(LOCK_GUARD))) return false;
    return shared_of(queue->context)->queues_made == 1 && !queue->out_of_order && !event_any_open();
}

bool guard_would_be_alone(const struct queue *queue) {
    if (!collect_lock(&shared_of(queue->context)->lock)) return false;
    bool is_alone = guard_is_alone(queue);
    lock_drop(&shared_of(queue->context)->lock);
    return is_alone;
}

/* NULL if there is nothing left to wait for. Another queue can wait only for what has been flushed. */
static cl_event running_launch(const struct context_state *shared) {
    if (!shared->latest || driver_event_status(shared->latest) <= CL_COMPLETE) return NULL;
    if (shared->latest_queue->record.held) driver.clFlush(shared->latest_queue->handle);
    return shared->latest;
}

void guard_await_turn(struct chain *chain) {
    const struct context_state *shared = shared_of(chain->queue->context);
    if (shared->latest_queue != chain->queue || chain->queue->out_of_order) chain_follow(chain, running_launch(shared));
}

bool guard_begin_turn(const struct chain *chain) {
    struct context_state *shared = shared_of(chain->queue->context);
    if (event_any_open() || order_any_stall()) return false;
    shared->latest = chain->last;
    shared->latest_queue = chain->queue;
    return true;
}

void guard_end_turn(const struct queue *queue, cl_event end) {
    struct context_state *shared = shared_of(queue->context);
    lock_take(&shared->lock);
    if (shared->latest == end) shared->latest = NULL;
    lock_drop(&shared->lock);
}

void guard_admit_queue(struct context *context, cl_command_queue queue) {
    struct context_state *shared = shared_of(context);
    lock_take(&shared->lock);
    shared->queues_made++;
    cl_event running = running_launch(shared);
    if (running) driver.clEnqueueBarrierWithWaitList(queue, 1, &running, NULL);
    lock_drop(&shared->lock);
}

bool guard_make_room(struct context *context) {
    bool has_made_room = false;
    lock_take(&shared_of(context)->lock);
    for (struct device_state *state = shared_of(context)->all; state; state = state->next)
        has_made_room |= pool_trim(&state->pool, 0);
    lock_drop(&shared_of(context)->lock);
    return has_made_room;
}
