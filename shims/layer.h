/* The way in by OPENCL_LAYERS or the layer registry. */
#pragma once

#include "layer/process/driver.h"

#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

/* Whether a loader has taken this library as a layer, so that calls to that loader come back to the wrappers. */
bool layer_is_active(void);

/* Starts the wrappers on `next`, unless they have started, and puts them into `table`. If another copy of clsan lies
 * behind `next`, it leaves `table` alone, so that each call is checked once. */
void layer_start(const cl_icd_dispatch *next, cl_icd_dispatch *table);
