/* One launch of a twin, from its enqueueing until its results have been collected. */
#pragma once

#include "layer/twin/workspace.h"

struct map_use {
    cl_mem buffer;
    unsigned char *copy; /* if it is being read back */
};

struct execution {
    struct launch *launch;
    struct twin_kernel *kernel;
    struct survey survey;
    struct strategy *strategy;
    uint64_t verdict_key;
    uint8_t *needs;       /* the strategy's, less what there is no room for */
    struct map_use *maps; /* for each argument */
    struct switches wanted;
    struct plan plan;
    struct workspace *workspace;
    struct work_arguments arguments;
    struct pinned_buffer *pinned;
    struct clsan_results *results;
    bool follows;       /* its twin follows unset values */
    bool is_whole;      /* nothing was left out */
    bool has_completed; /* all of its commands */
};

/* Says that `kinds` go unchecked in this execution. */
void execution_leave_out(struct execution *execution, kind_set kinds, const char *reason);
/* Once the twin is enqueued: reads its results back, and reports them when they come. Takes over the execution. */
void execution_finish(struct execution *execution, struct chain *chain);
void execution_free(struct execution *execution);
