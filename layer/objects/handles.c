/* Many threads make and release objects at once, so the table is in shards. No two of their locks are held together,
 * except across a fork. */
#include "layer/objects/handles.h"

#include "common/locks.h"
#include "common/options.h"
#include "layer/process/record.h"

#include <utlist.h>

enum { SHARDS = 32, REMAINS_KEPT = 128 /* in each shard */, SIGHTINGS_KEPT = 32 };

struct entry {
    const void *handle, *owner;
    struct handle_facts facts;
    uint64_t dependants, pins;
    uint64_t era; /* of its type, when it died */
    bool was_lent, is_dead, is_inherited;
    struct entry *prev, *next; /* among the dead, the oldest first */
    UT_hash_handle hh;
};

static struct shard {
    _Alignas(64) struct lock lock;
    struct entry *table, *dead;
    size_t dead_count;
} shards[SHARDS];

static _Atomic uint64_t eras[HANDLE_TYPES];

/* Each thread keeps the handles that it has lately found held. They still are, while no object of their type has been
 * let go of. Events come and go too fast for that. */
struct sighting {
    const void *handle;
    enum handle_type type;
    uint64_t losses;
};

static _Thread_local struct sighting sightings[SIGHTINGS_KEPT];
static _Alignas(64) _Atomic uint64_t losses[HANDLE_TYPES];

static void count_loss(enum handle_type type) {
    if (type != HANDLE_EVENT) losses[type]++;
}

static void lock_all(void) {
    for (size_t i = 0; i < SHARDS; i++) lock_take_for_fork(&shards[i].lock);
}

static void unlock_all(void) {
    for (size_t i = 0; i < SHARDS; i++) lock_drop(&shards[i].lock);
}

static void inherit(void) {
    for (size_t i = 0; i < SHARDS; i++)
        for (struct entry *entry = shards[i].table; entry; entry = entry->hh.next) entry->is_inherited = true;
    unlock_all();
}

__attribute__((constructor(102))) static void start(void) {
    for (size_t i = 0; i < SHARDS; i++) lock_init(&shards[i].lock, LOCK_HANDLES);
    pthread_atfork(lock_all, unlock_all, inherit);
}

static unsigned hash_of(const void *handle) { return (unsigned)((uintptr_t)handle * 0x9e3779b97f4a7c15U >> 32); }
static struct shard *shard_of(const void *handle) { return &shards[(hash_of(handle) >> 24) % SHARDS]; }

/* Locks the handle's shard, whether or not it has an entry. */
static struct entry *enter(const void *handle) {
    struct shard *shard = shard_of(handle);
    struct entry *entry = NULL;
    lock_take(&shard->lock);
    HASH_FIND_BYHASHVALUE(hh, shard->table, &handle, sizeof handle, hash_of(handle), entry);
    return entry;
}

static void leave(const void *handle) { lock_drop(&shard_of(handle)->lock); }

static void revive(struct entry *entry) {
    struct shard *shard = shard_of(entry->handle);
    if (!entry->is_dead) return;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the list holds the entry, so it is not empty.
    DL_DELETE(shard->dead, entry);
    shard->dead_count--;
    entry->is_dead = false;
}

static void discard(struct entry *entry) {
    struct shard *shard = shard_of(entry->handle);
    revive(entry);
    if (entry->facts.references) count_loss(entry->facts.type);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): likewise.
    HASH_DELETE(hh, shard->table, entry);
    free(entry);
}

/* Returns the owner that it has thereby let go of, or NULL. */
static const void *die_if_unused(struct entry *entry) {
    struct shard *shard = shard_of(entry->handle);
    if (entry->is_dead || entry->facts.references || entry->dependants || entry->pins) return NULL;
    const void *owner = entry->owner;
    entry->owner = NULL;
    entry->is_dead = true;
    entry->era = eras[entry->facts.type];
    DL_APPEND(shard->dead, entry);
    if (++shard->dead_count > REMAINS_KEPT) discard(shard->dead);
    return owner;
}

static void let_go_of(const void *owner) {
    while (owner) {
        const void *handle = owner;
        struct entry *entry = enter(handle);
        owner = entry && entry->dependants && --entry->dependants == 0 ? die_if_unused(entry) : NULL;
        leave(handle);
    }
}

static enum handle_state state_of(const struct entry *entry) {
    if (!entry) return HANDLE_UNKNOWN;
    if (entry->facts.references) return HANDLE_HELD;
    if (entry->is_dead) return entry->era == eras[entry->facts.type] ? HANDLE_RELEASED : HANDLE_UNKNOWN;
    return entry->was_lent || entry->pins ? HANDLE_LENT : HANDLE_OUTLIVED;
}

static bool depend_on(const void *owner) {
    struct entry *entry = enter(owner);
    bool lives = entry && !entry->is_dead;
    if (lives) entry->dependants++;
    leave(owner);
    return lives;
}

static struct entry *new_entry(const void *handle) {
    struct entry *entry = malloc(sizeof *entry);
    if (!entry) return NULL;
    *entry = (struct entry){.handle = handle};
    HASH_ADD_BYHASHVALUE(hh, shard_of(handle)->table, handle, sizeof handle, hash_of(handle), entry);
    if (entry->hh.tbl) return entry;
    free(entry);
    return NULL;
}

void handles_add(enum handle_type type, const void *handle, const void *owner, const char *made_by, uint64_t bytes) {
    struct callers callers;
    callers_capture(&callers);
    if (owner && !depend_on(owner)) owner = NULL;
    struct entry *entry = enter(handle);
    const void *spare_owner = owner;
    if (!entry) entry = new_entry(handle);
    if (entry && entry->facts.references && entry->facts.type == type) {
        /* A device's default queue is made only once, and a region may be mapped twice. */
        entry->facts.references++;
    } else if (entry) {
        revive(entry);
        if (entry->facts.references) count_loss(entry->facts.type);
        spare_owner = entry->owner;
        entry->owner = owner;
        entry->facts =
            (struct handle_facts){type, .made_by = made_by, .references = 1, .bytes = bytes, .created = callers};
        entry->dependants = entry->pins = 0;
        entry->was_lent = entry->is_inherited = false;
    }
    leave(handle);
    let_go_of(spare_owner);
}

void handles_forget(const void *handle) {
    struct entry *entry = enter(handle);
    const void *owner = entry ? entry->owner : NULL;
    if (entry) discard(entry);
    leave(handle);
    let_go_of(owner);
}

void handles_forget_released(enum handle_type type) { eras[type]++; }

__attribute__((noinline)) static enum handle_state look_up(const void *handle, enum handle_type *type) {
    const struct entry *entry = enter(handle);
    enum handle_state state = state_of(entry);
    *type = entry ? entry->facts.type : HANDLE_NONE;
    if (state == HANDLE_HELD && *type != HANDLE_EVENT)
        sightings[hash_of(handle) % SIGHTINGS_KEPT] = (struct sighting){handle, *type, losses[*type]};
    leave(handle);
    return state;
}

static enum handle_state state_and_type(const void *handle, enum handle_type *type) {
    const struct sighting *seen = &sightings[hash_of(handle) % SIGHTINGS_KEPT];
    if (seen->handle != handle || !seen->type || seen->losses != losses[seen->type]) return look_up(handle, type);
    *type = seen->type;
    return HANDLE_HELD;
}

enum handle_state handles_state(enum handle_type type, const void *handle) {
    enum handle_type known = HANDLE_NONE;
    enum handle_state state = state_and_type(handle, &known);
    return known == type ? state : HANDLE_UNKNOWN;
}

enum handle_type handles_type(const void *handle) {
    enum handle_type known = HANDLE_NONE;
    enum handle_state state = state_and_type(handle, &known);
    return state == HANDLE_UNKNOWN || state == HANDLE_RELEASED ? HANDLE_NONE : known;
}

bool handles_describe(const void *handle, struct handle_facts *facts) {
    const struct entry *entry = enter(handle);
    if (entry) *facts = entry->facts;
    facts->state = state_of(entry);
    leave(handle);
    return facts->state != HANDLE_UNKNOWN;
}

void handles_retain(enum handle_type type, const void *handle) {
    struct callers callers = {0};
    if (options()->checks & KIND_BIT(KIND_LEAK)) callers_capture(&callers);
    struct entry *entry = enter(handle);
    if (entry && (entry->facts.type != type || entry->is_dead)) {
        /* The driver says that it lives, so the handle is another object's by now. */
        if (entry->is_dead) discard(entry);
    } else if (entry) {
        entry->facts.references++;
        entry->facts.changed = callers;
    }
    leave(handle);
}

bool handles_release(enum handle_type type, const void *handle) {
    /* Unwinding takes the dynamic linker's lock, which a thread that waits for this shard may hold. */
    struct callers callers;
    callers_capture(&callers);
    struct entry *entry = enter(handle);
    enum handle_state state = entry && entry->facts.type == type ? state_of(entry) : HANDLE_UNKNOWN;
    const void *owner = NULL;
    if (state == HANDLE_HELD && --entry->facts.references == 0) {
        count_loss(type);
        entry->facts.changed = callers;
        owner = die_if_unused(entry);
    }
    leave(handle);
    let_go_of(owner);
    return state <= HANDLE_HELD;
}

void handles_lend(const void *handle) {
    struct entry *entry = enter(handle);
    /* Something that is not followed here, such as a pending command, may keep it alive for any time. */
    if (entry && entry->is_dead) discard(entry);
    else if (entry) entry->was_lent = true;
    leave(handle);
}

void handles_pin(const void *handle) {
    struct entry *entry = enter(handle);
    if (entry && !entry->is_dead) entry->pins++;
    leave(handle);
}

void handles_unpin(const void *handle) {
    struct entry *entry = enter(handle);
    const void *owner = entry && entry->pins && --entry->pins == 0 ? die_if_unused(entry) : NULL;
    leave(handle);
    let_go_of(owner);
}

void handles_each_held(void (*visit)(const struct handle_facts *facts, void *data), void *data) {
    for (struct shard *shard = shards; shard < shards + SHARDS; shard++) {
        lock_take(&shard->lock);
        for (const struct entry *entry = shard->table; entry; entry = entry->hh.next)
            if (entry->facts.references && !entry->is_inherited) visit(&entry->facts, data);
        lock_drop(&shard->lock);
    }
}
