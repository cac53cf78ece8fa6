#include "layer/guard/station.h"

#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"

#include <sys/param.h>
#include <utlist.h>

extern const char bands_code[];

enum { GROUP_SIZE = 256 };

struct stations {
    struct lock lock;
    struct claim building;
    struct station *all;
    size_t queues_made;
    cl_event latest; /* the end of a guarded launch that needs nothing more of the application, or NULL */
    const struct queue *latest_queue;
};

static void free_stations(void *data, void *context) {
    for (struct station *station = ((struct stations *)data)->all, *next = NULL; station; station = next) {
        next = station->next;
        shadows_trim(&station->shadows, 0);
        landing_forget(&station->landing, context);
        if (station->fill) driver.clReleaseKernel(station->fill);
        if (station->settle) driver.clReleaseKernel(station->settle);
        hidden_release_program(context, station->program);
        free(station);
    }
}

static const struct attachment_key key = {
    sizeof(struct stations), &(const struct stations){.lock = LOCK(LOCK_GUARD), .building = CLAIM}, free_stations};

bool stations_start(struct context *context) { return record_attach(context, &key); }
static struct stations *state_of(const struct context *context) { return record_attached(context, &key); }

static cl_kernel make_pass(struct station *station, const char *name) {
    cl_kernel kernel = driver.clCreateKernel(station->program, name, NULL);
    size_t largest = 1;
    if (kernel)
        driver.clGetKernelWorkGroupInfo(kernel, station->target.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest,
                                        &largest, NULL);
    station->group_size = MIN(station->group_size, largest);
    return kernel;
}

/* One whose passes do not build is kept too, so that this is tried once. */
static struct station *add_station(struct context *context, cl_device_id device) {
    struct station *station = calloc(1, sizeof *station);
    if (!station) return NULL;
    station->shadows.context = context;
    station->group_size = GROUP_SIZE;
    struct stations *stations = state_of(context);
    claim_begin(&stations->building, &stations->lock);
    if (target_of(device, &station->target))
        station->program = hidden_program(context, 1, (const char *[]){bands_code});
    if (station->program && hidden_build(station->program, device, "-w") == CL_SUCCESS) {
        station->fill = make_pass(station, "fill");
        station->settle = make_pass(station, "settle");
    }
    claim_end(&stations->building, &stations->lock);
    LL_PREPEND(stations->all, station);
    return station;
}

struct station *station_enter(struct queue *queue) {
    struct stations *stations = state_of(queue->context);
    struct station *station = NULL;
    if (!collect_lock(&stations->lock)) return NULL;
    do LL_SEARCH_SCALAR(stations->all, station, target.device, queue->device);
    while (!station && stations->building.is_taken && collect_await(&stations->building, &stations->lock));
    if (!station && collect_may_block()) station = add_station(queue->context, queue->device);
    if (station && station->fill && station->settle) return station;
    station_leave(queue);
    return NULL;
}

void station_leave(struct queue *queue) { lock_drop(&state_of(queue->context)->lock); }

bool station_is_alone(const struct queue *queue) {
    return state_of(queue->context)->queues_made == 1 && !queue->out_of_order && !event_any_open();
}

bool stations_have_one_line(const struct queue *queue) {
    if (!collect_lock(&state_of(queue->context)->lock)) return false;
    bool is_alone = station_is_alone(queue);
    lock_drop(&state_of(queue->context)->lock);
    return is_alone;
}

/* NULL if there is nothing left to wait for. Another queue can wait only for what has been flushed. */
static cl_event running_launch(const struct stations *stations) {
    cl_int status = CL_COMPLETE;
    if (stations->latest)
        driver.clGetEventInfo(stations->latest, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status <= CL_COMPLETE) return NULL;
    if (stations->latest_queue->record.held) driver.clFlush(stations->latest_queue->handle);
    return stations->latest;
}

void station_await_turn(struct chain *chain) {
    const struct stations *stations = state_of(chain->queue->context);
    if (stations->latest_queue != chain->queue || chain->queue->out_of_order)
        chain_follow(chain, running_launch(stations));
}

bool station_begin_turn(const struct chain *chain) {
    struct stations *stations = state_of(chain->queue->context);
    if (event_any_open() || order_any_stall()) return false;
    stations->latest = chain->last;
    stations->latest_queue = chain->queue;
    return true;
}

void station_end_turn(const struct queue *queue, cl_event end) {
    struct stations *stations = state_of(queue->context);
    lock_take(&stations->lock);
    if (stations->latest == end) stations->latest = NULL;
    lock_drop(&stations->lock);
}

void stations_admit_queue(struct context *context, cl_command_queue queue) {
    struct stations *stations = state_of(context);
    lock_take(&stations->lock);
    stations->queues_made++;
    cl_event running = running_launch(stations);
    if (running) driver.clEnqueueBarrierWithWaitList(queue, 1, &running, NULL);
    lock_drop(&stations->lock);
}

bool stations_make_room(struct context *context) {
    bool has_made_room = false;
    lock_take(&state_of(context)->lock);
    for (struct station *station = state_of(context)->all; station; station = station->next)
        has_made_room |= shadows_trim(&station->shadows, 0);
    lock_drop(&state_of(context)->lock);
    return has_made_room;
}
