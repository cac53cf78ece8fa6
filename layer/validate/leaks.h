/* leak: what the application still holds when the process ends, by the place that made it. */
#pragma once

#include "layer/process/driver.h"

/* Each follows a call that succeeded. */
void leaks_map(const char *call, cl_mem memory, const void *pointer);
void leaks_unmap(cl_mem memory, const void *pointer);
