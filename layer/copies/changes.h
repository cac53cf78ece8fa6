/* Turns what a guarded launch changed into findings. */
#pragma once

#include "layer/copies/bands.h"
#include "layer/copies/passes.h"

void changes_report(struct launch *launch, const struct spans *spans, const struct copy *copy,
                    const struct mark marks[ZONES]);
