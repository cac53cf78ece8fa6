/* Turns what a guarded launch changed into findings. */
#pragma once

#include "layer/guard/bands.h"
#include "layer/guard/passes.h"

void changes_report(struct launch *launch, const struct spans *spans, const struct copy *copy,
                    const struct mark marks[ZONES]);
