/* Tells launches apart by all that their proofs depend on. */
#pragma once

#include "layer/twin/survey.h"

/* Fills in the survey's `signature`. */
void survey_sign(const struct launch *launch, const struct twin_kernel *kernel, struct survey *survey);
