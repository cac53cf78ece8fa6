#include "layer/guard/shadows.h"

#include "layer/objects/hidden.h"

#include <utlist.h>

enum { IDLE_KEPT = 16, VIEWS_KEPT = 8, MOST_BYTES_HELD_UP = 64 << 20 };

struct view {
    struct view *next;
    cl_buffer_region region;
    cl_mem handle;
};

static void drop_views(struct shadows *shadows, struct shadow *shadow) {
    for (struct view *view = shadow->views; view; view = shadow->views) {
        shadow->views = view->next;
        hidden_release_buffer(shadows->context, view->handle);
        free(view);
    }
}

bool shadows_trim(struct shadows *shadows, size_t kept) {
    size_t idle = 0;
    for (struct shadow **link = &shadows->all, *shadow = *link; shadow; shadow = *link) {
        if (shadow->users || ++idle <= kept) {
            link = &shadow->next;
            continue;
        }
        *link = shadow->next;
        drop_views(shadows, shadow);
        hidden_release_buffer(shadows->context, shadow->buffer);
        free(shadow);
    }
    return idle > kept;
}

void shadows_next_launch(struct shadows *shadows) { shadows->round++; }

void shadows_put_in_line(struct shadows *shadows) {
    for (struct shadow *each = shadows->all; each && each->round == shadows->round; each = each->next)
        each->is_in_line = true;
}

/* The bytes that earlier launches on an out-of-order queue have to themselves. */
static size_t bytes_held_up(const struct shadows *shadows, const struct queue *queue) {
    size_t bytes = 0;
    for (const struct shadow *each = shadows->all; each && queue->out_of_order; each = each->next)
        if (each->users && !each->is_in_line && each->queue == queue && each->round != shadows->round)
            bytes += each->size;
    return bytes;
}

static bool suits(const struct shadows *shadows, const struct shadow *shadow, const struct queue *queue, size_t size) {
    bool is_free = !shadow->users || shadow->is_in_line || (shadow->queue == queue && !queue->out_of_order);
    return is_free && !shadow->is_spoiled && shadow->round != shadows->round && size <= shadow->size &&
           size > shadow->size / 2;
}

/* The one that has been idle longest, so that a launch which is repeated gives each span the shadow it had before. */
static struct shadow *take_out(struct shadows *shadows, const struct queue *queue, size_t size) {
    struct shadow *found = NULL;
    for (struct shadow *each = shadows->all; each; each = each->next)
        if (suits(shadows, each, queue, size) && (!found || each->size <= found->size)) found = each;
    if (!found) return NULL;
    LL_DELETE(shadows->all, found);
    size_t views = 0;
    for (const struct view *view = found->views; view; view = view->next) views++;
    if (views > VIEWS_KEPT) drop_views(shadows, found);
    return found;
}

static struct shadow *make(struct shadows *shadows, size_t size) {
    shadows_trim(shadows, IDLE_KEPT);
    struct shadow *shadow = calloc(1, sizeof *shadow);
    if (!shadow) return NULL;
    shadow->size = size;
    do shadow->buffer = hidden_buffer(shadows->context, CL_MEM_READ_WRITE, size, NULL);
    while (!shadow->buffer && shadows_trim(shadows, 0));
    if (shadow->buffer) return shadow;
    free(shadow);
    return NULL;
}

struct shadow *shadow_take(struct shadows *shadows, const struct queue *queue, size_t size) {
    struct shadow *shadow = take_out(shadows, queue, size);
    if (!shadow && bytes_held_up(shadows, queue) <= MOST_BYTES_HELD_UP) shadow = make(shadows, size);
    if (!shadow) return NULL;
    shadow->queue = queue;
    shadow->round = shadows->round;
    shadow->is_in_line = false;
    shadow->users++;
    LL_PREPEND(shadows->all, shadow);
    return shadow;
}

void shadow_give_back(struct shadow *shadow, bool ended) {
    if (!shadow) return;
    if (!ended) shadow->is_spoiled = true;
    shadow->users--;
}

cl_mem shadow_view(struct shadows *shadows, struct shadow *shadow, cl_buffer_region region) {
    for (const struct view *view = shadow->views; view; view = view->next)
        if (view->region.origin == region.origin && view->region.size == region.size) return view->handle;
    struct view *view = calloc(1, sizeof *view);
    if (view) *view = (struct view){shadow->views, region, hidden_sub_buffer(shadows->context, shadow->buffer, region)};
    if (view && view->handle) return (shadow->views = view)->handle;
    free(view);
    return NULL;
}
