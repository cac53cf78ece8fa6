#include "layer/guard/guard.h"

#include "common/options.h"
#include "layer/guard/changes.h"
#include "layer/guard/tails.h"
#include "layer/launch/collect.h"
#include "layer/objects/hidden.h"
#include "layer/process/reasons.h"
#include "layer/twin/twin.h"

#include <sys/param.h>

/* A band is as wide as its span, within these limits. A copy keeps its place in a page, and so its alignment. */
enum { NARROWEST_BAND = 64 << 10, WIDEST_BAND = 1 << 20, PAGE = 4096 };

static const char what_bands_show[] =
    "guard bands show only stores near a buffer's ends or just past an allocation's, and changes to a read-only "
    "buffer, not reads, races, far stores, images, or local and private memory";
static const char unread[] = "the guard bands could not be read";

static const kind_set kinds_seen = KIND_BIT(KIND_OUT_OF_BOUNDS) | KIND_BIT(KIND_ACCESS_FLAGS);

/* One guarded launch, until it has been collected. */
struct guard {
    struct device_state *state;
    struct spans *spans;
    struct tails *tails; /* until they are read */
    struct pooled *device_marks;
    struct mark *marks; /* NULL if they are not being read */
    cl_event end;
    struct copy copies[];
};

static void free_guard(struct guard *guard, bool ended) {
    for (size_t i = 0; i < guard->spans->count; i++) {
        pool_give_back(guard->copies[i].padded, ended);
        pool_give_back(guard->copies[i].original, ended);
    }
    pool_give_back(guard->device_marks, ended);
    pinned_give_back(&guard->state->pinned, guard->marks);
    tails_free(guard->tails);
    free(guard->spans);
    free(guard);
}

static size_t marks_size(const struct guard *guard) {
    return roundup(guard->spans->count, SPANS_IN_PASS) * ZONES * sizeof(struct mark);
}

/* The host may be using one part of a buffer while a kernel uses another. */
static bool host_may_write(const struct memory *holder) {
    cl_uint maps = 1;
    if (holder == holder->root && holder->users == 1 &&
        !(holder->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)))
        driver.clGetMemObjectInfo(holder->handle, CL_MEM_MAP_COUNT, sizeof maps, &maps, NULL);
    return maps != 0;
}

static bool take_buffers(struct guard *guard, const struct queue *queue) {
    struct pool *pool = &guard->state->pool;
    bool is_alone = guard_is_alone(queue);
    pool_next_launch(pool);
    for (size_t i = 0; i < guard->spans->count; i++) {
        const struct span *span = &guard->spans->at[i];
        size_t band = MIN(roundup(span->size, NARROWEST_BAND), WIDEST_BAND);
        struct copy *copy = &guard->copies[i];
        *copy = (struct copy){.span = span, .lead = band + span->begin % PAGE};
        copy->total = roundup(copy->lead + span->size + band, PAGE);
        copy->padded = pool_take(pool, queue, copy->total);
        if (!copy->padded) return false;
        if (is_alone && !host_may_write(span->holder)) continue;
        copy->original = pool_take(pool, queue, roundup(span->size, PAGE));
        if (!copy->original) return false;
    }
    guard->device_marks = pool_take(pool, queue, roundup(marks_size(guard), PAGE));
    return guard->device_marks != NULL;
}

static cl_int set_argument(struct guard *guard, const struct launch *launch, cl_kernel kernel, cl_uint index) {
    const struct arg *arg = &launch->args[index];
    if (guard->spans->of_arg[index] == NO_SPAN) return arg_apply(arg, kernel, index);
    const struct copy *copy = &guard->copies[guard->spans->of_arg[index]];
    cl_buffer_region region = {copy->lead + arg->memory->origin - copy->span->begin, arg->memory->size};
    cl_mem view = pool_view(&guard->state->pool, copy->padded, region);
    return view ? driver.clSetKernelArg(kernel, index, sizeof(cl_mem), &view) : CL_OUT_OF_RESOURCES;
}

static bool run_on_copies(struct guard *guard, struct launch *launch, struct chain *chain) {
    cl_kernel kernel = hidden_kernel_like(launch->kernel, launch->queue->device);
    if (!kernel) return false;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; !status && i < launch->kernel->own_arg_count; i++)
        status = set_argument(guard, launch, kernel, i);
    cl_event done = NULL;
    if (!status) status = launch_enqueue(launch, kernel, 1, &chain->last, &done);
    if (!status) chain_follow(chain, done);
    driver.clReleaseKernel(kernel);
    return status == CL_SUCCESS;
}

static bool run_pass(const struct guard *guard, cl_kernel pass, struct chain *chain) {
    return pass_enqueue(guard->state, pass, guard->copies, guard->spans->count, guard->device_marks->buffer, chain);
}

/* The kernel is enqueued by now, so its results must get back even if the pass that compares them cannot run. */
static void copy_back_whole(const struct guard *guard, struct chain *chain) {
    for (const struct copy *copy = guard->copies; copy < guard->copies + guard->spans->count; copy++)
        chain_copy(chain, copy->padded->buffer, copy->lead, copy->span->holder->handle,
                   span_offset_in_holder(copy->span), copy->span->size);
}

static bool read_marks(struct guard *guard, struct chain *chain) {
    struct device_state *state = guard->state;
    struct mark *marks = pinned_take(&state->pinned, chain->queue->context, &state->target, marks_size(guard));
    if (marks && chain_read(chain, guard->device_marks->buffer, 0, marks_size(guard), marks)) guard->marks = marks;
    else pinned_give_back(&state->pinned, marks);
    return guard->marks != NULL;
}

static void collect(struct launch *launch, void *data, bool completed) {
    struct guard *guard = data;
    guard_end_turn(launch->queue, guard->end);
    for (size_t i = 0; completed && guard->marks && i < guard->spans->count; i++)
        changes_report(launch, guard->spans, &guard->copies[i], &guard->marks[i * ZONES]);
    free_guard(guard, completed);
}

/* Takes over the guard, and returns what became of the launch. */
static const char *enqueue(struct guard *guard, struct launch *launch, struct chain *chain) {
    guard_await_turn(chain);
    if (!take_buffers(guard, launch->queue) || !chain_join(chain, launch->wait_count, launch->wait_list) ||
        !run_pass(guard, guard->state->fill, chain) || !tails_fill(guard->tails, chain) ||
        !run_on_copies(guard, launch, chain)) {
        free_guard(guard, false);
        return "the driver had no room for copies with guard bands, or would not run the kernel on them";
    }
    bool has_tails = tails_read(guard->tails, launch, chain);
    guard->tails = NULL;
    bool is_settled = run_pass(guard, guard->state->settle, chain);
    if (!is_settled) copy_back_whole(guard, chain);
    launch_end_with(launch, chain->last);
    bool is_read = is_settled && read_marks(guard, chain);
    if (guard_begin_turn(chain)) pool_put_in_line(&guard->state->pool);
    guard->end = chain->last;
    chain->last = NULL;
    launch_collect_after(launch, guard->end, collect, guard);
    return is_read && has_tails ? what_bands_show : unread;
}

/* Takes over the spans. */
static const char *guard_spans(struct launch *launch, struct spans *spans) {
    struct guard *guard = calloc(1, sizeof *guard + spans->count * sizeof *guard->copies);
    struct device_state *state = guard ? guard_enter(launch->queue) : NULL;
    if (!state) {
        const char *why = guard ? "the driver could not build the code that checks guard bands" : REASON_NO_MEMORY;
        if (!collect_may_block()) why = "nor can the code that checks guard bands be built inside a callback";
        free(guard);
        free(spans);
        return why;
    }
    guard->state = state;
    guard->spans = spans;
    guard->tails = tails_of(launch);
    struct chain chain = {launch->queue, NULL};
    const char *outcome = enqueue(guard, launch, &chain);
    guard_leave(launch->queue);
    chain_follow(&chain, NULL);
    return outcome;
}

/* The kernel runs on the application's own memory, and so need not take turns. */
static void guard_tails(struct launch *launch) {
    struct tails *tails = tails_of(launch);
    struct chain chain = {launch->queue, NULL};
    cl_event done = NULL;
    if (tails && chain_join(&chain, launch->wait_count, launch->wait_list) && tails_fill(tails, &chain) &&
        launch_enqueue(launch, launch->kernel->handle, 1, &chain.last, &done) == CL_SUCCESS) {
        chain_follow(&chain, done);
        launch_add_to_reason(launch, tails_read(tails, launch, &chain) ? what_bands_show : unread);
        launch_end_with(launch, chain.last);
    } else tails_free(tails);
    chain_follow(&chain, NULL);
}

void guard_launch(struct launch *launch) {
    if (!(options()->checks & kinds_seen) || spans_are_stale(launch)) return;
    /* Launches on copies take turns, so one must not wait for another. */
    struct spans *spans = twin_may_stall(launch) ? NULL : spans_of(launch);
    if (spans && spans->count) {
        launch_add_to_reason(launch, guard_spans(launch, spans));
        return;
    }
    free(spans);
    guard_tails(launch);
}
