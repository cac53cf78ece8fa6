/* A rough sum of the memory that commands use, by which most pairs of them are told apart. */
#pragma once

#include "common/ranges.h"

struct usage {
    uint64_t used_spaces, written_spaces; /* a bit for each root or image, by its serial modulo 64 */
    struct range host_used, host_written; /* each spans such addresses of the host's, or ends at 0 */
};

static inline void hull_widen(struct range *hull, struct range more) {
    if (more.end && (!hull->end || more.begin < hull->begin)) hull->begin = more.begin;
    if (more.end > hull->end) hull->end = more.end;
}

static inline bool hulls_overlap(struct range a, struct range b) { return a.begin < b.end && b.begin < a.end; }

static inline void usage_add(struct usage *sum, const struct usage *more) {
    sum->used_spaces |= more->used_spaces;
    sum->written_spaces |= more->written_spaces;
    hull_widen(&sum->host_used, more->host_used);
    hull_widen(&sum->host_written, more->host_written);
}

static inline bool usage_may_clash(const struct usage *a, const struct usage *b) {
    return a->used_spaces & b->written_spaces || a->written_spaces & b->used_spaces ||
           hulls_overlap(a->host_used, b->host_written) || hulls_overlap(a->host_written, b->host_used);
}
