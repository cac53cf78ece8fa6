/* Finds which of a launch's findings share a cause. */
#pragma once

#include "layer/twin/explanations.h"

/* Drops a cause that a finding's story contradicts, gives findings that share one the same `group` and the same blame,
 * and moves each behind the first of its group. */
void groups_form(const struct outcome *outcome, struct found *all, size_t count);
