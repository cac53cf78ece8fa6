/* The frame of a test's own ICD layer, which defines layer_hook. */
#pragma once

#include "layer/process/driver.h"

extern cl_icd_dispatch layer_next;

/* Replaces calls in a copy of layer_next. */
void layer_hook(cl_icd_dispatch *own);
