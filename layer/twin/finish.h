/* One launch of a twin, from its enqueueing until its results have been collected. */
#pragma once

#include "layer/twin/workspace.h"

struct map_use {
    cl_mem buffer;
    unsigned char *copy; /* if it is being read back */
};

struct run {
    struct launch *launch;
    struct twin_kernel *kernel;
    struct survey survey;
    struct strategy *strategy;
    uint8_t *needs;       /* the strategy's, less what there is no room for */
    struct map_use *maps; /* for each argument */
    struct switches wanted;
    struct plan plan;
    struct workspace *workspace;
    struct work_arguments arguments;
    struct landing *landing;
    struct clsan_results *results;
    bool is_whole;      /* nothing was left out */
    bool has_completed; /* all of its commands */
};

/* Says that `kinds` go unchecked in this run. */
void run_leave_out(struct run *run, kind_set kinds, const char *reason);
/* Once the twin is enqueued: reads its results back, and reports them when they come. Takes over the run. */
void run_finish(struct run *run, struct chain *chain);
void run_free(struct run *run);
