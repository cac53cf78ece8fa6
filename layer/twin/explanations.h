/* Has the rewriter tell how a launch's new findings came about: see rewriter/explain/explain.h. All of that happens on
 * the host, after the launch, so a launch with no new finding pays nothing for it. */
#pragma once

#include "layer/twin/findings.h"

#include <jansson.h>

struct found {
    struct finding finding;
    const struct clsan_fault_entry *entry;
    bool is_new;
    const char *origin; /* see the rewriter's answer; or NULL */
};

/* Gives the new findings their stories and their blame. They borrow from the result, which the caller releases. If the
 * rewriter cannot tell, they go without. */
json_t *explanations_add(const struct outcome *outcome, struct found *all, size_t count);
