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
}

void *record_new(size_t size, void (*destroy)(void *record)) {
    struct record *record = calloc(1, size);
    if (!record) return NULL;
    atomic_init(&record->references, 1);
    record->destroy = destroy;
    return record;
}

void *record_retain(void *record) {
    if (record) atomic_fetch_add_explicit(&((struct record *)record)->references, 1, memory_order_relaxed);
    return record;
}

void record_release(void *record) {
    struct record *self = record;
    if (!self || atomic_fetch_sub(&self->references, 1) != 1) return;
    if (self->published) {
        lock_take(&lock);
        unlist(self);
        lock_drop(&lock);
    }
    for (struct attachment *latest = self->attachments; latest; latest = self->attachments) {
        if (latest->key->destroy) latest->key->destroy(latest->data, self);
        self->attachments = latest->next;
        free(latest);
    }
    if (self->destroy) self->destroy(self);
    free(self);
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
    self->published = true;
    self->type = type;
    self->key = handle;
    HASH_ADD_BYHASHVALUE(hh, tables[type], key, sizeof handle, hash_of(handle), self);
    bool listed = self->hh.tbl != NULL;
    if (!listed) self->key = NULL;
    lock_drop(&lock);
    return listed;
}

bool record_publish(void *record, enum record_type type, const void *handle) {
    if (!record) {
        record_unlist(type, handle);
        return false;
    }
    atomic_store(&((struct record *)record)->held, 1);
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
    /* The caller's own reference remains. */
    if (held == 1) self->references--;
    return held == 1;
}

void record_let_go(enum record_type type, const void *handle) {
    void *record = record_find(type, handle);
    record_drop(record);
    record_release(record);
}
