/* Turns the entries that a twin left into findings. */
#pragma once

#include "layer/twin/plan.h"

/* A launch of a twin that has ended. */
struct outcome {
    struct launch *launch;
    struct twin_kernel *kernel;
    const struct survey *survey;
    const struct clsan_plan *plan;
    const struct clsan_results *results; /* and the entries after them */
    bool follows;                        /* unset values */
};

void findings_report(const struct outcome *outcome);
/* The faults that the kernel's text alone shows. */
void findings_report_certain(struct launch *launch, struct twin_kernel *kernel);

static inline const struct clsan_fault_entry *outcome_entries(const struct outcome *outcome) {
    return (const struct clsan_fault_entry *)(outcome->results + 1);
}
static inline enum clsan_fault fault_of(const struct clsan_fault_entry *entry) {
    return (enum clsan_fault)(entry->key & ((1 << CLSAN_KEY_KIND_BITS) - 1));
}
static inline size_t fault_site(const struct clsan_fault_entry *entry) { return entry->key >> CLSAN_KEY_SITE_PLACE; }
static inline unsigned fault_variant(const struct clsan_fault_entry *entry) {
    return (entry->key & ((1U << CLSAN_KEY_SITE_PLACE) - 1)) >> CLSAN_KEY_KIND_BITS;
}
