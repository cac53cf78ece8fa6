/* Counted records, and the tables that find them by the driver's handles. */
#include "layer/process/record.h"

#include "common/locks.h"

struct attachment {
    struct attachment *next;
    const struct attachment_key *key;
    max_align_t data[];
};

static struct lock lock = LOCK(LOCK_RECORDS);
static struct record *tables[RECORD_TYPES];

/* Each thread keeps its latest look-ups of records that the application held. They are good until the era of their type
 * changes, which it does when any such record leaves the table or the application's hands. */
enum { LOOK_UPS_KEPT = 32 };

struct look_up {
    const void *handle;
    struct record *record;
    uint64_t era;
};

static struct { _Alignas(64) _Atomic uint64_t count; } eras[RECORD_TYPES];

static uint64_t era_of(enum record_type type) { return (eras[type].count + 1) * RECORD_TYPES + type; }

static void end_era(enum record_type type) {
    if (type != RECORD_EVENT) eras[type].count++;
}

static void before_fork(void) { lock_take_for_fork(&lock); }
static void after_fork(void) { lock_drop(&lock); }

/* A child of fork may release what it inherited, so it must not inherit a lock that is held. */
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(before_fork, after_fork, after_fork); }

/* Handles are aligned pointers, so one multiplication spreads them well enough. */
static unsigned hash_of(const void *handle) { return (unsigned)((uintptr_t)handle * 0x9e3779b97f4a7c15U >> 32); }

static struct record *look_up(enum record_type type, const void *handle) {
    struct record *record = NULL;
    HASH_FIND_BYHASHVALUE(hh, tables[type], &handle, sizeof handle, hash_of(handle), record);
    return record;
}

static void unlist(struct record *record) {
    if (!record || !record->key) return;
    HASH_DELETE(hh, tables[record->type], record);
    record->key = NULL;
    if (record->held) end_era(record->type);
    atomic_store_explicit(&record->is_listed, false, memory_order_release);
}

/* Not by calloc, which passes over the thread's cache of blocks and so takes a lock. */
void *record_new(size_t size, void (*destroy)(void *record)) {
    struct record *record = malloc(size);
    if (!record) return NULL;
    *record = (struct record){.references = 1, .destroy = destroy};
    memset(record + 1, 0, size - sizeof *record);
    return record;
}

void record_destroy(struct record *record) {
    if (record->is_listed) {
        lock_take(&lock);
        unlist(record);
        lock_drop(&lock);
    }
    for (struct attachment *latest = record->attachments; latest; latest = record->attachments) {
        if (latest->key->destroy) latest->key->destroy(latest->data, record);
        record->attachments = latest->next;
        free(latest);
    }
    if (record->destroy) record->destroy(record);
    free(record);
}

static void *find_among(struct attachment *list, const struct attachment_key *key) {
    while (list && list->key != key) list = list->next;
    return list ? list->data : NULL;
}

void *record_attached(const void *record, const struct attachment_key *key) {
    return find_among(((const struct record *)record)->attachments, key);
}

/* The list only grows at its head, so it needs no lock. */
void *record_attach(void *record, const struct attachment_key *key) {
    struct record *self = record;
    struct attachment *head = self->attachments, *made = NULL;
    void *found = NULL;
    while (!(found = find_among(head, key))) {
        if (!made && !(made = calloc(1, sizeof *made + key->size))) return NULL;
        if (key->initial) memcpy(made->data, key->initial, key->size);
        made->key = key;
        made->next = head;
        if (atomic_compare_exchange_strong(&self->attachments, &head, made)) return made->data;
    }
    free(made);
    return found;
}

bool record_list(void *record, enum record_type type, const void *handle) {
    struct record *self = record;
    lock_take(&lock);
    unlist(look_up(type, handle));
    self->type = type;
    self->key = handle;
    HASH_ADD_BYHASHVALUE(hh, tables[type], key, sizeof handle, hash_of(handle), self);
    bool listed = self->hh.tbl != NULL;
    if (!listed) self->key = NULL;
    atomic_store_explicit(&self->is_listed, listed, memory_order_release);
    lock_drop(&lock);
    return listed;
}

bool record_publish(void *record, enum record_type type, const void *handle) {
    if (!record) {
        record_unlist(type, handle);
        return false;
    }
    atomic_store_explicit(&((struct record *)record)->held, 1, memory_order_relaxed);
    if (record_list(record, type, handle)) return true;
    record_release(record);
    return false;
}

/* A record whose count has reached 0 is listed for a moment more, and must not come back to life. */
static bool retain_if_alive(struct record *record) {
    unsigned count = atomic_load(&record->references);
    while (count && !atomic_compare_exchange_weak(&record->references, &count, count + 1)) {
    }
    return count != 0;
}

void *record_find(enum record_type type, const void *handle) {
    lock_take(&lock);
    struct record *record = look_up(type, handle);
    if (record && !retain_if_alive(record)) record = NULL;
    lock_drop(&lock);
    return record;
}

void *record_find_given(enum record_type type, const void *handle) {
    static _Thread_local struct look_up latest[LOOK_UPS_KEPT];
    struct look_up *kept = &latest[hash_of(handle) % LOOK_UPS_KEPT];
    uint64_t era = era_of(type);
    if (kept->handle == handle && kept->era == era) return record_retain(kept->record);
    struct record *record = record_find(type, handle);
    if (record && record->held && type != RECORD_EVENT) *kept = (struct look_up){handle, record, era};
    return record;
}

void record_unlist(enum record_type type, const void *handle) {
    lock_take(&lock);
    unlist(look_up(type, handle));
    lock_drop(&lock);
}

void record_each(enum record_type type, void (*visit)(void *record)) {
    lock_take(&lock);
    for (struct record *record = tables[type]; record; record = record->hh.next) visit(record);
    lock_drop(&lock);
}

void record_hold(enum record_type type, const void *handle) {
    struct record *record = record_find(type, handle);
    /* The first of the application's references keeps the one that was just taken. */
    if (record && atomic_fetch_add(&record->held, 1) != 0) record_release(record);
}

bool record_drop(void *record) {
    struct record *self = record;
    unsigned held = self ? atomic_load(&self->held) : 0;
    while (held && !atomic_compare_exchange_weak(&self->held, &held, held - 1)) {
    }
    if (held != 1) return false;
    end_era(self->type);
    /* The caller's own reference remains. */
    self->references--;
    return true;
}

void record_let_go(enum record_type type, const void *handle) {
    void *record = record_find(type, handle);
    record_drop(record);
    record_release(record);
}
