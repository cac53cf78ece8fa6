#include "report/launches.h"

#include "report/record.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { COVERAGE_COUNT = COVERAGE_FILTERED + 1, BUCKETS = 256, HASHED_LETTERS = 24 };

/* The lists only grow. */
struct counts {
    struct counts *next_in_bucket, *_Atomic later;
    _Atomic int64_t launches[COVERAGE_COUNT];
    char kernel[];
};

static struct counts *_Atomic buckets[BUCKETS], *_Atomic first, *_Atomic latest;
static _Atomic int64_t nameless[COVERAGE_COUNT]; /* for want of memory */

/* Long names mostly differ at their ends. */
static size_t bucket_of(const char *kernel, size_t length) {
    size_t hash = length;
    for (size_t i = length > HASHED_LETTERS ? length - HASHED_LETTERS : 0; i < length; i++)
        hash = hash * 31 + (unsigned char)kernel[i];
    return hash % BUCKETS;
}

static void append(struct counts *counts) {
    struct counts *last = latest;
    for (;;) {
        struct counts *next = NULL;
        if (atomic_compare_exchange_strong(last ? &last->later : &first, &next, counts)) break;
        last = next;
    }
    latest = counts;
}

/* Two threads may each add a kernel's name, and the summary adds the two up. */
static struct counts *counts_of(const char *kernel) {
    size_t length = strlen(kernel);
    struct counts *_Atomic *bucket = &buckets[bucket_of(kernel, length)], *counts = *bucket;
    while (counts && strcmp(counts->kernel, kernel) != 0) counts = counts->next_in_bucket;
    if (counts) return counts;
    counts = calloc(1, sizeof *counts + length + 1);
    if (!counts) return NULL;
    memcpy(counts->kernel, kernel, length + 1);
    append(counts);
    while (!atomic_compare_exchange_weak(bucket, &counts->next_in_bucket, counts)) {
    }
    return counts;
}

void launches_count(const char *kernel, enum coverage coverage) {
    struct counts *counts = counts_of(kernel);
    atomic_fetch_add_explicit(&(counts ? counts->launches : nameless)[coverage], 1, memory_order_relaxed);
}

int64_t launches_total(enum coverage coverage) {
    int64_t total = nameless[coverage];
    for (const struct counts *counts = first; counts; counts = counts->later) total += counts->launches[coverage];
    return total;
}

json_t *launches_by_kernel(void) {
    static const char *const names[COVERAGE_COUNT] = {[COVERAGE_PROVED] = "proved",
                                                      [COVERAGE_REMEMBERED] = "remembered",
                                                      [COVERAGE_CHECKED] = "instrumented",
                                                      [COVERAGE_UNCHECKED] = "unchecked",
                                                      [COVERAGE_FILTERED] = "filtered"};
    json_t *kernels = json_object();
    for (const struct counts *counts = first; counts; counts = counts->later) {
        for (size_t i = 0; i < COVERAGE_COUNT; i++)
            if (counts->launches[i]) put_more(put_object(kernels, counts->kernel), names[i], counts->launches[i]);
    }
    return kernels;
}

void launches_start_afresh(void) {
    for (size_t i = 0; i < COVERAGE_COUNT; i++) {
        nameless[i] = 0;
        for (struct counts *counts = first; counts; counts = counts->later) counts->launches[i] = 0;
    }
}
