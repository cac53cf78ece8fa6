/* Where in the host program a call was made. Taking note is cheap; the names are looked up only for a finding. */
#pragma once

#include "report/finding.h"

enum { CALLER_DEPTH = 12 };

/* Return addresses, innermost first; NULL after the last. */
struct callers {
    void *at[CALLER_DEPTH];
};

void callers_capture(struct callers *callers);

/* The innermost place that belongs to neither clsan, the loader nor OpenCL's C++ bindings. Its strings live as long as
 * the process. */
struct host_place callers_place(const struct callers *callers);
