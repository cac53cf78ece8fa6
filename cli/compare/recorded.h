/* Reads what --record wrote. Each function gives up on a folder that is damaged. */
#pragma once

#include "layer/replay/captured/captured.h"

#include <glib.h>

struct recorded {
    const char *run; /* as the user named it */
    char *folder;
    const char *kernel; /* within `folder` */
    struct captured_launch captured;
};

/* The names of the folders in one, in their natural order. */
GPtrArray *recorded_list(const char *folder);
/* Reads a launch. Pointers into shared virtual memory are made the same in every run. */
void recorded_read(struct recorded *launch);

/* What an argument or a memory object was, before or after the launch. */
struct view {
    const unsigned char *before, *after; /* NULL if it is no memory */
    size_t size;
};

/* `entry` is one of the manifest's `args`, or any object with a `memory`. */
struct view recorded_view(const struct recorded *launch, const json_t *entry);
/* The bytes of an argument that was passed by value, or NULL. */
GByteArray *recorded_value(const struct recorded *launch, const json_t *arg);
