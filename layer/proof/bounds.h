/* Bounds of a form on a path. They always hold, but need not be the tightest. */
#pragma once

#include "layer/proof/path.h"

/* Each stops looking once its bound is as good as `goal`. */
int64_t bound_above(struct work *work, struct path *path, struct form form, int64_t goal);
int64_t bound_below(struct work *work, struct path *path, struct form form, int64_t goal);

struct span bounds_of(struct work *work, struct path *path, struct form form);
bool bounds_within(struct work *work, struct path *path, struct form form, struct span span);
