#include "layer/guard/pool.h"

#include "layer/objects/hidden.h"

#include <utlist.h>

enum { IDLE_KEPT = 16, VIEWS_KEPT = 8, MOST_BYTES_HELD_UP = 64 << 20 };

struct view {
    struct view *next;
    cl_buffer_region region;
    cl_mem handle;
};

static void drop_views(struct pool *pool, struct pooled *pooled) {
    for (struct view *view = pooled->views; view; view = pooled->views) {
        pooled->views = view->next;
        hidden_release_buffer(pool->context, view->handle);
        free(view);
    }
}

bool pool_trim(struct pool *pool, size_t kept) {
    size_t idle = 0;
    for (struct pooled **link = &pool->all, *pooled = *link; pooled; pooled = *link) {
        if (pooled->users || ++idle <= kept) {
            link = &pooled->next;
            continue;
        }
        *link = pooled->next;
        drop_views(pool, pooled);
        hidden_release_buffer(pool->context, pooled->buffer);
        free(pooled);
    }
    return idle > kept;
}

void pool_next_launch(struct pool *pool) { pool->round++; }

void pool_put_in_line(struct pool *pool) {
    for (struct pooled *each = pool->all; each && each->round == pool->round; each = each->next)
        each->is_in_line = true;
}

/* The bytes that earlier launches on an out-of-order queue have to themselves. */
static size_t bytes_held_up(const struct pool *pool, const struct queue *queue) {
    size_t bytes = 0;
    for (const struct pooled *each = pool->all; each && queue->out_of_order; each = each->next)
        if (each->users && !each->is_in_line && each->queue == queue && each->round != pool->round) bytes += each->size;
    return bytes;
}

static bool suits(const struct pool *pool, const struct pooled *pooled, const struct queue *queue, size_t size) {
    bool is_free = !pooled->users || pooled->is_in_line || (pooled->queue == queue && !queue->out_of_order);
    return is_free && !pooled->is_spoiled && pooled->round != pool->round && size <= pooled->size &&
           size > pooled->size / 2;
}

/* The one that has been idle longest, so that a launch which is repeated gives each span the buffer it had before. */
static struct pooled *take_out(struct pool *pool, const struct queue *queue, size_t size) {
    struct pooled *found = NULL;
    for (struct pooled *each = pool->all; each; each = each->next)
        if (suits(pool, each, queue, size) && (!found || each->size <= found->size)) found = each;
    if (!found) return NULL;
    LL_DELETE(pool->all, found);
    size_t views = 0;
    for (const struct view *view = found->views; view; view = view->next) views++;
    if (views > VIEWS_KEPT) drop_views(pool, found);
    return found;
}

static struct pooled *make(struct pool *pool, size_t size) {
    pool_trim(pool, IDLE_KEPT);
    struct pooled *pooled = calloc(1, sizeof *pooled);
    if (!pooled) return NULL;
    pooled->size = size;
    do pooled->buffer = hidden_buffer(pool->context, CL_MEM_READ_WRITE, size, NULL);
    while (!pooled->buffer && pool_trim(pool, 0));
    if (pooled->buffer) return pooled;
    free(pooled);
    return NULL;
}

struct pooled *pool_take(struct pool *pool, const struct queue *queue, size_t size) {
    struct pooled *pooled = take_out(pool, queue, size);
    if (!pooled && bytes_held_up(pool, queue) <= MOST_BYTES_HELD_UP) pooled = make(pool, size);
    if (!pooled) return NULL;
    pooled->queue = queue;
    pooled->round = pool->round;
    pooled->is_in_line = false;
    pooled->users++;
    LL_PREPEND(pool->all, pooled);
    return pooled;
}

void pool_give_back(struct pooled *pooled, bool ended) {
    if (!pooled) return;
    if (!ended) pooled->is_spoiled = true;
    pooled->users--;
}

cl_mem pool_view(struct pool *pool, struct pooled *pooled, cl_buffer_region region) {
    for (const struct view *view = pooled->views; view; view = view->next)
        if (view->region.origin == region.origin && view->region.size == region.size) return view->handle;
    struct view *view = calloc(1, sizeof *view);
    if (view) *view = (struct view){pooled->views, region, hidden_sub_buffer(pool->context, pooled->buffer, region)};
    if (view && view->handle) return (pooled->views = view)->handle;
    free(view);
    return NULL;
}
