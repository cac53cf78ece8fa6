/* One launch, from the application's call until all that was enqueued for it has been collected. */
#pragma once

#include "common/ranges.h"
#include "layer/launch/touches.h"
#include "layer/objects/order.h"
#include "layer/objects/records.h"
#include "report/report.h"

/* Bytes, counted from the start of the root, that a launch surely touched through one argument. What is not known is
 * left out, so that it never gives a finding. */
struct footprint {
    struct ranges read, written;
    bool reads_nothing_else, writes_nothing_else;
};

struct launch {
    struct queue *queue;
    struct kernel *kernel;
    struct arg *args; /* as they were at the call, one for each of the kernel's arguments; shared, so never changed */
    struct callers callers;

    /* Unused dimensions hold 1, and offset 0. local_size is all 0 if the application left it to the driver. */
    cl_uint dimensions;
    size_t offset[3], global_size[3], local_size[3];

    /* The allocations that pointers stored in memory may lead to: the context's live SVM and USM. */
    size_t indirect_count;
    struct memory **indirect;

    bool wants_footprints; /* it is a copy of a past launch, which is only being asked what it touched */

    struct touches *touches; /* a reference, if its twin notes them */

    /* If set: saves the launch before a new finding is written, and returns its folder, or NULL. See replay/save.h. */
    const char *(*save)(struct launch *launch, const struct finding *finding);
    struct capture *capture;

    _Atomic ticket ticket; /* 0 until it is enqueued */
    enum coverage coverage;
    unsigned findings;
    kind_set faults; /* the kinds that were found, suppressed or not */

    /* The application's wait list, which is valid only during its call. */
    cl_uint wait_count;
    const cl_event *wait_list;
};

/* What the application asked for. */
struct launch_call {
    cl_command_queue queue;
    cl_kernel kernel;
    bool is_task; /* from clEnqueueTask */
    cl_uint dimensions;
    const size_t *offset, *global_size, *local_size;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
};

/* During the call: its place among the commands. */
static inline struct request launch_request(const struct launch *launch) {
    return (struct request){launch->queue->handle, launch->wait_count, .wait_list = launch->wait_list};
}

static inline bool launch_has_sizes(const struct launch *launch, const size_t offset[3], const size_t global_size[3],
                                    const size_t local_size[3]) {
    size_t differences = 0;
    for (size_t i = 0; i < 3; i++)
        differences |= (launch->offset[i] ^ offset[i]) | (launch->global_size[i] ^ global_size[i]) |
                       (launch->local_size[i] ^ local_size[i]);
    return !differences;
}

/* A launch lives until its call has returned and its collectors have run, and is counted when it dies. */
struct launch *launch_retain(struct launch *launch);
void launch_release(struct launch *launch);

/* Enqueues `kernel`, whose arguments are set, in the application's place: with its sizes, its wait list followed by
 * `extra`, and its exec info. The application gets this command's event; `*done` borrows it for the launch's life.
 * `done` may be NULL, which is cheaper. */
cl_int launch_enqueue(struct launch *launch, cl_kernel kernel, cl_uint extra_count, const cl_event *extra,
                      cl_event *done);

/* Once a launch that has a capture is enqueued: the last of its commands so far. */
cl_event launch_last_event(struct launch *launch);

/* Before launch_enqueue: the kernel waits for `first`, a hidden command that waits for the application's list, in place
 * of that list. The caller keeps the event alive until the application's call returns. */
void launch_start_after(struct launch *launch, cl_event first);

/* After launch_enqueue: the launch's results are in place only once `last` has ended, so the application gets that
 * event instead, with the type and the times of the kernel's. The caller keeps its reference. */
void launch_end_with(struct launch *launch, cl_event last);

/* Calls `collect` once `last`, a hidden command that follows the launch, has ended: no later than the return of the
 * application's wait for the launch, or its exit. `completed` is false if that command failed or never ran. Takes over
 * the reference to `last`. A launch's collectors run in the order given, one at a time, and may run inside a
 * callback of the driver's (see collect_may_block). It cannot fail for up to four collectors a launch. */
void launch_collect_after(struct launch *launch, cl_event last,
                          void (*collect)(struct launch *launch, void *data, bool completed), void *data);

/* Fills in the kernel, its source and the sizes. */
void launch_describe(const struct launch *launch, struct finding *finding);
/* Fills in those and the host's places, and reports the finding. */
void launch_report(struct launch *launch, struct finding *finding);
/* As launch_describe, and returns whether the finding would be written now: it is on, not suppressed and no repeat. */
bool launch_would_report(struct launch *launch, struct finding *finding);

/* Notes that those of `kinds` which are on were not checked. It is reported only if the driver accepts the launch. */
void launch_unchecked(struct launch *launch, kind_set kinds, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* During the call: adds a clause to the reason that launch_unchecked was last given. */
void launch_add_to_reason(struct launch *launch, const char *clause);
