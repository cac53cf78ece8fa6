#include "layer/twin/workspace.h"

#include "device/cell.h"
#include "layer/objects/hidden.h"

#include <sys/param.h>
#include <utlist.h>

enum { PLANS_KEPT = 16, GROWTH_STEP = 1 << 16, SHARED_WORKSPACES = 2, LEAST_BUDGET = 64 << 20 };

struct area {
    cl_mem buffer;
    size_t size;
    size_t dirty; /* bytes at its start that may hold an old tag */
};

struct kept_plan {
    cl_mem buffer;
    struct digest contents;
};

struct workspace {
    struct workspace *next;
    struct queue *queue;
    struct context *context;

    /* These five are under the lock. */
    const struct launch *taker; /* NULL unless a launch is being enqueued with it */
    const struct launch *user;  /* on an out-of-order queue, the last one, until it has been collected */
    cl_event last;              /* of that */
    bool is_spoiled;            /* commands that nothing can wait for may still write to its buffers */
    size_t weight;              /* the bytes of its shadow and scratch, when it was last given back */

    struct area results, shadow, scratch, spare;
    cl_uint tag;
    struct pinned_buffer pinned;
    struct kept_plan plans[PLANS_KEPT];
};

/* Guards the list of each queue, and the two variables below. */
static struct lock lock = LOCK(LOCK_WORKSPACES);
static const struct context *crowded; /* that twin_make_room is working for */
static bool has_made_room;

struct pinned_buffer *workspace_pinned(struct workspace *workspace) {
    return &workspace->pinned;
}

/* The driver keeps a buffer for as long as an enqueued command uses it. */
static bool drop(struct workspace *workspace, struct area *area) {
    bool had_buffer = area->buffer != NULL;
    hidden_release_buffer(workspace->context, area->buffer);
    *area = (struct area){0};
    return had_buffer;
}

static void drop_areas(struct workspace *workspace) {
    drop(workspace, &workspace->results);
    drop(workspace, &workspace->shadow);
    drop(workspace, &workspace->scratch);
    drop(workspace, &workspace->spare);
}

static void free_workspaces(void *data, void *queue) {
    (void)queue;
    for (struct workspace *workspace = *(struct workspace **)data, *next; workspace; workspace = next) {
        next = workspace->next;
        drop_areas(workspace);
        for (size_t i = 0; i < PLANS_KEPT; i++) hidden_release_buffer(workspace->context, workspace->plans[i].buffer);
        pinned_forget(&workspace->pinned, workspace->context);
        free(workspace);
    }
}

static const struct attachment_key key = {sizeof(struct workspace *), NULL, free_workspaces};

static struct workspace *first_of(const struct queue *queue) {
    struct workspace **all = record_attached(queue, &key);
    return all ? *all : NULL;
}

/* One that is idle; else, if there are enough, the one whose user came first of those that the launch may wait for. */
static struct workspace *choose(struct workspace *all, const struct launch *launch) {
    size_t count = 0;
    for (struct workspace *each = all; each; each = each->next, count++)
        if (!each->taker && !each->user) return each;
    struct request request = launch_request(launch);
    struct workspace *best = NULL;
    for (struct workspace *each = all; each && count >= SHARED_WORKSPACES; each = each->next)
        if (!each->taker && (!best || each->user->ticket < best->user->ticket) &&
            order_may_follow(&request, each->user->ticket) && driver_event_status(each->last) >= CL_COMPLETE)
            best = each;
    return best;
}

struct workspace *workspace_take(struct launch *launch, struct chain *chain) {
    struct queue *queue = launch->queue;
    struct workspace **all = record_attach(queue, &key);
    if (!all) return NULL;
    lock_take(&lock);
    struct workspace *workspace = choose(*all, launch);
    if (!workspace && (workspace = calloc(1, sizeof *workspace))) {
        *workspace = (struct workspace){.queue = queue, .context = queue->context};
        LL_APPEND(*all, workspace);
    }
    bool is_spoiled = workspace && workspace->is_spoiled;
    if (workspace) {
        chain_follow(chain, workspace->last);
        workspace->taker = launch;
        workspace->is_spoiled = false;
    }
    lock_drop(&lock);
    if (is_spoiled) drop_areas(workspace);
    return workspace;
}

void workspace_give_back(struct workspace *workspace, const struct launch *launch, cl_event last) {
    lock_take(&lock);
    (void)HOLDS(workspace->taker == launch);
    workspace->taker = NULL;
    workspace->user = workspace->queue->out_of_order ? launch : NULL;
    workspace->last = workspace->user ? last : NULL;
    workspace->weight = workspace->shadow.size + workspace->scratch.size;
    lock_drop(&lock);
}

void workspace_leave(struct workspace *workspace, const struct launch *launch, bool completed) {
    if (!workspace) return;
    lock_take(&lock);
    workspace->is_spoiled |= !completed && workspace->queue->out_of_order;
    if (workspace->taker == launch) workspace->taker = NULL;
    if (workspace->user == launch) {
        workspace->user = NULL;
        workspace->last = NULL;
    }
    lock_drop(&lock);
}

/* One that is being shared may always grow, and any may use what it has. */
bool workspace_affords(struct workspace *workspace, const struct plan *plan) {
    if (plan->shadow_size <= workspace->shadow.size || !workspace->queue->out_of_order) return true;
    size_t others = 0, users = 0;
    lock_take(&lock);
    for (const struct workspace *each = first_of(workspace->queue); each; each = each->next) {
        if (each == workspace || !each->user || !each->weight) continue;
        others += each->weight;
        users++;
    }
    bool is_shared = workspace->user && workspace->shadow.size;
    lock_drop(&lock);
    return users < SHARED_WORKSPACES || is_shared || others + plan->shadow_size <= LEAST_BUDGET;
}

static bool fit(struct workspace *workspace, struct area *area, size_t size, const struct target *target) {
    if (size <= area->size) return true;
    if (size > target->largest_buffer) return false;
    drop(workspace, area);
    size = MIN(roundup(size, GROWTH_STEP), target->largest_buffer);
    area->buffer = hidden_buffer(workspace->context, CL_MEM_READ_WRITE, size, NULL);
    if (area->buffer) area->size = area->dirty = size;
    return area->buffer != NULL;
}

cl_mem workspace_spare(struct workspace *workspace, size_t size, const struct target *target) {
    return fit(workspace, &workspace->spare, size, target) ? workspace->spare.buffer : NULL;
}

/* Some drivers find room for a buffer only when a command uses it. */
static bool clear(struct workspace *workspace, struct area *area, struct chain *chain) {
    if (area->dirty && !chain_fill(chain, area->buffer, 0, 0, MIN(roundup(area->dirty, 64), area->size)))
        return !drop(workspace, area);
    area->dirty = 0;
    return true;
}

static cl_mem plan_buffer(struct workspace *workspace, const struct plan *plan) {
    struct digest contents = {0};
    digest_add(&contents, plan->header, plan->size);
    struct kept_plan *kept = &workspace->plans[contents.low % PLANS_KEPT];
    if (kept->buffer && !memcmp(&kept->contents, &contents, sizeof contents)) return kept->buffer;
    hidden_release_buffer(workspace->context, kept->buffer);
    *kept = (struct kept_plan){
        hidden_buffer(workspace->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, plan->size, plan->header), contents};
    return kept->buffer;
}

bool workspace_prepare(struct workspace *workspace, const struct plan *plan, const struct target *target,
                       struct chain *chain, struct work_arguments *arguments) {
    bool starts_over =
        workspace->tag == CLSAN_TAGS || !workspace->results.buffer || plan->shadow_size > workspace->shadow.size;
    if (starts_over) workspace->tag = CLSAN_TAGS;
    if (!fit(workspace, &workspace->results, (size_t)CLSAN_TAGS * CLSAN_RESULTS_STRIDE, target) ||
        !fit(workspace, &workspace->shadow, plan->shadow_size, target) ||
        !fit(workspace, &workspace->scratch, plan->scratch_size, target))
        return false;
    if (starts_over && !(clear(workspace, &workspace->results, chain) && clear(workspace, &workspace->shadow, chain)))
        return false;
    workspace->tag = workspace->tag % CLSAN_TAGS + 1;
    workspace->results.dirty = workspace->results.size;
    workspace->shadow.dirty = MAX(workspace->shadow.dirty, plan->shadow_size);
    workspace->scratch.dirty = plan->cleared_size;
    *arguments = (struct work_arguments){plan_buffer(workspace, plan), workspace->results.buffer,
                                         plan->shadow_size ? workspace->shadow.buffer : NULL,
                                         plan->scratch_size ? workspace->scratch.buffer : NULL, workspace->tag};
    return clear(workspace, &workspace->scratch, chain) && arguments->plan;
}

static void make_room_in(void *record) {
    struct queue *queue = record;
    for (struct workspace *each = queue->context == crowded ? first_of(queue) : NULL; each; each = each->next) {
        if (each->taker || each->user) continue;
        has_made_room |= drop(each, &each->shadow);
        has_made_room |= drop(each, &each->scratch);
        has_made_room |= drop(each, &each->spare);
        each->weight = 0;
    }
}

bool twin_make_room(struct context *context) {
    lock_take(&lock);
    crowded = context;
    has_made_room = false;
    record_each(RECORD_QUEUE, make_room_in);
    bool result = has_made_room;
    lock_drop(&lock);
    return result;
}
