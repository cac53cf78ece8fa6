/* Tells from the span of an overrun which of the usual mistakes in sizing a buffer or a launch made it. */
#pragma once

#include "layer/launch/launch.h"

enum cause overrun_cause(const struct launch *launch, const struct finding *finding);
