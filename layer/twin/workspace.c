#include "layer/twin/workspace.h"

#include "layer/device/cell.h"
#include "layer/hidden.h"

#include <sys/param.h>
#include <utlist.h>

enum { PLANS_KEPT = 16, GROWTH_STEP = 1 << 16 };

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
    atomic_bool is_taken;
    struct context *context;
    struct area results, shadow, scratch;
    cl_uint tag;
    struct landing landing;
    struct kept_plan plans[PLANS_KEPT];
};

struct workspaces {
    struct workspace *all;
};

/* Guards the list of each queue, and the two variables below. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const struct context *crowded; /* that twin_make_room is working for */
static bool has_made_room;

struct workspace *workspace_take(struct queue *queue) {
    pthread_mutex_lock(&lock);
    if (!queue->workspaces) queue->workspaces = calloc(1, sizeof *queue->workspaces);
    struct workspace *workspace = queue->workspaces ? queue->workspaces->all : NULL;
    while (workspace && atomic_exchange(&workspace->is_taken, true)) workspace = workspace->next;
    if (!workspace && queue->workspaces && (workspace = calloc(1, sizeof *workspace))) {
        workspace->is_taken = true;
        workspace->context = queue->context;
        LL_APPEND(queue->workspaces->all, workspace);
    }
    pthread_mutex_unlock(&lock);
    return workspace;
}

void workspace_give_back(struct workspace *workspace) {
    if (workspace) workspace->is_taken = false;
}

struct landing *workspace_landing(struct workspace *workspace) {
    return &workspace->landing;
}

/* The driver keeps a buffer for as long as an enqueued command uses it. */
static bool drop(struct workspace *workspace, struct area *area) {
    bool had_buffer = area->buffer != NULL;
    hidden_release_buffer(workspace->context, area->buffer);
    *area = (struct area){0};
    return had_buffer;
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
    for (struct workspace *each = queue->context == crowded && queue->workspaces ? queue->workspaces->all : NULL; each;
         each = each->next) {
        if (atomic_exchange(&each->is_taken, true)) continue;
        has_made_room |= drop(each, &each->shadow);
        has_made_room |= drop(each, &each->scratch);
        each->is_taken = false;
    }
}

bool twin_make_room(struct context *context) {
    pthread_mutex_lock(&lock);
    crowded = context;
    has_made_room = false;
    record_each(RECORD_QUEUE, make_room_in);
    bool result = has_made_room;
    pthread_mutex_unlock(&lock);
    return result;
}

void twin_forget_queue(struct queue *queue) {
    for (struct workspace *workspace = queue->workspaces ? queue->workspaces->all : NULL, *next; workspace;
         workspace = next) {
        next = workspace->next;
        drop(workspace, &workspace->results);
        drop(workspace, &workspace->shadow);
        drop(workspace, &workspace->scratch);
        for (size_t i = 0; i < PLANS_KEPT; i++) hidden_release_buffer(workspace->context, workspace->plans[i].buffer);
        landing_forget(&workspace->landing, workspace->context);
        free(workspace);
    }
    free(queue->workspaces);
}
