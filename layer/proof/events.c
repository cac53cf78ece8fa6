/* Writes down what the interpreter meets. */
#include "layer/proof/interpreter.h"

#include <math.h>
#include <string.h>

static void *with_room(struct work *work, void *rows, size_t count, size_t *capacity, size_t row_size) {
    if (count < *capacity) return rows;
    *capacity = 2 * count + 16;
    void *grown = work_take(work, *capacity * row_size);
    return count ? memcpy(grown, rows, count * row_size) : grown;
}

static void append(struct interpreter *interpreter, struct access access) {
    struct trace *trace = interpreter->trace;
    trace->accesses = with_room(interpreter->work, trace->accesses, trace->access_count, &interpreter->access_capacity,
                                sizeof access);
    trace->accesses[trace->access_count++] = access;
}

/* It counts against each shared object that the site may reach, and once with no object, for any other. */
static void append_anywhere(struct interpreter *interpreter, struct access access) {
    const struct kernel_facts *kernel = interpreter->trace->kernel;
    const struct site_facts *site = access.site;
    access.start = affine_top();
    access.bytes = access.claim = (struct extent){affine_top(), site->size};
    for (word i = 0; i < site->target_count; i++) {
        access.object = (int)kernel->targets[site->first_target + i];
        append(interpreter, access);
    }
    access.object = NO_OBJECT;
    append(interpreter, access);
}

void note_access(struct interpreter *interpreter, struct access access) {
    access.path = interpreter->now.path;
    access.repeats = interpreter->repeats;
    memcpy(access.phases, interpreter->now.phases, sizeof access.phases);
    if (access.object == NO_OBJECT || access.site->looks_up) append_anywhere(interpreter, access);
    else append(interpreter, access);
}

void note_unmodelled(struct interpreter *interpreter, word site) {
    const struct site_facts *facts = &interpreter->trace->kernel->sites[site];
    if (!site_is_access(facts) && facts->kind != SITE_IMAGE) note_passage(interpreter, site, false);
    else
        append_anywhere(interpreter,
                        (struct access){.site = facts, .path = interpreter->now.path, .repeats = INFINITY});
}

void note_passage(struct interpreter *interpreter, word site, bool is_proved) {
    struct trace *trace = interpreter->trace;
    struct passage passage = {&trace->kernel->sites[site], is_proved};
    trace->passages = with_room(interpreter->work, trace->passages, trace->passage_count,
                                &interpreter->passage_capacity, sizeof passage);
    trace->passages[trace->passage_count++] = passage;
}

void note_barrier(struct interpreter *interpreter, word site, struct affine flags) {
    static const int64_t fences[FENCED_SPACES] = {[FENCED_LOCAL] = FENCES_LOCAL, [FENCED_GLOBAL] = FENCES_GLOBAL};
    note_passage(interpreter, site, !interpreter->now.path->last_varying);
    for (int space = 0; space < FENCED_SPACES && affine_is_constant(flags); space++)
        if (flags.constant & fences[space])
            interpreter->now.phases[space] = work_take_zeroed(interpreter->work, sizeof(struct phase));
}

static bool is_store_by_all(const struct access *access, const struct path *side) {
    return access->site->kind == SITE_STORE && !access->site->has_holes && !affine_is_top(access->bytes.offset) &&
           access->path->last_narrowing <= side->depth;
}

void note_common_stores(struct interpreter *interpreter, size_t first, size_t middle, struct path *const sides[2]) {
    const struct trace *trace = interpreter->trace;
    for (size_t i = first, end = trace->access_count; i < middle; i++) {
        struct access a = trace->accesses[i];
        if (!is_store_by_all(&a, sides[0])) continue;
        work_spend(interpreter->work, (long)(end - middle));
        for (size_t j = middle; j < end; j++) {
            const struct access *b = &trace->accesses[j];
            if (b->object != a.object || b->bytes.size != a.bytes.size || !is_store_by_all(b, sides[1])) continue;
            struct affine gap = affine_add(interpreter->work, a.bytes.offset, -1, b->bytes.offset);
            if (!affine_is_constant(gap) || gap.constant) continue;
            a.path = interpreter->now.path;
            a.is_implied = true;
            append(interpreter, a);
            break;
        }
    }
}
