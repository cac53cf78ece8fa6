/* Every option, declared once in the table in options.c, which also gives the parser, the help and the manual. */
#pragma once

#include "common/kinds.h"

struct options {
    kind_set checks;
    bool recheck;      /* carry no verdict over from an earlier launch */
    bool no_shortcuts; /* no proof, no one group for all, no remembered verdict */
    bool replay;
    const char *replay_device; /* NULL: the launch's own device, unoptimised */
    double replay_tolerance;
    const char *save_launch;
};

/* This process's options, read from CLSAN_OPTIONS at the first call. */
const struct options *options(void);
