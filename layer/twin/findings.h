/* Turns the records that a twin left into findings. */
#pragma once

#include "layer/twin/plan.h"

/* A launch of a twin that has ended. */
struct outcome {
    struct launch *launch;
    struct twin_kernel *kernel;
    const struct survey *survey;
    const struct clsan_plan *plan;
    const struct clsan_results *results; /* and the records after them */
};

void findings_report(const struct outcome *outcome);

static inline const struct clsan_record *outcome_records(const struct outcome *outcome) {
    return (const struct clsan_record *)(outcome->results + 1);
}
static inline enum clsan_fault record_fault(const struct clsan_record *record) {
    return (enum clsan_fault)(record->key & ((1 << CLSAN_KEY_KIND_BITS) - 1));
}
static inline size_t record_site(const struct clsan_record *record) { return record->key >> CLSAN_KEY_SITE_SHIFT; }
