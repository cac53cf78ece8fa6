/* Lays out the shadow and the scratch for one launch, and writes the plan that tells the twin where all is. */
#pragma once

#include "device/layout.h"
#include "layer/twin/variant.h"

struct plan {
    struct clsan_plan *header; /* followed by an entry for each of the survey's objects; the caller frees it */
    size_t size;
    size_t shadow_size, scratch_size;
    size_t cleared_size; /* the start of the scratch, which the twin needs zeroed */
};

static inline struct clsan_entry *plan_entries(const struct plan *plan) {
    return (struct clsan_entry *)(plan->header + 1);
}

/* Whether some object's cells, or its pointer, differ from what the kernel's source alone suggests. */
bool plan_is_irregular(const struct twin_kernel *kernel, const struct survey *survey, const uint8_t *needs);

/* The bytes of the shadow and the maps of one work-group's local memory. */
uint64_t plan_slot_size(const struct twin_kernel *kernel, const struct survey *survey, const uint8_t *needs);

/* `needs` are the strategy's, less what there is no room for. Returns false if memory ran out. */
bool plan_make(const struct launch *launch, const struct twin_kernel *kernel, const struct survey *survey,
               const uint8_t *needs, const struct switches *switches, bool one_group, struct plan *plan);
