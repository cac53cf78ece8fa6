/* What all the work-items of a launch do, from one run of the kernel's slice on affine expressions in place of numbers.
 */
#pragma once

#include "layer/proof/path.h"
#include "layer/proof/proof.h"

enum { NO_OBJECT = -1 };

/* The stretches between barriers, merged wherever two may be the same stretch. */
struct phase {
    struct phase *merged_into;
    int mark;
};

/* One phase runs on into another with no barrier between. The end of a round does so into the start of the next and
 * into what follows the loop, yet those two never meet. */
struct sequel {
    struct sequel *next;
    struct phase *from, *to;
};

enum { FENCED_LOCAL, FENCED_GLOBAL, FENCED_SPACES };

/* The rounds of a loop that one counter stands for. */
struct rounds {
    struct phase *head[FENCED_SPACES];
    size_t end;       /* the first access after them */
    bool are_sure;    /* a round runs whenever its test would pass */
    bool are_widened; /* something is not affine in the counter */
};

struct extent {
    struct affine offset;
    int64_t size;
};

struct access {
    const struct site_facts *site;
    int object;
    struct affine start; /* what must be aligned: for a lane, its vector */
    struct extent bytes;
    struct extent claim; /* for races: a store to one lane claims the whole vector */
    struct path *path;
    struct phase *phases[FENCED_SPACES]; /* NULL if it may happen at any time */
    bool is_implied;                     /* it stands for a store that both sides of a branch make */
    bool is_in_bounds;
    double repeats; /* the most times that one work-item makes it */
    bool is_increment;
    struct affine amount, ticket; /* of an increment: what it adds, and what it gets */
};

static inline bool access_is_sure_store(const struct access *access) {
    return access->site->kind == SITE_STORE && access->is_in_bounds && !access->site->has_holes;
}

/* A barrier or a precondition, and whether it was as it should be. */
struct passage {
    const struct site_facts *site;
    bool is_proved;
};

struct trace {
    struct work work;
    const struct kernel_facts *kernel;
    const struct proof_launch *launch;
    struct affine local_ids[3], group_ids[3]; /* if the driver forms the groups, the launch counts as one */
    struct access *accesses;                  /* in program order */
    struct passage *passages;
    size_t access_count, passage_count;
    struct sequel *sequels;
    bool barriers_order; /* the groups are known, and every barrier is convergent */
    bool has_used_arrays, ignores_arrays;
    int marks; /* the last value given to a symbol's or a phase's mark */
};

/* Both are tasks for work_try, on a struct trace. The second assumes that any site may do anything. */
void trace_run(void *data);
void trace_assume_worst(void *data);

/* The expression is about to lose its form. A loop whose counter is in it may do better unrolled. */
static inline void affine_wants_rounds_apart(struct affine affine) {
    for (int i = 0; i < affine.count; i++)
        if (affine.terms[i].symbol->rounds) affine.terms[i].symbol->rounds->are_widened = true;
}

static inline struct phase *phase_find(struct phase *phase) {
    while (phase->merged_into) phase = phase->merged_into;
    return phase;
}

static inline size_t shared_object_count(const struct kernel_facts *kernel) {
    return (size_t)(kernel->traits.parameter_count + kernel->traits.shared_count);
}

static inline bool objects_share_memory(const struct proof_launch *launch, int a, int b) {
    return a == b || (launch->objects[a].root && launch->objects[a].root == launch->objects[b].root);
}
