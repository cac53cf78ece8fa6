#include "layer/proof/sweeps.h"

#include "layer/proof/bounds.h"

#include <string.h>

struct sweep {
    struct sweep *older;
    const struct access *store;
    const struct rounds *rounds;
    struct affine start; /* the same in all rounds */
    int64_t length;
};

static struct symbol *newest_root(struct affine affine) {
    struct symbol *newest = NULL;
    for (int i = 0; i < affine.count; i++)
        if (!newest || affine.terms[i].symbol->root->id > newest->id) newest = affine.terms[i].symbol->root;
    return newest;
}

static void note_store(struct trace *trace, struct sweeps *sweeps, const struct access *store) {
    struct symbol *counter = access_is_sure_store(store) ? newest_root(store->bytes.offset) : NULL;
    if (!counter || !counter->rounds || !counter->rounds->are_sure) return;
    struct affine round = affine_from(&trace->work, 0, &(struct term){counter, 1}, 1);
    struct sweep sweep = {sweeps->newest, store, counter->rounds,
                          affine_add(&trace->work, store->bytes.offset, -store->bytes.size, round),
                          (counter->most + 1) * store->bytes.size};
    if (affine_is_top(sweep.start) || newest_root(sweep.start) == counter) return;
    sweeps->newest = memcpy(work_take(&trace->work, sizeof sweep), &sweep, sizeof sweep);
}

static bool covers(struct trace *trace, const struct sweep *sweep, const struct access *load) {
    const struct access *store = sweep->store;
    if (store->object != load->object || load < trace->accesses + sweep->rounds->end) return false;
    if (store->path->last_narrowing > path_common(store->path, load->path)->depth) return false;
    return bounds_within(&trace->work, load->path, affine_add(&trace->work, load->bytes.offset, -1, sweep->start),
                         (struct span){0, sweep->length - load->bytes.size});
}

bool sweeps_cover(struct trace *trace, struct sweeps *sweeps, const struct access *load) {
    for (; trace->accesses + sweeps->seen < load; sweeps->seen++)
        note_store(trace, sweeps, &trace->accesses[sweeps->seen]);
    for (const struct sweep *sweep = sweeps->newest; sweep; sweep = sweep->older) {
        work_spend(&trace->work, 1);
        if (covers(trace, sweep, load)) return true;
    }
    return false;
}
