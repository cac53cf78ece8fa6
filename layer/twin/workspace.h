/* The device memory that twins work in, kept with their queue and used again. On an in-order queue one serves launch
 * after launch. On another, launches take turns at two of them, wherever the added order cannot hang the program; a
 * launch that can wait for neither gets its own, within a budget. */
#pragma once

#include "layer/launch/pinned.h"
#include "layer/objects/chain.h"
#include "layer/twin/plan.h"

struct workspace;

/* What a twin takes after the application's arguments, in this order. Buffers that it does not need are NULL. */
struct work_arguments {
    cl_mem plan, results, shadow, scratch;
    cl_uint tag;
};

/* Returns one that no other thread can take until it is given back, or NULL. The chain, which has no event yet, waits
 * for its last user. */
struct workspace *workspace_take(struct launch *launch, struct chain *chain);
/* The launch's commands are enqueued, and end with `last`. Both are borrowed until workspace_leave. */
void workspace_give_back(struct workspace *workspace, const struct launch *launch, cl_event last);
/* The launch is over, or was never enqueued. Unless all of its commands `completed`, some may yet run. */
void workspace_leave(struct workspace *workspace, const struct launch *launch, bool completed);

/* Whether the queue's workspaces stay within their budget if this one is made to fit the plan. */
bool workspace_affords(struct workspace *workspace, const struct plan *plan);

struct pinned_buffer *workspace_pinned(struct workspace *workspace);
/* A buffer of at least that size, which may hold anything; or NULL. */
cl_mem workspace_spare(struct workspace *workspace, size_t size, const struct target *target);

/* Makes it fit the plan, and enqueues what has to be cleared. Returns false if there is no room. */
bool workspace_prepare(struct workspace *workspace, const struct plan *plan, const struct target *target,
                       struct chain *chain, struct work_arguments *arguments);
