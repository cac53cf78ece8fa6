/* What all records share: a count of references, and a table from the driver's handles to records. Each record starts
 * with a `struct record`, so these functions take any of them. All are safe under threads. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

enum record_type {
    RECORD_CONTEXT,
    RECORD_QUEUE,
    RECORD_MEMORY,
    RECORD_PROGRAM,
    RECORD_KERNEL,
    RECORD_EVENT,
    RECORD_COMMAND_BUFFER,
    RECORD_TYPES
};

struct record {
    atomic_uint references;
    atomic_uint held; /* the application's references to the handle, which together own one of `references` */
    void (*destroy)(void *record);
    struct attachment *_Atomic attachments;
    atomic_bool is_listed;
    enum record_type type;
    const void *key; /* the handle, while the record is in the table */
    UT_hash_handle hh;
};

/* A zeroed record of `size` bytes with one reference, or NULL. `destroy` frees what it owns, but not the record. */
void *record_new(size_t size, void (*destroy)(void *record));
/* Both accept NULL. record_retain returns its argument. */
static inline void *record_retain(void *record) {
    if (record) atomic_fetch_add_explicit(&((struct record *)record)->references, 1, memory_order_relaxed);
    return record;
}

void record_destroy(struct record *record);

static inline void record_release(void *record) {
    if (record && atomic_fetch_sub(&((struct record *)record)->references, 1) == 1) record_destroy(record);
}

/* How a module keeps data of its own with a record, which need not know of it. The key's address names the data. */
struct attachment_key {
    size_t size;
    const void *initial; /* what the data starts as, or NULL for zeros */
    /* Frees what the data owns, or is NULL. It runs before the record's own `destroy`, and before those of earlier
     * attachments. */
    void (*destroy)(void *data, void *record);
};

/* The data, which lives as long as the record; or NULL if there is none yet. */
void *record_attached(const void *record, const struct attachment_key *key);
/* Likewise, but makes it if need be. NULL if memory ran out. */
void *record_attach(void *record, const struct attachment_key *key);

/* Lists a new record under its handle, in place of any other, and gives the caller's reference to the application.
 * If memory runs out, it releases the record and returns false. A record stays listed until it dies, because a query
 * can hand the application a handle that it has released. A NULL record only unlists the handle. */
bool record_publish(void *record, enum record_type type, const void *handle);
/* Likewise, but the caller keeps its reference, whatever the result. */
bool record_list(void *record, enum record_type type, const void *handle);
/* Returns a reference, for the caller to release, or NULL. */
void *record_find(enum record_type type, const void *handle);
/* Likewise, and mostly with no lock, for a handle that the application has given to the call that this thread is in:
 * no other thread may release that one before the call has begun. */
void *record_find_given(enum record_type type, const void *handle);
/* Takes whatever is listed under the handle out of the table. */
void record_unlist(enum record_type type, const void *handle);
/* Calls `visit` on each listed record of a type, with the table locked. */
void record_each(enum record_type type, void (*visit)(void *record));

/* Follows a clRetain call that succeeded. */
void record_hold(enum record_type type, const void *handle);
/* Precedes a clRelease call. The caller has a reference of its own, or passes NULL. Returns whether this was the
 * application's last. */
bool record_drop(void *record);
/* The same by handle, where nothing else is to be done. */
void record_let_go(enum record_type type, const void *handle);
