/* The text of --help, and the parts that the manual shares with it. */
#pragma once

#include "common/options.h"

struct usage {
    const char *command; /* "" for running a program */
    const char *operands, *help;
};

/* Ends with an entry that has no command. */
extern const struct usage usage_table[];

/* "--json=FILE", for the caller to free. */
char *help_flag(const struct option_spec *spec);
/* "error", "warning" or "warning, off by default" */
const char *help_severity(enum kind kind);
void help_print(void);
