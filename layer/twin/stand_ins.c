#include "layer/twin/stand_ins.h"

#include "layer/launch/spans.h"
#include "layer/objects/hidden.h"

#include <sys/param.h>

/* A copy keeps its place in a page, and so its alignment. A small launch on a large buffer is not worth one. */
enum { PAGE = 4096, ALWAYS_COPIED = 1 << 20, COPIED_FOR_EACH_ITEM = 256 };

struct stand_ins {
    struct launch *launch;
    struct spans *spans;
    cl_mem spare;
    size_t size;

    /* For each argument, and so for at least each span. */
    struct stand_in {
        bool is_written; /* of the span */
        size_t start;    /* of the span, in `spare` */
        cl_mem view;     /* of the argument */
    } at[];
};

static bool is_harmless(const struct site_facts *site, unsigned proved) {
    if ((proved & PROVED_UNREACHED) || site->kind == SITE_USE) return true;
    if (site->kind == SITE_ORIGIN) return false;
    if (site->kind == SITE_VALUE) return !site->excludes || (proved & PROVED_PRECONDITION);
    if (site->kind == SITE_BARRIER) return !site_may_diverge(site) || (proved & PROVED_CONVERGENT);
    return (site->in_bounds || (proved & PROVED_IN_BOUNDS)) && (site->alignment <= 1 || (proved & PROVED_ALIGNED));
}

bool original_is_harmless(const struct kernel_facts *facts, const struct proof *proof) {
    for (size_t i = 0; i < facts->site_count; i++)
        if (!is_harmless(&facts->sites[i], proof->sites[i])) return false;
    return true;
}

static bool lets_reorder(const char *options) {
    return options && (strstr(options, "-cl-unsafe-math-optimizations") || strstr(options, "-cl-fast-relaxed-math"));
}

static bool may_be_reordered(const struct twin_kernel *kernel) {
    const struct build *build = kernel->rewritten->build;
    bool may = lets_reorder(build->link_options);
    for (size_t i = 0; i < build->unit_count; i++) may |= lets_reorder(build->units[i]->options);
    return may && kernel->facts.traits.uses_reals;
}

/* It must have no effect but on its arguments, and wait for nothing that the host does once. */
static bool may_run_twice(const struct execution *execution) {
    const struct kernel_traits *traits = &execution->kernel->facts.traits;
    for (cl_uint i = 0; traits->uses_atomics && i < execution->launch->kernel->arg_count; i++)
        if (execution->launch->args[i].kind == ARG_POINTER) return false;
    return !traits->uses_printf && !traits->hides_objects && traits->unseen < 0 &&
           !execution->kernel->rewritten->has_program_variables && !spans_are_stale(execution->launch);
}

/* A map would say what the twin has written, which need not be what the original writes. */
static bool lay_out(struct stand_ins *stand_ins, const struct execution *execution) {
    const struct launch *launch = stand_ins->launch;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        int span = stand_ins->spans->of_arg[i];
        if (!execution->kernel->facts.objects[i].written || execution->survey.objects[i].space == AS_LOCAL) continue;
        if (span == NO_SPAN || (execution->needs[i] & NEEDS_MAP)) return false;
        stand_ins->at[span].is_written = true;
    }
    for (size_t i = 0; i < stand_ins->spans->count; i++) {
        const struct span *span = &stand_ins->spans->at[i];
        if (!stand_ins->at[i].is_written) continue;
        stand_ins->at[i].start = stand_ins->size + span->begin % PAGE;
        stand_ins->size = roundup(stand_ins->at[i].start + span->size, PAGE);
    }
    size_t items = launch->global_size[0] * launch->global_size[1] * launch->global_size[2];
    return stand_ins->size && (stand_ins->size <= ALWAYS_COPIED || stand_ins->size / COPIED_FOR_EACH_ITEM <= items);
}

static bool copy_spans(const struct stand_ins *stand_ins, bool is_back, struct chain *chain) {
    bool is_copied = true;
    for (size_t i = 0; i < stand_ins->spans->count; i++) {
        const struct span *span = &stand_ins->spans->at[i];
        size_t own = span_offset_in_holder(span), start = stand_ins->at[i].start;
        if (!stand_ins->at[i].is_written) continue;
        is_copied &= is_back ? chain_copy(chain, stand_ins->spare, start, span->holder->handle, own, span->size)
                             : chain_copy(chain, span->holder->handle, own, stand_ins->spare, start, span->size);
    }
    return is_copied;
}

static bool give_views(struct stand_ins *stand_ins, cl_kernel twin) {
    const struct launch *launch = stand_ins->launch;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++) {
        int span = stand_ins->spans->of_arg[i];
        if (span == NO_SPAN || !stand_ins->at[span].is_written) continue;
        const struct memory *memory = launch->args[i].memory;
        cl_buffer_region region = {stand_ins->at[span].start + memory->origin - stand_ins->spans->at[span].begin,
                                   memory->size};
        cl_mem *view = &stand_ins->at[i].view;
        *view = hidden_sub_buffer(launch->queue->context, stand_ins->spare, region);
        if (!*view || driver.clSetKernelArg(twin, i, sizeof(cl_mem), view)) return false;
    }
    return true;
}

struct stand_ins *stand_ins_take(const struct execution *execution, cl_kernel twin, struct chain *chain) {
    if (!execution->strategy->is_harmless || !may_be_reordered(execution->kernel) || !may_run_twice(execution))
        return NULL;
    struct launch *launch = execution->launch;
    struct stand_ins *stand_ins = calloc(1, sizeof *stand_ins + launch->kernel->arg_count * sizeof *stand_ins->at);
    if (!stand_ins) return NULL;
    stand_ins->launch = launch;
    stand_ins->spans = spans_of(launch);
    if (stand_ins->spans && lay_out(stand_ins, execution))
        stand_ins->spare =
            workspace_spare(execution->workspace, stand_ins->size, &execution->kernel->rewritten->target);
    if (stand_ins->spare && chain_join(chain, launch->wait_count, launch->wait_list) &&
        copy_spans(stand_ins, false, chain) && give_views(stand_ins, twin))
        return stand_ins;
    for (cl_uint i = 0; i < launch->kernel->arg_count; i++)
        if (stand_ins->at[i].view) arg_apply(&launch->args[i], twin, i);
    stand_ins_finish(stand_ins, false, chain);
    return NULL;
}

/* If the driver will not have the original, the twin's results have to do. */
static void enqueue_original(const struct stand_ins *stand_ins, struct chain *chain) {
    struct launch *launch = stand_ins->launch;
    cl_event done = NULL;
    if (driver.clEnqueueNDRangeKernel(launch->queue->handle, launch->kernel->handle, launch->dimensions, launch->offset,
                                      launch->global_size, launch->local_size[0] ? launch->local_size : NULL,
                                      chain->last != NULL, chain->last ? &chain->last : NULL, &done) == CL_SUCCESS) {
        chain_follow(chain, done);
        driver.clReleaseEvent(done);
    } else copy_spans(stand_ins, true, chain);
    launch_end_with(launch, chain->last);
}

void stand_ins_finish(struct stand_ins *stand_ins, bool is_enqueued, struct chain *chain) {
    if (!stand_ins) return;
    if (is_enqueued) enqueue_original(stand_ins, chain);
    for (cl_uint i = 0; i < stand_ins->launch->kernel->arg_count; i++)
        hidden_release_buffer(stand_ins->launch->queue->context, stand_ins->at[i].view);
    free(stand_ins->spans);
    free(stand_ins);
}
