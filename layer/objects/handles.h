/* The application's own references to objects of every type, with the places that made and released them. The last few
 * thousand that were released stay known, until the driver gives their handles to new objects. Safe under threads, and
 * nothing here calls the driver. */
#pragma once

#include "layer/process/callers.h"

enum handle_state {
    HANDLE_UNKNOWN,
    HANDLE_HELD,
    HANDLE_LENT,     /* released, but a query or a callback has handed it out and it still lives */
    HANDLE_OUTLIVED, /* released, and alive only through objects that were made from it */
    HANDLE_RELEASED
};

struct handle_facts {
    enum handle_type type;
    enum handle_state state;
    const char *made_by;
    uint64_t references, bytes;
    struct callers created;
    struct callers changed; /* by the last release if there are no references, else by the last retain */
};

/* Follows the call that made the object. `owner`, which may be NULL, is the object that this one keeps alive. */
void handles_add(enum handle_type type, const void *handle, const void *owner, const char *made_by, uint64_t bytes);
/* An extension that clsan does not know has returned this, or may have returned new objects of this type. */
void handles_forget(const void *handle);
void handles_forget_released(enum handle_type type);

/* HANDLE_UNKNOWN for an object of another type too. */
enum handle_state handles_state(enum handle_type type, const void *handle);
/* HANDLE_NONE unless it is known to be alive. */
enum handle_type handles_type(const void *handle);
/* Returns whether the handle is known. */
bool handles_describe(const void *handle, struct handle_facts *facts);

/* Follows a retain that succeeded. */
void handles_retain(enum handle_type type, const void *handle);
/* Precedes a release. Returns false if the application is known to have no reference to give up. */
bool handles_release(enum handle_type type, const void *handle);

/* A query has returned the handle. */
void handles_lend(const void *handle);
/* Bracket the time in which a callback may yet be given the handle. */
void handles_pin(const void *handle);
void handles_unpin(const void *handle);

/* Visits what this process made and still holds, with a lock held that the functions here need. */
void handles_each_held(void (*visit)(const struct handle_facts *facts, void *data), void *data);
