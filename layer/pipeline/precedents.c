/* A precedent has no references. It is looked into only while its kernel's settings have its stamp, and those keep all
 * of it alive. */
#include "layer/pipeline/precedents.h"

#include "common/options.h"
#include "layer/objects/pools.h"
#include "layer/objects/settings.h"
#include "layer/objects/written.h"
#include "layer/twin/lasting.h"
#include "layer/twin/twin.h"

enum { PRECEDENTS_KEPT = 128, MOST_BUFFERS = 16 };

struct precedent {
    uint64_t stamp;
    cl_device_id device;
    const struct twin_kernel *proved;
    cl_uint dimensions;
    size_t offset[3], global_size[3], local_size[3];
    size_t buffer_count;
    struct memory *buffers[MOST_BUFFERS];
    uint32_t written; /* a bit for each buffer */
    uint64_t epochs;  /* their sum */
    struct callers callers;
    struct command_key command;
};

/* They are on the heap, since thread-local storage is taken from each of the application's stacks. */
static _Thread_local struct precedent *precedents;
static pthread_key_t key;
static bool has_key;

static void end_thread(void *own) {
    precedents = NULL;
    free(own);
}

static void make_key(void) { has_key = !pthread_key_create(&key, end_thread); }

static bool begin_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    precedents = has_key ? calloc(PRECEDENTS_KEPT, sizeof *precedents) : NULL;
    if (precedents && pthread_setspecific(key, precedents)) end_thread(precedents);
    return precedents;
}

static struct precedent *place_for(const struct launch_call *call) {
    uint64_t hash = ((uintptr_t)call->kernel + call->global_size[0]) * 0x9e3779b97f4a7c15U >> 32;
    return precedents ? &precedents[hash % PRECEDENTS_KEPT] : NULL;
}

/* Images, allocations and the host's own memory have checks of their own at each launch. */
static bool take_buffers(struct precedent *precedent, struct launch *launch, uint64_t *mattering) {
    const struct twin_description *description = twin_describe(launch);
    precedent->buffer_count = precedent->written = precedent->epochs = 0;
    for (cl_uint i = 0; description && i < launch->kernel->arg_count; i++) {
        struct memory *memory = launch->args[i].memory;
        if (launch->args[i].kind == ARG_POINTER) return false;
        /* A struct may come to hold a handle, which forbids the launch. */
        if (lasting_depends_on(precedent->proved, i) || description->parameters[i].members)
            *mattering |= settings_bit(i);
        if (!memory) continue;
        if (memory->kind != MEMORY_BUFFER || memory->host_pointer || memory->whole ||
            precedent->buffer_count == MOST_BUFFERS)
            return false;
        precedent->written |= (uint32_t)description->parameters[i].written << precedent->buffer_count;
        precedent->epochs += written_epoch(memory);
        precedent->buffers[precedent->buffer_count++] = memory;
    }
    return description;
}

void precedents_note(struct pending_launch *pending, struct command_key command) {
    struct launch *launch = &pending->launch;
    const struct options *given = options();
    bool is_plain = !given->intrudes && !given->no_shortcuts && given->first < 0 && !launch->capture &&
                    !pending->unchecked && !pending->collector_count && !build_is_lifted(launch->kernel->build);
    const struct twin_kernel *proved = is_plain ? lasting_proof(launch) : NULL;
    if (!proved || !(precedents || begin_thread())) return;
    struct precedent *precedent = place_for(pending->call);
    uint64_t mattering = 0;
    precedent->proved = proved;
    precedent->stamp = take_buffers(precedent, launch, &mattering)
                           ? settings_stamp(launch->kernel->settings, pending->arguments, mattering)
                           : 0;
    precedent->device = launch->queue->device;
    precedent->dimensions = launch->dimensions;
    memcpy(precedent->offset, launch->offset, sizeof launch->offset);
    memcpy(precedent->global_size, launch->global_size, sizeof launch->global_size);
    memcpy(precedent->local_size, launch->local_size, sizeof launch->local_size);
    precedent->callers = launch->callers;
    precedent->command = command;
}

static bool has_sizes(const struct precedent *precedent, const struct launch_call *call) {
    bool has = call->dimensions == precedent->dimensions;
    for (cl_uint i = 0; has && i < call->dimensions; i++)
        has = call->global_size[i] == precedent->global_size[i] &&
              (call->offset ? call->offset[i] : 0) == precedent->offset[i] &&
              (call->local_size ? call->local_size[i] : 0) == precedent->local_size[i];
    return has;
}

static bool has_its_buffers(const struct precedent *precedent) {
    uint64_t epochs = 0;
    for (size_t i = 0; i < precedent->buffer_count; i++) {
        const struct memory *memory = precedent->buffers[i];
        if (memory->released || pools_are_in(memory)) return false;
        epochs += written_epoch(memory);
    }
    return epochs == precedent->epochs;
}

bool precedents_follow(const struct launch_call *call, const struct kernel *kernel, const struct queue *queue,
                       const struct callers *callers, struct command_key *command) {
    if (!call->global_size || !call->dimensions || !call->wait_count != !call->wait_list || event_any_open())
        return false;
    const struct precedent *precedent = place_for(call);
    if (!precedent || !settings_have_stamp(kernel->settings, precedent->stamp) || precedent->device != queue->device ||
        queue->context != kernel->build->context || !has_sizes(precedent, call) || !has_its_buffers(precedent) ||
        !lasting_holds(precedent->proved))
        return false;
    for (uint32_t rest = precedent->written; rest; rest &= rest - 1)
        precedent->buffers[__builtin_ctz(rest)]->root->changes++;
    if (!memcmp(&precedent->callers, callers, sizeof *callers)) *command = precedent->command;
    return true;
}

/* A callback that ran inside the driver's call may have put another in its place. */
void precedents_update(const struct launch_call *call, const struct launch *launch, struct command_key command) {
    struct precedent *precedent = place_for(call);
    if (!settings_have_stamp(launch->kernel->settings, precedent->stamp) || !has_sizes(precedent, call)) return;
    precedent->callers = launch->callers;
    precedent->command = command;
}
