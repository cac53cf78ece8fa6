/* The text of --help, and the parts that the manual shares with it. */
#pragma once

#include "common/options.h"

struct usage {
    const char *command; /* "" for running a program */
    const char *operands, *help;
};

/* Ends with an entry that has no command. */
extern const struct usage usage_table[];

/* Each of these returns text for the caller to free. */
char *help_usage(const struct usage *usage);     /* "clsan report [FLAGS] FILE..." */
char *help_flag(const struct option_spec *spec); /* "--json=FILE" */
char *help_kind(enum kind kind);                 /* its meaning and severity */

void help_print(void);
