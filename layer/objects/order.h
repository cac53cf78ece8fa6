/* What comes before what, among the latest commands of the process. The host's threads count as one, since their own
 * locks cannot be seen: a command that any of them has seen end comes before all that is enqueued afterwards. A user
 * event is a gate: until it is set, the host may yet put something before the commands that wait for it. */
#pragma once

#include "layer/objects/records.h"
#include "layer/objects/usage.h"

enum { ORDER_WINDOW = 2048, ORDER_WORDS = ORDER_WINDOW / 64, ORDER_TRACKS = 8 };

/* A set within the window that ends at `newest`: a ticket's bit is its number modulo the window. A zeroed
 * struct is empty. */
struct tickets {
    ticket newest;
    uint64_t bits[ORDER_WORDS];
    ticket tracks[ORDER_TRACKS]; /* for those before the window: see elders.h */
};

/* A command's place, as the application gave it. */
struct request {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    const cl_event *event; /* or NULL */
    bool follows_queue;    /* it waits for all earlier commands of its queue, even one that is out of order */
    bool is_barrier;       /* all later ones wait for it */
    bool may_stall;        /* it may wait for something that is no command, such as the host */
    bool is_buffered;      /* a blocking write, whose return shows the end of earlier commands but not its own */
};

/* The start of a command's record: what the order needs of it. */
struct ordered {
    struct record record;
    _Atomic ticket ticket; /* changes: see order_repeat */
    ticket first_ticket;
    struct usage usage;
    bool has_met_rival;
    uint64_t likeness; /* equal for commands from one place that use the same bytes */
    struct ordered *next_dropped;
};

/* Call on a new queue. Returns false if memory ran out. */
bool order_start(struct queue *queue);

struct standing {
    ticket ticket;
    ticket superseded; /* by order_repeat, or 0 */
    bool any_gate;     /* some user event was not set yet */
    /* Earlier commands that nothing puts before this one, and that may use its memory. The caller releases each, and
     * frees the array. */
    size_t rival_count;
    void **rivals;
    bool has_lost_rival; /* there may be others, which there was no room to keep */
};

/* Keeps a reference to `command`, which may be NULL, until it has ended or is forgotten. */
struct standing order_add(const struct request *request, struct ordered *command);
/* Whatever races with a command races with the same command later in an in-order queue. So if one of this likeness is
 * pending there, and `is_same` agrees, it moves to the new place, and is returned as a reference. Where nothing could
 * come between the two, it keeps its ticket, and has no rivals that it has not met. Otherwise this does nothing, and
 * returns NULL. `is_same` runs with a lock held. */
void *order_repeat(const struct request *request, uint64_t likeness,
                   bool (*is_same)(const void *command, const void *data), const void *data, struct standing *standing);
/* The commands that have not been seen to end and may use the space, as rivals. */
struct standing order_users(uint64_t space);

void order_add_gate(cl_event event);
void order_open_gate(ticket gate, bool has_failed);

/* Whether a command with this place would surely come after `earlier`. */
bool order_follows(const struct request *request, ticket earlier);
/* Whether it can be made to wait for `earlier` with no risk of a hang: all that may hold that one up holds it up too.
 */
bool order_may_follow(const struct request *request, ticket earlier);
/* Whether a command that has not been seen to end may stall. */
bool order_any_stall(void);
/* Whether the host has seen every command end. */
bool order_all_ended(void);

/* A user event that is not set, and that a command with this place would surely wait for; or NULL. */
cl_event order_gate_before(const struct request *request);

ticket order_ticket(cl_event event);
/* The queue's commands so far; everything, if the queue is not known. */
struct tickets order_of_queue(cl_command_queue handle);
/* The command and all that it follows; everything, for ticket 0. */
struct tickets order_up_to(ticket command, bool inclusive);
/* What the return of a blocking write shows to have ended. */
struct tickets order_before_write(ticket write);
void order_end(const struct tickets *commands);
/* Lets go of the commands of a queue, or of all for NULL. They still give order. */
void order_forget(const struct queue *queue);

enum progress {
    PROGRESS_GATED, /* it may be waiting for a user event */
    PROGRESS_FREE,
    PROGRESS_ENDED, /* as the host knows */
    PROGRESS_LOST   /* it has left the window */
};
enum progress order_progress(ticket command);
