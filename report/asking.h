/* What the application may ask of this process's report. */
#pragma once

#include "include/clsan.h"

#include <stdbool.h>

/* A new label lets each gap be written again. The texts are for the caller to free, or NULL. */
void report_new_label(void);
struct clsan_counts report_counts(void);
char *report_recall(bool is_gap, uint64_t index, enum clsan_format format);
/* The text of a source that a finding has named. */
char *report_source(const char *id);
/* The application will show findings and gaps itself, so they are no longer printed, and `notify(a, b)` follows each.
 * That may not call clsan or OpenCL. With NULL they are printed again. */
void report_divert(int (*notify)(void *a, void *b), void *a, void *b);
/* The application has printed the totals itself. */
void report_skip_summary(void);
