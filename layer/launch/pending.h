/* A pending launch: one that has not been counted yet, with what only pipeline/launch.c and pending.c see of it. */
#pragma once

#include "layer/launch/collect.h"
#include "layer/launch/launch.h"

enum { COLLECTOR_LIMIT = 4, REASON_LIMIT = 1024, NAME_LIMIT = 256 };

struct gap {
    struct gap *next;
    kind_set kinds;
    char reason[];
};

struct collector {
    void (*collect)(struct launch *launch, void *data, bool completed);
    void *data;
};

struct pending_launch {
    struct record record;
    struct launch launch;
    const struct launch_call *call; /* NULL once the application's call has returned */
    struct launch_call delayed;     /* what `call` points to after launch_start_after */
    cl_event first;
    struct arguments *arguments;
    struct allocations *allocations;

    bool enqueued, runs_twin, filtered, counted;
    kind_set unchecked;
    struct gap *gaps; /* not yet reported */

    cl_event kernel_event, end_event; /* a reference to each, or NULL */
    struct event *shown;              /* the record of whichever of the two the application has too */

    size_t collector_count;
    struct collector collectors[COLLECTOR_LIMIT];
    struct deferred deferred[COLLECTOR_LIMIT];
};

cl_int enqueue_as_called(const struct launch_call *call, cl_event *event);
cl_int pending_enqueue(struct pending_launch *pending, struct launch_call call, bool wants_event);
void pending_report_gaps(struct pending_launch *pending);
void pending_destroy(void *record);
/* Gives the application its event. The launch keeps a reference only if something may still use it. */
cl_event pending_hand_over_event(struct pending_launch *pending);
