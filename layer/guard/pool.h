/* The device memory that padded copies live in, kept and used again. The caller holds the lock of guard_enter, except
 * to give a buffer back. */
#pragma once

#include "layer/launch/launch.h"

struct pooled {
    struct pooled *next;
    cl_mem buffer;
    size_t size;
    struct view *views;
    const struct queue *queue; /* of its last launch */
    uint64_t round;
    bool is_in_line; /* every later guarded launch waits for its last */
    atomic_uint users;
    atomic_bool is_spoiled;
};

/* Starts zeroed but for its context. */
struct pool {
    struct context *context;
    struct pooled *all; /* the latest first */
    uint64_t round;
};

/* Starts on another launch, which may have what earlier ones on its queue have, if that queue keeps order. */
void pool_next_launch(struct pool *pool);
/* Every later launch will wait for this one, and so may have what it has. */
void pool_put_in_line(struct pool *pool);
/* One of at least `size` bytes that the launch does not have yet, or NULL. */
struct pooled *pool_take(struct pool *pool, const struct queue *queue, size_t size);
/* Accepts NULL. Unless its commands have `ended`, it is not used again. */
void pool_give_back(struct pooled *pooled, bool ended);
/* A sub-buffer, which `pooled` owns, or NULL. */
cl_mem pool_view(struct pool *pool, struct pooled *pooled, cl_buffer_region region);

/* Frees those that no launch is using, but for the latest `kept`. Returns whether it freed any. */
bool pool_trim(struct pool *pool, size_t kept);
