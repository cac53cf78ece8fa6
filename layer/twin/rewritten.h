/* A build's kernels as the rewriter described them. The build owns all of this. */
#pragma once

#include "common/facts.h"
#include "layer/objects/target.h"
#include "layer/twin/twin.h"

enum { MEMO_SIZE = 64 };

struct twin_kernel {
    struct rewritten *rewritten;
    char *name;
    struct kernel_facts facts;
    char **strings;
    struct twin_description description;

    /* These change, under the lock of `rewritten`. */
    struct strategy *memo[MEMO_SIZE];
    bool machine_fails;           /* its state machine does not build */
    bool following_fails;         /* nor does the form that follows unset values */
    atomic_bool was_in_doubt;     /* not all that it touches was known, and a race may have hidden there */
    atomic_bool needs_time;       /* its race cells ran out of time */
    atomic_bool needs_all_groups; /* one group's verdict did not stand for all */
};

struct twin_file {
    char *name, *text; /* name is NULL for a unit's own text */
};

/* One answer of the rewriter's for one device: a kernel, or all kernels of a program that has variables. */
struct rewritten {
    struct rewritten *next;
    struct lock lock; /* held from deciding on a launch until it is enqueued, but not while a variant is built */
    struct claim building;
    const char *_Atomic broken; /* changes: an invariant failed, so nothing here is trusted any more */
    const struct build *build;
    struct target target;
    char *asked;   /* the kernel's name */
    char *refusal; /* why there is nothing else here, or NULL */
    bool has_program_variables;
    size_t kernel_count, file_count;
    struct twin_kernel *kernels;
    char **texts; /* one for each unit */
    struct twin_file *files;
    struct variant *variants;
};

/* Rewrites the launch's kernel, the first time. Returns NULL with a reason that lives as long as the build. */
struct twin_kernel *rewritten_kernel(const struct launch *launch, const char **why);

static inline const char *kernel_string(const struct twin_kernel *kernel, word index) {
    return index < 0 ? NULL : kernel->strings[index];
}
static inline size_t shared_count(const struct kernel_facts *facts) {
    return (size_t)(facts->traits.parameter_count + facts->traits.shared_count);
}
