/* Waits that can never end, because they depend on a user event that nobody can set. */
#pragma once

#include "layer/objects/order.h"

/* Precedes a call that blocks until a command in this place could start; the request's queue may be NULL. It returns
 * once no user event holds that up, or with an error once none can be set any more. Hold no lock. */
cl_int endless_admit_wait(const char *call, const struct request *request);

/* A user event is being set. */
void endless_note_opening(void);
/* A callback has been registered, by 1, or has returned, by -1. */
void endless_count_callback(int change);
void endless_note_queue(cl_device_id device);
