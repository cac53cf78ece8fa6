/* Bounds of an expression on a path. They always hold, but need not be the tightest. */
#pragma once

#include "layer/proof/path.h"

/* Each stops looking once its bound is as good as `goal`. */
int64_t bound_above(struct work *work, struct path *path, struct affine affine, int64_t goal);
int64_t bound_below(struct work *work, struct path *path, struct affine affine, int64_t goal);

struct span bounds_of(struct work *work, struct path *path, struct affine affine);
bool bounds_within(struct work *work, struct path *path, struct affine affine, struct span span);
