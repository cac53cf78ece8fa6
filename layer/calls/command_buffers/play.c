/* Enqueues a command buffer's commands one by one, with just the order that the extension promises: all of it if they
 * were recorded for an in-order queue, and otherwise that of their sync points and barriers. More would hide races, and
 * could hang a program. */
#include "layer/calls/calls.h"
#include "layer/calls/command_buffers/command_buffer.h"
#include "layer/commands/commands.h"
#include "layer/objects/chain.h"

enum { COMMAND_BUFFER_COMMAND = 0x12A8 }; /* CL_COMMAND_COMMAND_BUFFER_KHR */

struct played {
    const struct recorded_command *command;
    cl_event event;
};

struct play {
    cl_command_queue queue;
    bool keeps_order;
    cl_event first; /* stands for the application's wait list */
    cl_event fence; /* borrowed: what every later command waits for */
    size_t count;
    struct played *played;
    cl_event *list; /* room for all of those events, and one more */
};

static cl_int join(const struct play *play, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    struct queue *queue = queue_find(play->queue);
    cl_int status = queue ? enqueue_nothing(queue, wait_count, wait_list, event) : CL_INVALID_COMMAND_QUEUE;
    if (status == CL_SUCCESS)
        commands_add_request(&(struct request){play->queue, wait_count, wait_list, .event = event});
    record_release(queue);
    return status;
}

static bool awaits(const struct recorded_command *command, const struct recorded_command *earlier) {
    for (cl_uint i = 0; earlier->has_point && i < command->awaited_count; i++)
        if (command->awaited[i] == earlier->point) return true;
    return recorded_command_is_barrier(command) && !command->awaited_count;
}

/* Fills the list for a command, or for the end if that is NULL. */
static cl_uint list_for(struct play *play, const struct recorded_command *command) {
    cl_uint count = 0;
    play->list[count++] = play->fence;
    bool is_free = command && !command->awaited_count && !recorded_command_is_barrier(command);
    for (size_t i = 0; !play->keeps_order && !is_free && i < play->count; i++)
        if (play->played[i].event != play->fence && (!command || awaits(command, play->played[i].command)))
            play->list[count++] = play->played[i].event;
    return count;
}

static cl_int play_command(struct play *play, const struct recorded_command *command) {
    cl_event event = NULL;
    cl_uint count = list_for(play, command);
    cl_int status = recorded_command_is_barrier(command)
                        ? join(play, count, play->list, &event)
                        : recorded_command_enqueue(command, play->queue, count, play->list, &event);
    if (status != CL_SUCCESS) return status;
    play->played[play->count++] = (struct played){command, event};
    if (play->keeps_order || recorded_command_is_barrier(command)) play->fence = event;
    return CL_SUCCESS;
}

/* The event looks like that of a whole command buffer. */
static cl_int close_play(struct play *play, cl_event *event) {
    cl_int status = join(play, list_for(play, NULL), play->list, event);
    struct event *shown = status == CL_SUCCESS ? event_add(*event) : NULL;
    if (shown) shown->shown_type = COMMAND_BUFFER_COMMAND;
    if (shown && driver.clRetainEvent(play->first) == CL_SUCCESS) shown->timed[0] = play->first;
    return status;
}

cl_int command_buffer_play(const struct command_buffer *buffer, cl_command_queue queue, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event) {
    size_t total = 1;
    for (const struct recorded_command *command = buffer->commands; command; command = command->next) total++;
    struct play play = {queue, !buffer->queue->is_loose, .played = calloc(total, sizeof *play.played),
                        .list = calloc(total, sizeof(cl_event))};
    cl_int status = play.played && play.list ? join(&play, wait_count, wait_list, &play.first) : CL_OUT_OF_HOST_MEMORY;
    play.fence = play.first;
    for (const struct recorded_command *command = buffer->commands; command && !status; command = command->next)
        status = play_command(&play, command);
    if (status == CL_SUCCESS && event) status = close_play(&play, event);
    for (size_t i = 0; i < play.count; i++) wrap_clReleaseEvent(play.played[i].event);
    if (play.first) wrap_clReleaseEvent(play.first);
    free(play.played);
    free(play.list);
    return status;
}
