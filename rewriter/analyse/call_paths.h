/* How a twin knows which calls led to a fault. A function that is called from several places has a few bits of the
 * work-item's path, above those of its callers, and each call writes its number there. As nothing recurses, the bits of
 * a running function and of its callers are right, and no return needs to restore them. */
#pragma once

#include "rewriter/parse/tree.h"

struct call {
    const struct node *node;
    const struct function *caller;
};

/* Lists each function's `calls`, and gives it its bits. */
void number_calls(struct kernel *kernel);
/* What the call writes to its callee's bits. */
int call_number(const struct node *call);
/* The call that started a running function, given the path; NULL for the entry, or if there were too few bits. A
 * negative path is one that is not known. */
const struct call *call_on_path(const struct function *function, int64_t path);
