/* The command's own messages. They go to standard error, and start with "clsan: ". */
#pragma once

#include "common/options.h"

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNALLED = 128 };

void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Complains, and exits with STATUS_MISUSE. */
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));
