/* What clsan does in a process that runs CPython, which it finds by its symbols. */
#pragma once

#include "layer/process/callers.h"

/* Bracket each of the application's calls. Only within one is the interpreter sure to be at rest. */
void python_enter_call(void);
void python_leave_call(void);

/* During a call, this thread's Python frames between the bindings and the test runner; or NULL. They live as long as
 * the process. `callers` has the native ones. */
const struct host_place *python_stack(const struct callers *callers);

/* If pyopencl is making this call, has its pools tell clsan what they hand out. No lock may be held. */
void python_follow_pools(void);
