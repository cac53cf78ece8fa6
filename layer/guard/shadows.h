/* The device memory that shadow copies live in, kept and used again. The caller holds its station's lock, except to
 * give a shadow back. */
#pragma once

#include "layer/launch/launch.h"

struct shadow {
    struct shadow *next;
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
struct shadows {
    struct context *context;
    struct shadow *all; /* the latest first */
    uint64_t round;
};

/* Starts on another launch, which may have what earlier ones on its queue have, if that queue keeps order. */
void shadows_next_launch(struct shadows *shadows);
/* Every later launch will wait for this one, and so may have what it has. */
void shadows_put_in_line(struct shadows *shadows);
/* One of at least `size` bytes that the launch does not have yet, or NULL. */
struct shadow *shadow_take(struct shadows *shadows, const struct queue *queue, size_t size);
/* Accepts NULL. Unless its commands have `ended`, it is not used again. */
void shadow_give_back(struct shadow *shadow, bool ended);
/* A sub-buffer, which the shadow owns, or NULL. */
cl_mem shadow_view(struct shadows *shadows, struct shadow *shadow, cl_buffer_region region);

/* Frees those that no launch is using, but for the latest `kept`. Returns whether it freed any. */
bool shadows_trim(struct shadows *shadows, size_t kept);
