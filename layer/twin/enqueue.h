/* Enqueues a twin in a launch's place, with all that it needs, and collects its results. */
#pragma once

#include "layer/twin/strategy.h"

/* The caller holds the lock of the kernel's `rewritten`. Returns false, with the launch marked unchecked, if the twin
 * was not enqueued. */
bool enqueue_twin(struct launch *launch, struct twin_kernel *kernel, const struct survey *survey,
                  struct strategy *strategy);
