/* The bytes that an access touches over many work-items and rounds, as nested strided runs. */
#pragma once

#include "layer/proof/trace.h"

struct axis {
    int64_t stride, count;
};

/* The first axis has stride 1, so its count is the length of a run. With no axis, the pattern is empty. */
struct pattern {
    int64_t first;
    struct axis axes[MOST_TERMS + 1];
    int axis_count;
};

/* Where and when a pattern of one work-group holds. */
struct validity {
    const struct path *anchor; /* on the paths that pass here */
    size_t from;               /* for the accesses from this one on */
};

/* Includes all that the access may touch. False if that has no bound. */
bool pattern_at_most(struct trace *trace, const struct access *access, struct pattern *pattern);
/* Exactly what it touches in the launch, or in any one group. False if that is not known. */
bool pattern_of_launch(struct trace *trace, const struct access *access, struct pattern *pattern);
bool pattern_of_group(struct trace *trace, const struct access *access, struct pattern *pattern,
                      struct validity *validity);

/* Makes `into` the union, if that is a pattern too. */
bool pattern_absorb(struct pattern *into, const struct pattern *other);
/* INT64_MAX if there are more. */
int64_t pattern_run_count(const struct pattern *pattern);
/* For an index below the count, in a pattern that has no negative offsets. */
struct range pattern_run(const struct pattern *pattern, int64_t index);
