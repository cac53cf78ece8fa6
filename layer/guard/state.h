/* What guarded launches share: for each device of a context its passes and pool, and for the context their order.
 *
 * A copy that is made and written back is not atomic, so guarded launches take turns where they safely can. While a
 * context has one queue, which keeps order, nothing can run beside a launch, and its buffers need no second copy to
 * tell what it changed. A queue that is made during such a launch waits for it. */
#pragma once

#include "layer/guard/pool.h"
#include "layer/launch/pinned.h"
#include "layer/objects/chain.h"

struct device_state {
    struct device_state *next;
    struct target target;
    cl_program program;
    cl_kernel fill, settle;
    size_t group_size;
    struct pool pool;
    struct pinned_buffer pinned;
};

/* Takes the context's lock, and returns NULL without it if the passes cannot be built. */
struct device_state *guard_enter(struct queue *queue);
void guard_leave(struct queue *queue);

/* These three need the lock. Whether no other command can run beside the next launch on the queue: */
bool guard_is_alone(const struct queue *queue);
/* Makes the chain, which has no event yet, wait for the latest guarded launch if nothing else does. */
void guard_await_turn(struct chain *chain);
/* Makes the chain's end that of the latest guarded launch, unless it might never come. It is borrowed until
 * guard_end_turn. */
bool guard_begin_turn(const struct chain *chain);
void guard_end_turn(const struct queue *queue, cl_event end);

/* guard_is_alone, for a caller that does not hold the lock. */
bool guard_would_be_alone(const struct queue *queue);

/* For the wrappers of contexts and queues. guard_start returns false if memory ran out. */
bool guard_start(struct context *context);
void guard_admit_queue(struct context *context, cl_command_queue queue);
/* Frees the pooled buffers that no launch is using. Returns whether there were any. */
bool guard_make_room(struct context *context);
