/* Runs the probe, bare or with clsan let in by one of the ways. */
#pragma once

#include "cli/base/merge.h"

enum way { WAY_NONE, WAY_PRELOAD, WAY_LAYER, WAY_REGISTRY };
enum { NO_DEVICE = -1 };

struct trial {
    char *out;
    char *failure; /* NULL if the probe ran to its end */
    struct merged merged;
};

/* With NO_DEVICE the probe lists the devices, and launches nothing. WAY_REGISTRY tries the loader's support with a
 * private registry; WAY_NONE leaves the user's own in force. */
struct trial trial_run(enum way way, int device);
/* Whether the library was loaded. */
bool trial_was_seen(const struct trial *trial);
void trial_clear(struct trial *trial);
