/* Where findings, gaps in coverage and totals go. Every function is safe under threads, and has written its record
 * when it returns. */
#pragma once

#include "report/finding.h"

#include <jansson.h>

/* Drops kinds that are off, suppressed findings, and repeats of a kind at a place. A race is the same finding seen from
 * either side. Returns whether this one counts against its launch: it is on and not suppressed, repeat or not. */
bool report_finding(const struct finding *finding);

/* Whether report_finding would write it now. */
bool report_is_new(const struct finding *finding);

/* `locate` gives the places of each new finding's record their "origin". `sources` leads from ids to texts. */
void report_locate_with(void (*locate)(json_t *record, const json_t *sources, const struct finding *finding));

/* Whether this thread has had a finding of one of `kinds`, suppressed or not, since it last cleared them. */
bool report_has_recent(kind_set kinds);
void report_clear_recent(void);

/* Says that `kinds` were not checked in a launch of `kernel`. Each kernel and reason is written once. */
void report_unchecked(const char *kernel, kind_set kinds, const char *reason);

enum coverage {
    COVERAGE_PROVED,     /* ran as the original, because nothing needed checking */
    COVERAGE_REMEMBERED, /* ran as the original, because a launch like it was clean */
    COVERAGE_CHECKED,
    COVERAGE_UNCHECKED,
    COVERAGE_FILTERED
};

/* Whether --kernel, --skip-kernel and --first let the next launch of `kernel` be checked. Call it once a launch. */
bool report_selects(const char *kernel);
/* Whether the first two let any launch of it be checked. */
bool report_may_select(const char *kernel);
/* Which of a kernel's demangled name and its symbol the filters speak of. */
const char *report_filtered_name(const char *name, const char *symbol);
/* Counts a launch that never ran, because its call failed. */
void report_refused_launch(void);
/* Counts a launch, once its coverage is known. */
void report_launch(const char *kernel, enum coverage coverage);

/* Writes a line of text that is no finding. */
void report_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says that a call has been waiting for a user event that another thread may yet set. */
void report_long_wait(const char *call, unsigned seconds, struct host_place made);

/* Brackets the build of a twin, for the line of progress on a terminal. */
void report_build_begin(const char *kernel);
void report_progress_end(void);
/* Some drivers do most of the compiling at a kernel's first launch, and so during the application's next wait. If
 * report_wait_begin returns true, report_progress_end must follow that wait. */
void report_twin_built(const char *kernel);
bool report_wait_begin(void);

/* The process has begun to use OpenCL, and so owes a summary. */
void report_start(void);
/* Writes the summary, and applies --error-exitcode. */
void report_finish(void);
/* Writes the summary, and ends the process at once. */
_Noreturn void report_halt(void);
