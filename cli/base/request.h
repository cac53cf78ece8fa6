/* What the user asked for: CLSAN_OPTIONS, then the command line. */
#pragma once

#include "common/options.h"

#include <glib.h>

struct request {
    struct options options;
    GString *library_options; /* CLSAN_OPTIONS for the program */
    GPtrArray *operands;      /* the arguments that are not flags */
};

/* Reads the flags of a command that acts on those in `scope`. With `runs_program`, the first operand ends the flags.
 * Exits after --help, --version or a wrong flag. The request lives as long as the process. */
const struct request *request_parse(char **args, unsigned scope, bool runs_program);
