/* Allocations that clEnqueueSVMFree will free once a user event is set. Until then they may be used, by any command
 * that does not follow the free. */
#pragma once

#include "layer/objects/order.h"
#include "layer/objects/records.h"

/* The command that frees the allocation has been enqueued. Accepts NULL. */
void doomed_add(struct memory *memory, ticket command);

/* Marks as released those whose command no longer waits for a user event, or comes before `request`, which may be NULL.
 */
void doomed_review(const struct request *request);
