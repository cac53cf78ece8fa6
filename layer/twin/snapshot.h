/* Headers may be gone or changed by a kernel's first launch. So a unit that includes files is preprocessed while the
 * application builds it, for each kind of device. */
#pragma once

#include "layer/objects/records.h"

#include <jansson.h>

/* Errs towards yes. */
bool snapshot_is_needed(const struct unit *unit);
/* Call during the application's build or compile. Sets `unit->snapshot` if one is needed. */
void snapshot_take(struct unit *unit, struct context *context, cl_uint device_count, const cl_device_id *devices);
/* The answer of `preprocess` for the device, for the caller to release. NULL if none was kept. */
json_t *snapshot_for(const struct unit *unit, cl_device_id device);
