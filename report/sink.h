/* Where this process's records and text go. Callers hold the report's lock.
 * Under the clsan command each record also goes to the command: see delivery.h. */
#pragma once

#include "common/options.h"
#include "report/record.h"

#include <stdio.h>

/* A record in the collector says where its text was "shown": in the log, nowhere (0), or on the standard error of that
 * identity. */
enum { SINK_SHOWN_IN_LOG = -1 };

/* Writes the record, and the text that `print` makes of it, unless that is NULL. */
void sink_record(json_t *record, void (*print)(FILE *out, const json_t *record, bool color));
/* Writes only the text. */
void sink_text(const json_t *record, void (*print)(FILE *out, const json_t *record, bool color));
/* Writes to the collector alone. */
void sink_collect(const json_t *record);
/* Writes a line of text that starts with "clsan: ". */
void sink_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Whether the command has had every record, and so sees to the exit status. */
bool sink_is_collected(void);
/* Whether a record is lost, and no command is sure to know of that. */
bool sink_has_lost(void);

/* Whether text that goes to the descriptor, unless there is a --log, is coloured. */
bool sink_wants_color(const struct options *options, int descriptor);
/* A number that is equal in processes whose standard error is the same file. */
int64_t sink_stderr_identity(void);
