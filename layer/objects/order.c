/* Each of the latest commands has the set of those that it follows. A chain from one command to another leads only
 * through commands that are newer than the first, so the window loses no order among those that are in it. */
#include "layer/objects/order.h"

#include "common/options.h"
#include "layer/objects/elders.h"
#include "layer/objects/users.h"

#include <sys/param.h>
#include <utlist.h>

enum { WORDS = ORDER_WORDS, LIKENESSES_KEPT = 1024, OLDEST_JOINED = 64 };
_Static_assert(ORDER_WINDOW % 64 == 0 && !(ORDER_WINDOW & (ORDER_WINDOW - 1)), "a set is a ring of whole words");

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
    ticket open_end; /* its latest command, if that has no event and nobody is waiting for it; or 0 */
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
static size_t gates_in_window, gates_out_of_window;
static bool has_lost_stall; /* one has left the window */
static bool has_failed_gate;
static bool has_guessed; /* an unknown event was taken to follow everything, so a past may hold too much */

/* The latest command of each likeness. A look without the lock only says whether to take it. */
static struct latest {
    _Atomic uint64_t likeness;
    ticket ticket;
} latest[LIKENESSES_KEPT];

static void before_fork(void) { lock_take_for_fork(&lock); }
static void after_fork(void) { lock_drop(&lock); }
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(before_fork, after_fork, after_fork); }

static void put(struct tickets *set, ticket member) { set->bits[member / 64 % WORDS] |= (uint64_t)1 << member % 64; }
static void take(struct tickets *set, ticket member) {
    set->bits[member / 64 % WORDS] &= ~((uint64_t)1 << member % 64);
}

/* Moves the end of the set's window forward. */
static inline void slide(struct tickets *set, ticket newest) {
    uint64_t count = newest - set->newest;
    set->newest = newest;
    if (count == 1) take(set, newest);
    else if (count >= ORDER_WINDOW) memset(set->bits, 0, sizeof set->bits);
    else
        for (ticket first = newest - count + 1, run = 0; first <= newest; first += run) {
            run = MIN(newest + 1 - first, 64 - first % 64);
            set->bits[first / 64 % WORDS] &= ~(UINT64_MAX >> (64 - run) << first % 64);
        }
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
    return set->newest - member < ORDER_WINDOW && set->bits[member / 64 % WORDS] >> member % 64 & 1;
}

static struct slot *slot_of(ticket member) { return &slots[member % ORDER_WINDOW]; }
static bool in_window(ticket member) { return unended.newest - member < ORDER_WINDOW; }

/* The newest member of a set that is up to date, among those before `later`; or 0. */
static ticket newest_before(const uint64_t bits[WORDS], ticket later) {
    for (ticket at = later - 1; at && in_window(at); at = at < 64 ? 0 : at - at % 64 - 1) {
        uint64_t word = bits[at / 64 % WORDS] << (63 - at % 64);
        ticket found = word ? at - (ticket)__builtin_clzll(word) : 0;
        if (word) return in_window(found) ? found : 0;
    }
    return 0;
}

/* Returns the slot's reference. */
static struct ordered *vacate(struct slot *slot) {
    struct ordered *command = slot->command;
    users_remove(slot->past.newest, slot->track, &command->usage);
    slot->command = NULL;
    return command;
}

/* Releasing a command can end in a call to the driver, so it is done after unlocking. */
static void drop(struct slot *slot, struct ordered **dropped) {
    struct ordered *command = slot->command ? vacate(slot) : NULL;
    if (command) LL_PREPEND2(*dropped, command, next_dropped);
}

static void unlock_and_release(struct ordered *dropped) {
    lock_drop(&lock);
    for (struct ordered *next = NULL; dropped; dropped = next) {
        next = dropped->next_dropped;
        record_release(dropped);
    }
}

static void add_stall(ticket member) {
    if (in_window(member)) put(&stalls, member);
}

/* What holds up the oldest command, which is about to leave the window, still holds up those that follow it. */
static void bequeath_stall(void) {
    ticket oldest = unended.newest - (ORDER_WINDOW - 1);
    bool is_gate = holds(&gates, oldest);
    if (!is_gate && !(holds(&stalls, oldest) && holds(&unended, oldest))) return;
    gates_in_window -= is_gate;
    gates_out_of_window += is_gate;
    has_lost_stall = true;
    for (ticket each = oldest + 1; each <= unended.newest; each++)
        if (!holds(&stalls, each) && holds(&slot_of(each)->past, oldest)) add_stall(each);
}

static bool is_unknown(ticket awaited) { return !awaited || (has_lost_stall && !in_window(awaited)); }

/* The command follows `start`, which may be NULL. */
static struct slot *new_slot(const struct tickets *start, struct ordered **dropped) {
    ticket newest = unended.newest + 1;
    bequeath_stall();
    slide(&stalls, newest);
    slide(&unended, newest);
    slide(&gates, newest);
    put(&unended, newest);
    for (size_t i = 0; i < ORDER_TRACKS; i++) unended.tracks[i] = newest;
    struct slot *slot = slot_of(newest);
    if (slot->command) elders_add(vacate(slot), slot->queue, slot->track, dropped);
    if (start) slot->past = *start;
    else slot->past = (struct tickets){.newest = newest};
    slide(&slot->past, newest);
    put(&slot->past, newest);
    slot->queue = NULL;
    slot->gate = NULL;
    return slot;
}

static void follow(struct tickets *past, ticket earlier) {
    if (!earlier) join(past, unended);
    else if (in_window(earlier)) join(past, slot_of(earlier)->past);
    else cover_tracks(past, earlier);
}

static void add_to_queue(struct tickets *past, const struct queue *queue, struct queue_order *order,
                         const struct request *request) {
    past->tracks[order->track] = order->commands.tracks[order->track] = past->newest;
    if (request->is_barrier || !queue->is_loose) order->barrier = past->newest;
    order->open_end = request->event || request->is_buffered ? 0 : past->newest;
    slide(&order->commands, past->newest);
    put(&order->commands, past->newest);
    if (queue->is_loose || request->wait_count) join(&order->commands, *past);
}

static void find_rivals(const struct tickets *past, const struct usage *usage, struct standing *standing) {
    uint64_t bits[WORDS], any = 0;
    for (size_t i = 0; i < WORDS; i++) any |= bits[i] = unended.bits[i] & ~past->bits[i];
    for (ticket each = any && users_narrow(bits, usage) ? unended.newest + 1 : 0;
         each && (each = newest_before(bits, each));) {
        struct ordered *rival = slot_of(each)->command;
        if (HOLDS(rival) && usage_may_clash(&rival->usage, usage)) standing_add_rival(standing, rival);
    }
    elders_find_rivals(past, usage, standing);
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

static struct latest *latest_like(uint64_t likeness, const struct request *request) {
    return &latest[(likeness + ((uintptr_t)request->queue * 0x9e3779b97f4a7c15U >> 32)) % LIKENESSES_KEPT];
}

struct placement {
    const struct request *request;
    struct queue *queue; /* a reference, or NULL */
    ticket *awaited;
    struct ordered *dropped;
};

static void begin_placing(struct placement *placement, const struct request *request) {
    ticket *awaited = request->wait_count && request->wait_list ? malloc(request->wait_count * sizeof *awaited) : NULL;
    for (cl_uint i = 0; awaited && i < request->wait_count; i++) awaited[i] = order_ticket(request->wait_list[i]);
    *placement = (struct placement){request, queue_given(request->queue), awaited, NULL};
    lock_take(&lock);
}

static void end_placing(struct placement *placement, ticket given) {
    unlock_and_release(placement->dropped);
    if (given && placement->request->event) give_ticket(*placement->request->event, given);
    if (placement->awaited) free(placement->awaited);
    record_release(placement->queue);
}

/* Takes over a reference to `command`, which is NULL if the queue is. */
static void place(struct placement *placement, struct ordered *command, struct standing *standing) {
    const struct request *request = placement->request;
    const struct queue *queue = placement->queue;
    struct queue_order *order = queue ? order_of(queue) : NULL;
    bool follows_queue = queue && (!queue->is_loose || request->follows_queue);
    struct slot *slot = new_slot(follows_queue ? &order->commands : NULL, &placement->dropped);
    bool may_stall = request->may_stall || !queue || (order->barrier && is_unknown(order->barrier));
    for (cl_uint i = 0; i < request->wait_count; i++) {
        ticket earlier = placement->awaited ? placement->awaited[i] : 0;
        follow(&slot->past, earlier);
        may_stall |= is_unknown(earlier);
        has_guessed |= !earlier;
    }
    has_guessed |= !queue || queue->out_of_order != queue->is_loose;
    if (may_stall) add_stall(unended.newest);
    if (!queue || (!follows_queue && order->barrier)) follow(&slot->past, queue ? order->barrier : 0);
    standing->ticket = unended.newest;
    standing->any_gate = gates_in_window || gates_out_of_window;
    if (queue && command) {
        struct latest *like = latest_like(command->likeness, request);
        if (!command->first_ticket) command->first_ticket = standing->ticket;
        atomic_store_explicit(&like->likeness, command->likeness, memory_order_relaxed);
        atomic_store_explicit(&command->ticket, like->ticket = standing->ticket, memory_order_relaxed);
        slot->queue = queue;
        slot->track = order->track;
        slot->command = command;
        find_rivals(&slot->past, &command->usage, standing);
        command->has_met_rival = standing->rival_count > 0;
        users_add(standing->ticket, slot->track, &command->usage);
    }
    if (queue) add_to_queue(&slot->past, queue, order, request);
    if (request->is_buffered) slide(&buffered, standing->ticket), put(&buffered, standing->ticket);
}

struct standing order_add(const struct request *request, struct ordered *command) {
    struct placement placement;
    struct standing standing = {0};
    begin_placing(&placement, request);
    place(&placement, placement.queue ? record_retain(command) : NULL, &standing);
    end_placing(&placement, standing.ticket);
    return standing;
}

/* A ticket that is kept must not be about to leave the window, and each repeat of a race is to be counted. */
static bool joins_open_end(const struct placement *placement, const struct ordered *command) {
    const struct request *request = placement->request;
    return order_of(placement->queue)->open_end == command->ticket &&
           unended.newest - command->ticket < OLDEST_JOINED && !command->has_met_rival && !request->event &&
           !request->wait_count && !request->is_buffered && !request->may_stall && !has_guessed;
}

/* While a user event is open, the host may yet put the later one in order with a rival, and not the earlier. */
void *order_repeat(const struct request *request, uint64_t likeness,
                   bool (*is_same)(const void *command, const void *data), const void *data,
                   struct standing *standing) {
    const struct latest *like = latest_like(likeness, request);
    if (atomic_load_explicit(&like->likeness, memory_order_relaxed) != likeness || options()->no_shortcuts) return NULL;
    struct placement placement;
    begin_placing(&placement, request);
    struct slot *slot = slot_of(like->ticket);
    bool repeats = slot->command && slot->queue == placement.queue && placement.queue &&
                   !placement.queue->out_of_order && !gates_in_window && !gates_out_of_window &&
                   is_same(slot->command, data);
    *standing = (struct standing){.superseded = repeats ? slot->past.newest : 0};
    struct ordered *command = repeats ? record_retain(slot->command) : NULL;
    if (repeats && joins_open_end(&placement, command)) standing->ticket = standing->superseded;
    else if (repeats) place(&placement, vacate(slot), standing);
    end_placing(&placement, standing->ticket);
    return command;
}

struct standing order_users(uint64_t space) {
    struct standing standing = {0};
    lock_take(&lock);
    find_rivals(&(struct tickets){0}, &(struct usage){.written_spaces = (uint64_t)1 << space % 64}, &standing);
    lock_drop(&lock);
    return standing;
}

void order_add_gate(cl_event event) {
    struct ordered *dropped = NULL;
    lock_take(&lock);
    ticket gate = new_slot(NULL, &dropped)->past.newest;
    slot_of(gate)->gate = event;
    put(&gates, gate);
    gates_in_window++;
    unlock_and_release(dropped);
    give_ticket(event, gate);
}

void order_open_gate(ticket gate, bool has_failed) {
    lock_take(&lock);
    if (has_failed) add_stall(gate);
    has_failed_gate |= has_failed;
    gates_in_window -= holds(&gates, gate);
    if (in_window(gate)) take(&gates, gate);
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
        if (earlier && in_window(earlier)) put(&past, earlier);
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
    lock_take(&lock);
    slide(&past, unended.newest);
    if (queue && !has_guessed) join(&past, queued);
    /* A failure ends the commands that depend on it, whatever else they wait for. */
    for (size_t i = 0; i < WORDS; i++) past.bits[i] &= gates.bits[i];
    ticket found = has_failed_gate ? 0 : newest_before(past.bits, unended.newest + 1);
    cl_event gate = found ? slot_of(found)->gate : NULL;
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
    if (queue) order_of(queue)->open_end = 0;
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
    if (command && !inclusive) take(&past, command);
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
        for (uint64_t bits = unended.bits[word] & ended.bits[word]; bits; bits &= bits - 1)
            drop(&slots[word * 64 + (size_t)__builtin_ctzll(bits)], &dropped);
        unended.bits[word] &= ~ended.bits[word];
    }
    elders_end(&ended, &dropped);
    unlock_and_release(dropped);
}

void order_forget(const struct queue *queue) {
    struct ordered *dropped = NULL;
    lock_take(&lock);
    for (size_t word = 0; word < WORDS; word++) {
        for (uint64_t bits = unended.bits[word]; bits; bits &= bits - 1) {
            struct slot *slot = &slots[word * 64 + (size_t)__builtin_ctzll(bits)];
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
