/* The thread waits here for as long as the driver would surely keep it waiting, and so can still return an error. */
#include "layer/commands/endless.h"

#include "common/options.h"
#include "layer/launch/collect.h"
#include "layer/objects/handles.h"
#include "layer/watch/threads.h"
#include "report/report.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NAP_MILLISECONDS = 50, STUCK_NAPS = 6, NOTICE_SECONDS = 10 };

static atomic_uint openings, sleepers;
static atomic_long callbacks_due;
static atomic_bool has_accelerator;

void endless_note_opening(void) {
    openings++;
    if (sleepers) syscall(SYS_futex, &openings, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

void endless_count_callback(int change) { callbacks_due += change; }

void endless_note_queue(cl_device_id device) {
    cl_device_type type = 0;
    driver.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (!(type & CL_DEVICE_TYPE_CPU)) has_accelerator = true;
}

/* A wait submits the commands in front of it, whose callbacks may be what sets the event. */
static void flush(const struct request *request) {
    if (request->queue) driver.clFlush(request->queue);
    for (cl_uint i = 0; !request->queue && i < request->wait_count; i++) {
        cl_command_queue queue = NULL;
        if (request->wait_list[i])
            driver.clGetEventInfo(request->wait_list[i], CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue,
                                  NULL);
        if (queue) driver.clFlush(queue);
    }
}

/* Work on the host's own processor shows as a thread that is awake. Work on another device does not. */
static uint64_t stuck_state(void) {
    return has_accelerator && (callbacks_due || order_any_stall()) ? 0 : threads_stuck_state();
}

static bool report_wait(const char *call, cl_event gate) {
    struct handle_facts facts = {0};
    struct callers callers;
    callers_capture(&callers);
    handles_describe(gate, &facts);
    struct finding finding = {.kind = KIND_COMMAND_RACE,
                              .misuse = MISUSE_ENDLESS_WAIT,
                              .handle = HANDLE_EVENT,
                              .access.call = call,
                              .called_from = callers_place(&callers),
                              .created_in = callers_place(&facts.created)};
    if (facts.state == HANDLE_RELEASED) finding.released_in = callers_place(&facts.changed);
    return report_finding(&finding);
}

static void note_long_wait(const char *call, cl_event gate) {
    struct handle_facts facts = {0};
    handles_describe(gate, &facts);
    report_long_wait(call, NOTICE_SECONDS, callers_place(&facts.created));
}

/* Returns the user event that nobody can set, or NULL once none is in the way. */
static cl_event await_gates(const char *call, const struct request *request) {
    uint64_t state = 0;
    for (unsigned naps = 0, stuck_naps = 0;;) {
        unsigned seen = openings;
        cl_event gate = order_gate_before(request);
        if (!gate || stuck_naps >= STUCK_NAPS) return gate;
        /* The thread that sets and releases it has done so in that order. */
        if (handles_state(HANDLE_EVENT, gate) == HANDLE_RELEASED && order_gate_before(request) == gate) return gate;
        syscall(SYS_futex, &openings, FUTEX_WAIT_PRIVATE, seen, &(struct timespec){0, NAP_MILLISECONDS * 1000000L},
                NULL, 0);
        uint64_t now = seen == openings ? stuck_state() : 0;
        stuck_naps = now && now == state ? stuck_naps + 1 : 0;
        state = now;
        if (seen == openings && ++naps == NOTICE_SECONDS * 1000 / NAP_MILLISECONDS) note_long_wait(call, gate);
    }
}

cl_int endless_admit_wait(const char *call, const struct request *request) {
    if (!event_any_open() || !(options()->checks & KIND_BIT(KIND_COMMAND_RACE)) || !collect_may_block() ||
        !order_gate_before(request))
        return CL_SUCCESS;
    flush(request);
    threads_begin_waiting();
    sleepers++;
    cl_event gate = await_gates(call, request);
    sleepers--;
    threads_end_waiting();
    return gate && report_wait(call, gate) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}
