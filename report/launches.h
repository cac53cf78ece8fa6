/* Counts each kernel's launches by their coverage. Every launch comes here, so it takes no lock. */
#pragma once

#include "report/report.h"

#include <jansson.h>

void launches_count(const char *kernel, enum coverage coverage);
/* Of all kernels. It stays right when memory runs out. */
int64_t launches_total(enum coverage coverage);
/* From each name to its counts, in the order of their first launches. The caller releases it. */
json_t *launches_by_kernel(void);
/* In a child of fork. */
void launches_start_afresh(void);
