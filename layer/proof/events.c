/* Writes down what the machine meets. */
#include "layer/proof/machine.h"

#include <string.h>

static void *with_room(struct work *work, void *rows, size_t count, size_t *capacity, size_t row_size) {
    if (count < *capacity) return rows;
    *capacity = 2 * count + 16;
    void *grown = work_take(work, *capacity * row_size);
    return count ? memcpy(grown, rows, count * row_size) : grown;
}

static void append(struct machine *machine, struct access access) {
    struct trace *trace = machine->trace;
    trace->accesses =
        with_room(machine->work, trace->accesses, trace->access_count, &machine->access_capacity, sizeof access);
    trace->accesses[trace->access_count++] = access;
}

/* It counts against each shared object that the site may reach, and once with no object, for any other. */
static void append_anywhere(struct machine *machine, struct access access) {
    const struct kernel_facts *kernel = machine->trace->kernel;
    const struct site_facts *site = access.site;
    access.start = form_wild();
    access.bytes = access.claim = (struct extent){form_wild(), site->size};
    for (word i = 0; i < site->target_count; i++) {
        access.object = (int)kernel->targets[site->first_target + i];
        append(machine, access);
    }
    access.object = NO_OBJECT;
    append(machine, access);
}

void record_access(struct machine *machine, struct access access) {
    access.path = machine->now.path;
    memcpy(access.phases, machine->now.phases, sizeof access.phases);
    if (access.object == NO_OBJECT || access.site->looks_up) append_anywhere(machine, access);
    else append(machine, access);
}

void record_unmodelled(struct machine *machine, word site) {
    const struct site_facts *facts = &machine->trace->kernel->sites[site];
    if (facts->kind == SITE_BARRIER || facts->kind == SITE_VALUE) record_passage(machine, site, false);
    else append_anywhere(machine, (struct access){.site = facts, .path = machine->now.path});
}

void record_passage(struct machine *machine, word site, bool is_proved) {
    struct trace *trace = machine->trace;
    struct passage passage = {&trace->kernel->sites[site], is_proved};
    trace->passages =
        with_room(machine->work, trace->passages, trace->passage_count, &machine->passage_capacity, sizeof passage);
    trace->passages[trace->passage_count++] = passage;
}

void record_barrier(struct machine *machine, word site, struct form flags) {
    static const int64_t fences[FENCED_SPACES] = {[FENCED_LOCAL] = FENCES_LOCAL, [FENCED_GLOBAL] = FENCES_GLOBAL};
    record_passage(machine, site, !machine->now.path->last_varying);
    for (int space = 0; space < FENCED_SPACES && form_is_constant(flags); space++)
        if (flags.constant & fences[space])
            machine->now.phases[space] = work_take_zeroed(machine->work, sizeof(struct phase));
}

static bool is_store_by_all(const struct access *access, const struct path *side) {
    return access->site->kind == SITE_STORE && !access->site->has_holes && !form_is_wild(access->bytes.offset) &&
           access->path->last_narrowing <= side->depth;
}

void record_common_stores(struct machine *machine, size_t first, size_t middle, struct path *const sides[2]) {
    const struct trace *trace = machine->trace;
    for (size_t i = first, end = trace->access_count; i < middle; i++) {
        struct access a = trace->accesses[i];
        if (!is_store_by_all(&a, sides[0])) continue;
        work_spend(machine->work, (long)(end - middle));
        for (size_t j = middle; j < end; j++) {
            const struct access *b = &trace->accesses[j];
            if (b->object != a.object || b->bytes.size != a.bytes.size || !is_store_by_all(b, sides[1])) continue;
            struct form gap = form_add(machine->work, a.bytes.offset, -1, b->bytes.offset);
            if (!form_is_constant(gap) || gap.constant) continue;
            a.path = machine->now.path;
            a.is_implied = true;
            append(machine, a);
            break;
        }
    }
}
