/* The device memory that twins work in, kept with their queue and used again. On an in-order queue one serves launch
 * after launch; on another, each launch in flight has its own. */
#pragma once

#include "layer/chain.h"
#include "layer/landing.h"
#include "layer/twin/plan.h"

struct workspace;

/* What a twin takes after the application's arguments, in this order. Buffers that it does not need are NULL. */
struct work_arguments {
    cl_mem plan, results, shadow, scratch;
    cl_uint tag;
};

/* Returns one that no other thread can take until it is given back, or NULL. */
struct workspace *workspace_take(struct queue *queue);
void workspace_give_back(struct workspace *workspace);

struct landing *workspace_landing(struct workspace *workspace);

/* Makes it fit the plan, and enqueues what has to be cleared. Returns false if there is no room. */
bool workspace_prepare(struct workspace *workspace, const struct plan *plan, const struct target *target,
                       struct chain *chain, struct work_arguments *arguments);
