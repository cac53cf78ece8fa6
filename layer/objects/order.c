/* Each of the latest commands has the set of those that it follows. A chain from one command to another leads only
 * through commands that are newer than the first, so the window loses no order among those that are in it. */
#include "layer/objects/order.h"

#include "layer/objects/elders.h"

#include <utlist.h>

enum { WORDS = ORDER_WINDOW / 64 };
_Static_assert(ORDER_WINDOW % 64 == 0, "a set is whole words");

struct slot {
    struct tickets past; /* itself included */
    const struct queue *queue;
    struct ordered *command;
    unsigned track;
    cl_event gate;
};

struct queue_order {
    struct tickets commands; /* with all that they follow */
    ticket barrier;
    unsigned track;
};

static const struct attachment_key key = {.size = sizeof(struct queue_order)};

bool order_start(struct queue *queue) {
    static atomic_uint queues;
    struct queue_order *order = record_attach(queue, &key);
    if (order) order->track = queues++ % ORDER_TRACKS;
    return order;
}

static struct queue_order *order_of(const struct queue *queue) { return record_attached(queue, &key); }

static struct lock lock = LOCK(LOCK_ORDER);
static struct slot slots[ORDER_WINDOW];
/* All end at the newest ticket. A stall is a command that may wait, or fail, for a reason that is not in the window. */
static struct tickets unended, gates, stalls, buffered;
static size_t gates_out_of_window;
static bool has_lost_stall; /* one has left the window */
static bool has_failed_gate;
static bool has_guessed; /* an unknown event was taken to follow everything, so a past may hold too much */

static void before_fork(void) { lock_take_for_fork(&lock); }
static void after_fork(void) { lock_drop(&lock); }
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(before_fork, after_fork, after_fork); }

/* Moves the end of the set's window forward. */
static void slide(struct tickets *set, ticket newest) {
    uint64_t words = (newest - set->newest) / 64, bits = (newest - set->newest) % 64;
    for (size_t i = WORDS; i-- > 0;) {
        uint64_t high = i >= words ? set->bits[i - words] : 0, low = i > words ? set->bits[i - words - 1] : 0;
        set->bits[i] = bits ? high << bits | low >> (64 - bits) : high;
    }
    set->newest = newest;
}

static void join(struct tickets *set, struct tickets older) {
    slide(&older, set->newest);
    for (size_t i = 0; i < WORDS; i++) set->bits[i] |= older.bits[i];
    for (size_t i = 0; i < ORDER_TRACKS; i++)
        if (older.tracks[i] > set->tracks[i]) set->tracks[i] = older.tracks[i];
}

/* What a command before the window follows is not known any more, so it counts as following all that is older. */
static void cover_tracks(struct tickets *set, ticket newest) {
    for (size_t i = 0; i < ORDER_TRACKS; i++)
        if (newest > set->tracks[i]) set->tracks[i] = newest;
}

static bool holds(const struct tickets *set, ticket member) {
    uint64_t age = set->newest - member;
    return age < ORDER_WINDOW && set->bits[age / 64] >> age % 64 & 1;
}

static struct slot *slot_of(ticket member) { return &slots[member % ORDER_WINDOW]; }
static bool in_window(ticket member) { return unended.newest - member < ORDER_WINDOW; }

/* Takes the newest member out of `*bits`, which is a part of one word of a set that is up to date. */
static struct slot *take_slot(uint64_t *bits, size_t word) {
    size_t age = word * 64 + (size_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return slot_of(unended.newest - age);
}

/* Releasing a command can end in a call to the driver, so it is done after unlocking. */
static void drop(struct slot *slot, struct ordered **dropped) {
    if (slot->command) LL_PREPEND2(*dropped, slot->command, next_dropped);
    slot->command = NULL;
}

static void unlock_and_release(struct ordered *dropped) {
    lock_drop(&lock);
    for (struct ordered *next = NULL; dropped; dropped = next) {
        next = dropped->next_dropped;
        record_release(dropped);
    }
}

static void add_stall(ticket member) {
    uint64_t age = stalls.newest - member;
    if (age < ORDER_WINDOW) stalls.bits[age / 64] |= (uint64_t)1 << age % 64;
}

/* What holds up the oldest command, which is about to leave the window, still holds up those that follow it. */
static void bequeath_stall(void) {
    if (!((gates.bits[WORDS - 1] | (stalls.bits[WORDS - 1] & unended.bits[WORDS - 1])) >> 63)) return;
    ticket oldest = unended.newest - (ORDER_WINDOW - 1);
    has_lost_stall = true;
    for (ticket each = oldest + 1; each <= unended.newest; each++)
        if (!holds(&stalls, each) && holds(&slot_of(each)->past, oldest)) add_stall(each);
}

static bool is_unknown(ticket awaited) { return !awaited || (has_lost_stall && !in_window(awaited)); }

static struct slot *new_slot(struct ordered **dropped) {
    ticket newest = unended.newest + 1;
    bequeath_stall();
    slide(&stalls, newest);
    gates_out_of_window += gates.bits[WORDS - 1] >> 63;
    slide(&unended, newest);
    slide(&gates, newest);
    unended.bits[0] |= 1;
    cover_tracks(&unended, newest);
    struct slot *slot = slot_of(newest);
    if (slot->command) elders_add(slot->command, slot->queue, slot->track, dropped);
    *slot = (struct slot){.past = {.newest = newest, .bits = {1}}};
    return slot;
}

static void follow(struct tickets *past, ticket earlier) {
    if (!earlier) join(past, unended);
    else if (in_window(earlier)) join(past, slot_of(earlier)->past);
    else cover_tracks(past, earlier);
}

static void follow_queue(struct tickets *past, struct queue *queue, const struct request *request) {
    struct queue_order *order = order_of(queue);
    if (!queue->is_loose || request->follows_queue) join(past, order->commands);
    else if (order->barrier) follow(past, order->barrier);
}

static void add_to_queue(struct tickets *past, struct queue *queue, const struct request *request) {
    struct queue_order *order = order_of(queue);
    past->tracks[order->track] = past->newest;
    if (request->is_barrier || !queue->is_loose) order->barrier = past->newest;
    struct tickets earlier = order->commands;
    order->commands = *past;
    if (queue->is_loose) join(&order->commands, earlier);
}

static void find_rivals(const struct tickets *past, uint64_t used, uint64_t written, struct standing *standing) {
    for (size_t word = 0; word < WORDS; word++) {
        for (uint64_t bits = unended.bits[word] & ~past->bits[word]; bits;) {
            struct ordered *rival = take_slot(&bits, word)->command;
            if (!rival || !(rival->used_spaces & written || rival->written_spaces & used)) continue;
            standing_add_rival(standing, rival);
        }
    }
    elders_find_rivals(past, used, written, standing);
}

static bool meets_gate(struct tickets set) {
    uint64_t shared = gates_out_of_window;
    if (set.newest != gates.newest) slide(&set, gates.newest);
    for (size_t i = 0; i < WORDS; i++) shared |= set.bits[i] & gates.bits[i];
    return shared != 0;
}

ticket order_ticket(cl_event event) {
    struct event *record = event_find(event);
    ticket found = record ? record->ticket : 0;
    record_release(record);
    return found;
}

static void give_ticket(cl_event event, ticket given) {
    struct event *record = event ? event_add(event) : NULL;
    if (record) record->ticket = given;
}

struct standing order_add(const struct request *request, struct ordered *command) {
    struct queue *queue = queue_find(request->queue);
    ticket *awaited = request->wait_count && request->wait_list ? calloc(request->wait_count, sizeof *awaited) : NULL;
    for (cl_uint i = 0; awaited && i < request->wait_count; i++) awaited[i] = order_ticket(request->wait_list[i]);

    struct ordered *dropped = NULL;
    lock_take(&lock);
    struct slot *slot = new_slot(&dropped);
    bool may_stall = request->may_stall || !queue || (order_of(queue)->barrier && is_unknown(order_of(queue)->barrier));
    for (cl_uint i = 0; i < request->wait_count; i++) {
        ticket earlier = awaited ? awaited[i] : 0;
        follow(&slot->past, earlier);
        may_stall |= is_unknown(earlier);
        has_guessed |= !earlier;
    }
    has_guessed |= !queue || queue->out_of_order != queue->is_loose;
    if (may_stall) add_stall(unended.newest);
    if (queue) follow_queue(&slot->past, queue, request);
    else follow(&slot->past, 0);
    struct standing standing = {.ticket = unended.newest, .any_gate = meets_gate(gates)};
    if (command && queue) {
        command->ticket = standing.ticket;
        slot->queue = queue;
        slot->track = order_of(queue)->track;
        slot->command = record_retain(command);
        find_rivals(&slot->past, command->used_spaces, command->written_spaces, &standing);
    }
    if (queue) add_to_queue(&slot->past, queue, request);
    if (request->is_buffered) slide(&buffered, standing.ticket), buffered.bits[0] |= 1;
    unlock_and_release(dropped);

    if (request->event) give_ticket(*request->event, standing.ticket);
    free(awaited);
    record_release(queue);
    return standing;
}

struct standing order_users(uint64_t space) {
    struct standing standing = {0};
    lock_take(&lock);
    find_rivals(&(struct tickets){0}, 0, (uint64_t)1 << space % 64, &standing);
    lock_drop(&lock);
    return standing;
}

void order_add_gate(cl_event event) {
    struct ordered *dropped = NULL;
    lock_take(&lock);
    ticket gate = new_slot(&dropped)->past.newest;
    slot_of(gate)->gate = event;
    gates.bits[0] |= 1;
    unlock_and_release(dropped);
    give_ticket(event, gate);
}

void order_open_gate(ticket gate, bool has_failed) {
    lock_take(&lock);
    if (has_failed) add_stall(gate);
    has_failed_gate |= has_failed;
    uint64_t age = gates.newest - gate;
    if (in_window(gate)) gates.bits[age / 64] &= ~((uint64_t)1 << age % 64);
    else if (gates_out_of_window) gates_out_of_window--;
    lock_drop(&lock);
}

/* What a command with this place would surely follow. */
static struct tickets sure_past(const struct request *request) {
    struct queue *queue = queue_find(request->queue);
    struct tickets past = {0};
    for (cl_uint i = 0; i <= request->wait_count; i++) {
        ticket earlier = i < request->wait_count && request->wait_list ? order_ticket(request->wait_list[i]) : 0;
        lock_take(&lock);
        if (i == request->wait_count && queue) earlier = order_of(queue)->barrier;
        slide(&past, unended.newest);
        uint64_t age = past.newest - earlier;
        if (earlier && age < ORDER_WINDOW) past.bits[age / 64] |= (uint64_t)1 << age % 64;
        if (earlier && !has_guessed) follow(&past, earlier);
        lock_drop(&lock);
    }
    record_release(queue);
    return past;
}

bool order_follows(const struct request *request, ticket earlier) {
    struct tickets past = sure_past(request);
    return earlier && holds(&past, earlier);
}

bool order_may_follow(const struct request *request, ticket earlier) {
    struct tickets past = sure_past(request), needed = {0};
    if (!earlier || holds(&past, earlier)) return earlier != 0;
    lock_take(&lock);
    uint64_t risks = !in_window(earlier);
    slide(&past, unended.newest);
    slide(&needed, unended.newest);
    follow(&needed, earlier);
    for (size_t i = 0; i < WORDS; i++)
        risks |= needed.bits[i] & ~past.bits[i] & (gates.bits[i] | (stalls.bits[i] & unended.bits[i]));
    lock_drop(&lock);
    return !risks;
}

cl_event order_gate_before(const struct request *request) {
    struct tickets past = sure_past(request), queued = {0};
    if (request->follows_queue) queued = order_of_queue(request->queue);
    struct queue *queue = request->follows_queue ? queue_find(request->queue) : NULL;
    cl_event gate = NULL;
    lock_take(&lock);
    slide(&past, unended.newest);
    if (queue && !has_guessed) join(&past, queued);
    /* A failure ends the commands that depend on it, whatever else they wait for. */
    for (size_t word = 0; !gate && !has_failed_gate && word < WORDS; word++) {
        uint64_t bits = past.bits[word] & gates.bits[word];
        if (bits) gate = take_slot(&bits, word)->gate;
    }
    lock_drop(&lock);
    record_release(queue);
    return gate;
}

bool order_all_ended(void) {
    uint64_t any = 0;
    lock_take(&lock);
    for (size_t i = 0; i < WORDS; i++) any |= unended.bits[i];
    lock_drop(&lock);
    return !any;
}

bool order_any_stall(void) {
    uint64_t any = 0;
    lock_take(&lock);
    for (size_t i = 0; i < WORDS; i++) any |= stalls.bits[i] & unended.bits[i];
    lock_drop(&lock);
    return any != 0;
}

struct tickets order_of_queue(cl_command_queue handle) {
    struct queue *queue = queue_find(handle);
    lock_take(&lock);
    struct tickets commands = queue ? order_of(queue)->commands : unended;
    lock_drop(&lock);
    record_release(queue);
    return commands;
}

struct tickets order_up_to(ticket command, bool inclusive) {
    struct tickets past = {0};
    lock_take(&lock);
    if (!command) past = unended;
    else if (in_window(command)) past = slot_of(command)->past;
    else cover_tracks(&past, command);
    lock_drop(&lock);
    if (command && !inclusive) past.bits[0] &= ~(uint64_t)1;
    return past;
}

struct tickets order_before_write(ticket write) {
    struct tickets past = order_up_to(write, false);
    lock_take(&lock);
    struct tickets writes = buffered;
    lock_drop(&lock);
    if (writes.newest > past.newest) slide(&past, writes.newest);
    slide(&writes, past.newest);
    for (size_t i = 0; i < WORDS; i++) past.bits[i] &= ~writes.bits[i];
    return past;
}

void order_end(const struct tickets *commands) {
    struct tickets ended = *commands;
    struct ordered *dropped = NULL;
    lock_take(&lock);
    slide(&ended, unended.newest);
    for (size_t word = 0; word < WORDS; word++) {
        for (uint64_t bits = unended.bits[word] & ended.bits[word]; bits;) drop(take_slot(&bits, word), &dropped);
        unended.bits[word] &= ~ended.bits[word];
    }
    elders_end(&ended, &dropped);
    unlock_and_release(dropped);
}

void order_forget(const struct queue *queue) {
    struct ordered *dropped = NULL;
    lock_take(&lock);
    for (size_t word = 0; word < WORDS; word++) {
        for (uint64_t bits = unended.bits[word]; bits;) {
            struct slot *slot = take_slot(&bits, word);
            if (!queue || slot->queue == queue) drop(slot, &dropped);
        }
    }
    elders_forget(queue, &dropped);
    unlock_and_release(dropped);
}

enum progress order_progress(ticket command) {
    enum progress progress = PROGRESS_FREE;
    lock_take(&lock);
    if (!in_window(command)) progress = PROGRESS_LOST;
    else if (!holds(&unended, command)) progress = PROGRESS_ENDED;
    else if (meets_gate(slot_of(command)->past)) progress = PROGRESS_GATED;
    lock_drop(&lock);
    return progress;
}
